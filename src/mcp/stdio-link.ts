import type { Readable } from 'node:stream';
import type { JSONRPCMessage, Transport } from '@modelcontextprotocol/client';
import { codeOf } from '../base/errors.js';
import { MAX_BYTES, TOO_LARGE } from '../base/limits.js';
import { isObject } from '../base/object.js';
import type { CommandTarget } from '../model/target.js';
import { type Launch, prepareLaunch } from '../sandbox/index.js';
import type { Link } from './link.js';

const NEWLINE = 0x0a;

interface StartOptions {
  /** Without one, the server is confined with the defaults. */
  launch?: Launch | undefined;
  signal?: AbortSignal | undefined;
}

function readLines(stream: Readable, onLine: (line: string) => void, onTooLong: () => void): void {
  let pending: Buffer[] = [];
  let size = 0;
  const flush = (): void => {
    const line = Buffer.concat(pending).toString().trim();
    pending = [];
    size = 0;
    if (line) onLine(line);
  };
  stream.on('end', flush).on('data', (chunk: Buffer) => {
    for (let start = 0; start < chunk.length; ) {
      const newline = chunk.indexOf(NEWLINE, start);
      const end = newline === -1 ? chunk.length : newline;
      size += end - start;
      if (size > MAX_BYTES) {
        stream.destroy();
        return onTooLong();
      }
      pending.push(chunk.subarray(start, end));
      if (newline !== -1) flush();
      start = end + 1;
    }
  });
}

function parseMessage(line: string): JSONRPCMessage | 'broken' | 'log' {
  if (!line.startsWith('{')) return 'log';
  try {
    const value: unknown = JSON.parse(line);
    return isObject(value) && 'jsonrpc' in value ? (value as JSONRPCMessage) : 'log';
  } catch {
    return line.includes('"jsonrpc"') ? 'broken' : 'log';
  }
}

/** The SDK's own stdio transport leaves grandchildren behind, hides stray output, and starts a server once for each protocol version. */
export async function stdioLink(target: CommandTarget, { launch, signal }: StartOptions): Promise<Link> {
  const server = (launch ?? (await prepareLaunch(target, { signal }))).start();
  const broken = new AbortController();
  const fail = (cause: string): void => broken.abort(new Error(cause));
  let firstLog: string | undefined;
  let current: Transport | undefined;

  function receive(line: string): void {
    const message = parseMessage(line);
    if (message === 'broken') fail('it sent a message that is not valid JSON');
    else if (message === 'log') firstLog ??= line.slice(0, 4_096);
    else current?.onmessage?.(message);
  }
  readLines(server.child.stdout, receive, () => fail(`it sent a message that ${TOO_LARGE}`));
  void server.ended.then((how) => {
    fail(how);
    void current?.close();
  });

  /** Closing one leaves the process running, so that a second handshake can follow. */
  function newTransport(): Transport {
    const transport: Transport = {
      start: async () => {},
      send: async (message) => void server.child.stdin.write(`${JSON.stringify(message)}\n`),
      close: async () => {
        if (current !== transport) return;
        current = undefined;
        transport.onclose?.();
      },
    };
    current = transport;
    return transport;
  }

  return {
    async open(signal) {
      // Loaded only now, so that the server starts up meanwhile.
      const { shakeHands, failOnBadMessage } = await import('./client.js');
      const client = await shakeHands(newTransport(), 'legacy', signal, failOnBadMessage(fail)).catch((refusal) => {
        // A server that speaks only 2026-07-28 answers `initialize` with a JSON-RPC error.
        if (typeof codeOf(refusal) !== 'number') throw refusal;
        return shakeHands(newTransport(), 'modern', signal, failOnBadMessage(fail)).catch(() =>
          Promise.reject(refusal),
        );
      });
      return { client, transport: 'stdio' };
    },
    broken: broken.signal,
    warnings: () =>
      firstLog === undefined ? [] : [`it writes logs to stdout, which is for MCP messages alone: ${firstLog}`],
    stderr: server.stderr,
    async close() {
      await current?.close();
      await server.stop();
    },
  };
}
