import { withDeadline } from '../base/deadline.js';
import { codeOf, messageOf } from '../base/errors.js';
import { isObject, type JsonObject } from '../base/object.js';
import { type Connection, connect, DEFAULT_TIMEOUT_MS, timeoutMessage } from '../mcp/connect.js';
import { paramHeaders } from '../mcp/http/headers.js';
import { listCatalog } from '../mcp/list.js';
import { ANY_RESULT, NO_SDK_TIMEOUT } from '../mcp/requests.js';
import type { Catalog } from '../model/catalog.js';
import { connectToHttpServer, dialHere } from './http-server.js';
import type { ProbeTarget } from './plan.js';
import { sealedCommand } from './sealed-command.js';
import type { ProbeSettings } from './settings.js';
import type { Stage } from './stage.js';
import { describeProbeTarget } from './target.js';

/** What came of a call. A refusal is an answer too. */
export type Answer = { whole: string; words: string } | { problem: string };

/** The server under test. It is started again when a call ends it. */
export interface Session {
  catalog: Catalog;
  transport: Connection['transport'];
  protocolVersion: string | undefined;
  /** Why the catalog is not whole. */
  problem: string | undefined;
  /** Never rejects. Aborting `giveUp` cancels the call, and its reason becomes the problem. */
  call(tool: string, args: JsonObject, giveUp: AbortSignal): Promise<Answer>;
  close(): Promise<void>;
}

export interface SessionOptions extends ProbeSettings {
  signal?: AbortSignal | undefined;
  onPhase(phase: 'downloading' | 'starting'): void;
}

function wordsIn({ content }: JsonObject): string {
  const items = Array.isArray(content) ? content.filter(isObject) : [];
  return items.flatMap(({ text }) => (typeof text === 'string' ? [text] : [])).join(' ');
}

async function connector(
  target: ProbeTarget,
  stage: Stage,
  options: SessionOptions,
): Promise<() => Promise<Connection>> {
  const { signal, timeoutMs = DEFAULT_TIMEOUT_MS } = options;
  const connectOptions = { signal, timeoutMs, secrets: describeProbeTarget(target, options).secrets };
  if (!('command' in target)) return () => connect(target, connectOptions);

  const { inside } = stage;
  const given = { command: target.command, args: target.args, env: target.env, cwd: target.cwd };
  const slowDownload = `its package was not fetched within ${timeoutMs / 1000} s. Raise --timeout`;
  const { target: command, downloadProblem } = inside
    ? await withDeadline(timeoutMs, slowDownload, signal, (due) =>
        sealedCommand(given, inside.sealed, inside.authority.certificate, {
          signal: due,
          onDownload: () => options.onPhase('downloading'),
        }),
      )
    : { target: given };
  const hint = downloadProblem
    ? `. Its package could not be fetched: ${downloadProblem}`
    : '. It ran with no network: if it needs one to start, try --local';

  return () =>
    ('url' in target
      ? connectToHttpServer(target, command, inside?.sealed.dial ?? dialHere, connectOptions)
      : connect(command, connectOptions)
    ).catch((error) => Promise.reject(inside ? new Error(`${messageOf(error)}${hint}`) : error));
}

export async function openSession(target: ProbeTarget, stage: Stage, options: SessionOptions): Promise<Session> {
  const { signal, timeoutMs = DEFAULT_TIMEOUT_MS } = options;
  const start = await connector(target, stage, options);
  options.onPhase('starting');
  const first = await start();
  let current = Promise.resolve(first);
  const { catalog, errors } = await withDeadline(timeoutMs, timeoutMessage(timeoutMs), signal, (due) =>
    listCatalog(first, { signal: due }),
  );

  const schemas = new Map(catalog.tools?.filter(isObject).map((tool) => [tool.name, tool.inputSchema]));

  async function call(name: string, args: JsonObject, giveUp: AbortSignal): Promise<Answer> {
    current = current.then((last) => (last.broken.aborted ? last.close().then(start) : last));
    const connection = await current;
    const stop = AbortSignal.any([giveUp, connection.broken]);
    try {
      const request = { method: 'tools/call', params: { name, arguments: args } };
      const headers = paramHeaders(schemas.get(name), args);
      const result = await connection.client.request(request, ANY_RESULT, {
        signal: stop,
        timeout: NO_SDK_TIMEOUT,
        headers,
      });
      return { whole: JSON.stringify(result), words: wordsIn(result) };
    } catch (error) {
      const isRefusal = !stop.aborted && typeof codeOf(error) === 'number';
      if (isRefusal) return { whole: messageOf(error), words: messageOf(error) };
      return { problem: giveUp.aborted ? messageOf(giveUp.reason) : connection.explain([stop.reason ?? error]) };
    }
  }

  return {
    catalog,
    transport: first.transport,
    protocolVersion: first.client.getNegotiatedProtocolVersion(),
    problem: errors.length > 0 ? first.explain(errors) : undefined,
    call: (...args) => call(...args).catch((error) => ({ problem: `it did not start again: ${messageOf(error)}` })),
    close: () =>
      current.then(
        (last) => last.close(),
        () => {},
      ),
  };
}
