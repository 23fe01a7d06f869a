import { once } from 'node:events';
import { createServer, type Server } from 'node:net';
import { UsageError } from '../base/errors.js';
import { authorityOf } from '../guard/hosts.js';
import type { PolicyOptions } from '../guard/policy.js';
import { type CommandLine, findProgram, startsElsewhere } from '../launch/programs.js';
import type { ProxyDecision } from '../proxy/index.js';
import { CannotSeal, type Sealed } from '../sandbox/network/index.js';
import { download, launcherOf } from '../sandbox/prefetch.js';
import { type Ending, runChild } from './child.js';
import { proxiedEnvironment, proxyVariableIn } from './network/environment.js';
import { forward, type Route } from './network/forward.js';
import { lazyProxy } from './network/lazy-proxy.js';
import { ownLoopbackHosts, withLoopbackHint } from './network/loopback.js';
import { guardedResolver } from './network/resolver.js';

export interface RunOptions {
  guard: PolicyOptions & { proxyUrl?: string };
  routes: Route[];
  requireSealed: boolean;
  onDecision(decision: ProxyDecision): void;
  warn(message: string): void;
}

async function sealIfPossible(
  sealing: Promise<Sealed>,
  { requireSealed, warn }: RunOptions,
): Promise<Sealed | undefined> {
  try {
    return await sealing;
  } catch (error) {
    if (!(error instanceof CannotSeal)) throw error;
    if (requireSealed) throw new Error(`not started, because --require-sealed was given and ${error.message}`);
    warn(`the guard is only advisory, because ${error.message}. Code that ignores proxy settings is not stopped`);
    return undefined;
  }
}

/** The package comes from outside the guard, so that an allowlist need not name a registry. */
async function withPackage(line: CommandLine, within: string | undefined, { warn }: RunOptions): Promise<CommandLine> {
  const launcher = launcherOf(line);
  if (!launcher) return line;
  const problem = await download(launcher, { env: process.env, within });
  if (problem) warn(`its package could not be fetched, so it starts from the cache: ${problem}`);
  return launcher.offline;
}

function checkCommand({ command }: CommandLine): void {
  const elsewhere = startsElsewhere(command);
  if (elsewhere) throw new UsageError(`${elsewhere}. Use atalaya run there, or point the server at atalaya proxy`);
  if (process.platform !== 'win32' && !findProgram(command, process.env.PATH ?? '/usr/bin:/bin')) {
    throw new UsageError(`the command ${command} was not found, or is not executable. Check its name and PATH`);
  }
}

/** Runs a command behind a private proxy until it ends, in the namespace that `sealing` gives, if it gives one. */
export async function run(line: CommandLine, sealing: Promise<Sealed>, options: RunOptions): Promise<Ending> {
  const { guard, routes, onDecision, warn } = options;
  const sealed = await sealIfPossible(sealing, options);
  const cleanUp: (() => unknown)[] = [() => sealed?.close()];
  try {
    checkCommand(line);
    const replaced = guard.proxyUrl === undefined && proxyVariableIn(process.env);
    if (replaced) warn(`${replaced} is replaced for the server. If that proxy is the way out, pass it as --proxy-url`);

    let listener: Server;
    if (sealed) {
      const forwarding = await forward(sealed, routes, onDecision);
      cleanUp.push(forwarding.close);
      const names = sealed.serveNames(guardedResolver(guard, forwarding.addresses, onDecision));
      [listener] = await Promise.all([sealed.listen('127.0.0.1', 0), names]);
      sealed.stopMakingSockets();
    } else {
      listener = createServer().listen(0, '127.0.0.1');
      await once(listener, 'listening');
    }
    const proxy = lazyProxy(listener, { ...guard, onDecision: (made) => onDecision(withLoopbackHint(made)) }, warn);
    cleanUp.push(proxy.close);

    const direct = routes.map(({ host, port }) => authorityOf(host, port));
    if (sealed) direct.push(...ownLoopbackHosts(guard));
    const env = proxiedEnvironment(process.env, { url: proxy.url, direct, isSealed: sealed !== undefined });
    const ready = await withPackage(line, sealed?.folder, options);
    return await runChild(sealed?.enter(ready) ?? ready, env, (pid) => sealed?.killIfOrphaned(pid));
  } finally {
    for (const step of cleanUp.reverse()) await step();
  }
}
