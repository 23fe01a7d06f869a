import type { Client } from '@modelcontextprotocol/client';
import { withDeadline } from '../base/deadline.js';
import { codeOf, messageOf } from '../base/errors.js';
import { clip } from '../base/reveal.js';
import type { LiveTarget } from '../model/target.js';
import type { Launch } from '../sandbox/index.js';
import { describeTarget } from '../secrets/describe-target.js';
import { createMask } from '../secrets/mask.js';
import type { HttpOptions } from './http/link.js';
import { type Link, LoginNeededError } from './link.js';

/** Long enough for `npx` or `uvx` to download a server the first time. */
export const DEFAULT_TIMEOUT_MS = 60_000;

/** A server that knows `server/discover` answers it at once, and some that do not never answer. */
const DISCOVERY_MS = 1_000;
const STDERR_LINES_SHOWN = 4;
const LONGEST_CAUSE = 400;

export interface ConnectOptions extends HttpOptions {
  /** These two bound the handshake. */
  signal?: AbortSignal | undefined;
  timeoutMs?: number | undefined;
  /** How a command is started. */
  launch?: Launch | undefined;
  /** Further values to mask in messages. */
  secrets?: readonly string[];
}

export interface Connection extends Pick<Link, 'broken' | 'close'> {
  client: Client;
  transport: 'stdio' | 'http' | 'sse';
  /** One masked line for these errors and any stray output, with the tail of the server's stderr; "" if all is well. */
  explain(errors: unknown[]): string;
  /** The same server on the other side of 2026-07-28, if it speaks both. Over stdio, `client` can then no longer be used. */
  inOtherVersion(signal?: AbortSignal): Promise<Connection | undefined>;
}

export function timeoutMessage(timeoutMs: number): string {
  return `it did not answer within ${timeoutMs / 1000} s. If it is only slow to start, raise --timeout`;
}

/** The last lines that say something: not a stack frame, and not the version line that Node adds to a crash. */
function tailOf(stderr: string): string {
  const lines = stderr.split(/[\r\n]+/).map((line) => line.trim());
  const telling = lines.filter((line) => /\p{L}/u.test(line) && !/^(?:at .*[:(]|Node\.js v\d)/.test(line));
  return telling
    .slice(-STDERR_LINES_SHOWN)
    .map((line) => clip(line, LONGEST_CAUSE / 2))
    .join(' | ');
}

export function causeOf(error: unknown): string {
  const code = codeOf(error);
  return typeof code === 'number' ? `it answered with error ${code}: ${messageOf(error)}` : messageOf(error);
}

/** A URL is tried in the newer version first, and a process in the older. Rejects when the other is not spoken. */
async function connectInOtherVersion(
  first: Connection,
  target: LiveTarget,
  options: ConnectOptions,
): Promise<Connection | undefined> {
  const isModern = first.client.getDiscoverResult() !== undefined;
  if ('url' in target) {
    const wasNewerTried = target.transport !== 'sse';
    return isModern || !wasNewerTried
      ? connect({ ...target, transport: 'http' }, { ...options, onlyLegacy: isModern })
      : undefined;
  }
  const { transport } = first.client;
  if (isModern || !transport) return undefined;
  const { shakeHands, takeOver } = await import('./client.js');
  const client = await withDeadline(DISCOVERY_MS, 'it did not answer', options.signal, (deadline) =>
    shakeHands(takeOver(transport), 'modern', AbortSignal.any([deadline, first.broken]), () => {}),
  );
  return { ...first, client, close: () => client.close() };
}

/** Starts or contacts a server and does the handshake. A failure leaves nothing running, and its message is masked. */
export async function connect(target: LiveTarget, options: ConnectOptions = {}): Promise<Connection> {
  const { signal, timeoutMs = DEFAULT_TIMEOUT_MS } = options;
  signal?.throwIfAborted();
  const mask = createMask(describeTarget(target, options.secrets).secrets);
  const link =
    'url' in target
      ? (await import('./http/link.js')).httpLink(target, options)
      : await (await import('./stdio-link.js')).stdioLink(target, options);

  function explain(errors: unknown[]): string {
    const causes = [...new Set([...errors.map(causeOf), ...link.warnings()])];
    const tail = causes.length > 0 ? tailOf(mask(link.stderr())) : '';
    return causes.map((cause) => clip(mask(cause), LONGEST_CAUSE)).join('; ') + (tail && ` (stderr: ${tail})`);
  }

  try {
    const opened = await withDeadline(timeoutMs, timeoutMessage(timeoutMs), signal, (deadline) => {
      const stop = AbortSignal.any([deadline, link.broken]);
      return link.open(stop).catch((error) => Promise.reject(stop.aborted ? stop.reason : error));
    });
    const connection: Connection = {
      ...opened,
      broken: link.broken,
      close: link.close,
      explain,
      inOtherVersion: (later) =>
        connectInOtherVersion(connection, target, { ...options, signal: later }).catch(() => undefined),
    };
    return connection;
  } catch (error) {
    const failure = error instanceof LoginNeededError ? error : new Error(explain([error]));
    await link.close();
    throw failure;
  }
}
