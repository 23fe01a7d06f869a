import { setTimeout as sleep } from 'node:timers/promises';
import { withDeadline } from '../base/deadline.js';
import { codeOf, messageOf } from '../base/errors.js';
import type { JsonObject } from '../base/object.js';
import { type Connection, DEFAULT_TIMEOUT_MS, timeoutMessage } from '../mcp/connect.js';
import { paramHeaders } from '../mcp/http/headers.js';
import { listCatalog } from '../mcp/list.js';
import { ANY_RESULT, NO_SDK_TIMEOUT } from '../mcp/requests.js';
import type { Catalog } from '../model/catalog.js';
import { type Answer, answerOf, hasFailed } from './answer.js';
import { type Entry, entriesOf, requestFor } from './arguments/entries.js';
import { endingsIn } from './arguments/fillings.js';
import { Workspace } from './files/workspace.js';
import { type Starter, type StartOptions, starterFor } from './launch.js';
import type { ProbeTarget } from './plan.js';
import type { Stage } from './stage.js';

/** How long a tool that answers before its work is done has, before its sandbox goes. */
const LATE_EFFECTS_MS = 100;

/** The server under test. It is started again, with fresh files, when a call ends it. */
export interface Session extends Omit<Starter, 'start'> {
  catalog: Catalog;
  entries: Entry[];
  transport: Connection['transport'];
  protocolVersion: string | undefined;
  /** Why the catalog is not whole. */
  problem: string | undefined;
  /** Never rejects. Aborting `giveUp` cancels the call, and its reason becomes the problem. */
  call(entry: Entry, args: JsonObject, giveUp: AbortSignal, isRaw?: boolean): Promise<Answer>;
  /** The running server's files, with ours among them. Only where writes are discarded. */
  workspace(): Promise<Workspace>;
  /** Whether a tool that writes has worked since the server started. */
  mayHaveChanged(): boolean;
  /** The next call meets a new start, unless this one has had no call yet. */
  restart(): Promise<void>;
  /** Restarts it if a tool that deletes has worked, or files that it started with are gone. */
  restartIfSpoilt(): Promise<void>;
  close(): Promise<void>;
}

/** One start of the server. */
type Life = Awaited<ReturnType<Starter['start']>> & {
  workspace?: Workspace;
  isUsed?: boolean;
  effects?: Set<Entry['effect']>;
};

export async function openSession(target: ProbeTarget, stage: Stage, options: StartOptions): Promise<Session> {
  const { signal, timeoutMs = DEFAULT_TIMEOUT_MS } = options;
  const { start, ...facts } = await starterFor(target, stage, options);
  options.onPhase('starting');
  let life: Life | undefined = await start();
  let starting: Promise<Life> | undefined;
  const first = life.connection;
  const { catalog, errors } = await withDeadline(timeoutMs, timeoutMessage(timeoutMs), signal, (due) =>
    listCatalog(first, { signal: due }),
  );
  const entries = entriesOf(catalog);

  async function end(): Promise<void> {
    const last = life;
    life = undefined;
    try {
      last?.workspace?.close();
    } finally {
      await last?.connection.close();
    }
  }

  /** A start that has failed is not tried again. */
  async function running(): Promise<Life> {
    if (life && !life.connection.broken.aborted) return life;
    starting ??= end()
      .then(start)
      .then((started) => {
        [life, starting] = [started, undefined];
        return started;
      });
    return starting.catch((error) => Promise.reject(new Error(`it did not start again: ${messageOf(error)}`)));
  }

  async function call(entry: Entry, args: JsonObject, giveUp: AbortSignal, isRaw?: boolean): Promise<Answer> {
    const current = await running();
    const { connection } = current;
    const stop = AbortSignal.any([giveUp, connection.broken]);
    current.isUsed = true;
    try {
      const headers = paramHeaders(entry.listed.value.inputSchema, args);
      const settings = { signal: stop, timeout: NO_SDK_TIMEOUT, headers };
      const answer = answerOf(await connection.client.request(requestFor(entry, args, isRaw), ANY_RESULT, settings));
      if (!hasFailed(answer)) current.effects = (current.effects ?? new Set<Entry['effect']>()).add(entry.effect);
      return answer;
    } catch (error) {
      const isRefusal = !stop.aborted && typeof codeOf(error) === 'number';
      if (isRefusal)
        return {
          whole: JSON.stringify([messageOf(error), (error as JsonObject).data]),
          words: messageOf(error),
          isError: true,
        };
      return { problem: giveUp.aborted ? messageOf(giveUp.reason) : connection.explain([stop.reason ?? error]) };
    }
  }

  async function workspace(): Promise<Workspace> {
    const current = await running();
    const sandbox = facts.whyEffectsStay === undefined && current.server?.sandbox;
    if (!sandbox) throw new Error('files are planted only where writes are discarded');
    const texts = (): string[] =>
      entries.flatMap(({ listed }) => listed.fields.map(({ text }) => text.slice(0, 1_000)));
    current.workspace ??= new Workspace(sandbox.reach('/'), facts.folders.all, texts().flatMap(endingsIn));
    return current.workspace;
  }

  async function restart(): Promise<void> {
    if (!life?.isUsed || facts.whyEffectsStay !== undefined) return;
    await sleep(LATE_EFFECTS_MS);
    await end();
  }

  return {
    ...facts,
    catalog,
    entries,
    transport: first.transport,
    protocolVersion: first.client.getNegotiatedProtocolVersion(),
    problem: errors.length > 0 ? first.explain(errors) : undefined,
    call: (...args) => call(...args).catch((error) => ({ problem: messageOf(error) })),
    workspace,
    mayHaveChanged: () => Boolean(life?.effects?.has('writes') || life?.effects?.has('deletes')),
    restart,
    async restartIfSpoilt() {
      life?.workspace?.collect();
      if (life?.effects?.has('deletes') || life?.workspace?.isDamaged) await restart();
    },
    close: () =>
      Promise.resolve(starting)
        .catch(() => {})
        .then(end),
  };
}
