import { withDeadline } from '../../base/deadline.js';
import { messageOf } from '../../base/errors.js';
import { loadTarget } from '../../inputs/clients/load.js';
import { connect, timeoutMessage } from '../../mcp/connect.js';
import { listCatalog } from '../../mcp/list.js';
import type { CommandTarget } from '../../model/target.js';
import { prepareLaunch } from '../../sandbox/index.js';
import { createMask } from '../../secrets/mask.js';
import type { Entry } from './configs.js';
import type { Outcome } from './types.js';

/** A first start fetches a package, or waits for the user to sign in. */
const CHECK_MS = 120_000;

/** The wrapped entry as its client would start it. */
async function targetOf({ server, written }: Entry): Promise<{ target: CommandTarget; secrets: string[] }> {
  const { target: inner, secrets } = await loadTarget(server);
  const [command = '', script = '', run = '', ...rest] = written.argv.map(({ text }) => text);
  // Pins are left to the real client, to which a server may show other tools than to us.
  const start = [script, run, '--allow-changes'];
  if ('url' in inner) {
    const env = Object.fromEntries(written.env.map(({ name, text }) => [name, written.fill(text)]));
    return { target: { command, args: [...start, ...rest], env }, secrets };
  }
  const flags = rest.slice(0, -written.server.argv.length);
  const args = [...start, ...flags, inner.command, ...(inner.args ?? [])];
  return {
    target: { command, args, cwd: inner.cwd, env: inner.env },
    secrets,
  };
}

/** Starts a wrapped entry and lists its tools. One that cannot be started from here is wrapped on trust, and says so. */
export async function checkWrapped(
  wrapped: Entry,
  signal?: AbortSignal,
  timeoutMs = CHECK_MS,
): Promise<Omit<Outcome, 'server'>> {
  const { disabled, problem, secrets: known } = wrapped.server;
  if (disabled) return { done: true, reason: 'not started, because it is switched off' };
  if (problem) return { done: true, reason: problem.replace(/ \([^()]*:\d+\)\..*/s, '') };
  try {
    const { target, secrets } = await targetOf(wrapped);
    return await withDeadline(timeoutMs, timeoutMessage(timeoutMs), signal, async (deadline) => {
      // `run` confines the server itself, and chooses its variables.
      const launch = await prepareLaunch(target, { sandbox: false, inherited: process.env });
      const connection = await connect(target, { launch, secrets, timeoutMs, signal: deadline });
      try {
        const { catalog, errors } = await listCatalog(connection, { signal: deadline });
        if (errors.length > 0) throw new Error(connection.explain(errors));
        return { done: true, tools: catalog.tools?.length ?? 0 };
      } finally {
        await connection.close();
      }
    });
  } catch (error) {
    signal?.throwIfAborted();
    return { done: false, reason: `behind run it did not list its tools: ${createMask(known)(messageOf(error))}` };
  }
}
