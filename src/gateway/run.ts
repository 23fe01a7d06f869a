import { once } from 'node:events';
import { createServer, type Server } from 'node:net';
import path from 'node:path';
import type { Readable, Writable } from 'node:stream';
import { UsageError } from '../base/errors.js';
import { authorityOf } from '../guard/hosts.js';
import type { PolicyOptions } from '../guard/policy.js';
import { packageLaunchOf } from '../launch/launchers.js';
import { type CommandLine, minimalEnvironment, whyNotStartable } from '../launch/programs.js';
import { type Ending, watch } from '../launch/server-process.js';
import { type Confinement, describeConfinement, type SandboxOptions } from '../model/sandbox.js';
import type { ProxyDecision } from '../proxy/index.js';
import { engineOf, exemptionOf, isInSandbox } from '../sandbox/confinement.js';
import { pathsNamedBy } from '../sandbox/files/grants.js';
import { type Launch, type LaunchOptions, prepareLaunch } from '../sandbox/index.js';
import { CannotSeal, type Sealed, seal } from '../sandbox/network/index.js';
import { keptStore } from '../sandbox/store.js';
import { proxiedEnvironment, proxyVariableIn } from './network/environment.js';
import { forward, type Route } from './network/forward.js';
import { lazyProxy } from './network/lazy-proxy.js';
import { ownLoopbackHosts, withLoopbackHint } from './network/loopback.js';
import { guardedResolver } from './network/resolver.js';

export interface RunOptions extends SandboxOptions {
  /** Its home is kept under this name. Without one, its command line stands for it. */
  name?: string | undefined;
  /** The config entry's own variables. It then gets these and the minimal environment, and the paths that they name. */
  onlyEnv?: string[] | undefined;
  /** The lock, the config and the log, which it must not change even inside a granted folder. */
  alsoProtect?: string[] | undefined;
  guard: PolicyOptions & { proxyUrl?: string };
  routes: Route[];
  requireSealed: boolean;
  onDecision(decision: ProxyDecision): void;
  warn(message: string): void;
}

/** A running server. Its stderr goes to ours, and our signals go to it. */
export interface Guarded {
  stdin: Writable;
  stdout: Readable;
  /** Settles once it has ended and its network is closed. */
  ended: Promise<Ending>;
  kill(signal: NodeJS.Signals): void;
  confinement: Confinement;
  isSealed: boolean;
}

const PASSED_ON: NodeJS.Signals[] =
  process.platform === 'win32'
    ? ['SIGINT', 'SIGTERM', 'SIGHUP']
    : ['SIGINT', 'SIGTERM', 'SIGHUP', 'SIGQUIT', 'SIGUSR1', 'SIGUSR2'];

/** How an engine's client finds its engine. The server in the container sees none of them. */
const ENGINE_VARIABLE = /^((DOCKER|CONTAINERS?|CONTAINERD|PODMAN|SSH|XDG|DBUS)_\w+|KUBECONFIG)$/;

const notStarted = (reason: string): Error =>
  new Error(`not started, because --require-sealed was given and ${reason}`);

async function sealIfPossible(
  sealing: Promise<Sealed>,
  { requireSealed, warn }: RunOptions,
): Promise<Sealed | undefined> {
  try {
    return await sealing;
  } catch (error) {
    if (!(error instanceof CannotSeal)) throw error;
    if (requireSealed) throw notStarted(error.message);
    warn(`the guard is only advisory, because ${error.message}. Code that ignores proxy settings is not stopped`);
    return undefined;
  }
}

/** Opens the server's only ways out, and says how to point its environment at them. */
async function openNetwork(
  sealed: Sealed | undefined,
  { guard, routes, onDecision, warn }: RunOptions,
  cleanUp: (() => unknown)[],
): Promise<LaunchOptions['finishEnvironment']> {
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

  const direct = [
    ...routes.map(({ host, port }) => authorityOf(host, port)),
    ...(sealed ? ownLoopbackHosts(guard) : []),
  ];
  return (env) => proxiedEnvironment(env, { url: proxy.url, direct, isSealed: sealed !== undefined });
}

/** `node server.js` is another server in each folder, and `npx notes` is the same in all. */
function storeOf(line: CommandLine, name: string | undefined): string {
  if (name !== undefined) return keptStore(name, name);
  const words = [line.command, ...line.args].map((word) => pathsNamedBy(word, process.cwd())[0] ?? word);
  return keptStore(packageLaunchOf(line)?.packages[0]?.name ?? path.basename(line.command), words);
}

function start(launch: Launch, sealed: Sealed | undefined, { warn }: RunOptions, close: () => Promise<void>): Guarded {
  const started = launch.spawn();
  const { child, signal: kill, sandbox } = started;
  const { ending, stderr } = watch(started);
  if (!sandbox && child.pid !== undefined) sealed?.killIfOrphaned(child.pid);
  // A pipe, because a server that held our terminal could read what is typed there.
  child.stderr.pipe(process.stderr.on('error', () => child.stderr.resume()));
  for (const signal of PASSED_ON) process.on(signal, kill);
  const ended = ending
    .then((how) => {
      if (how.code && sandbox) warn(`the server exited with code ${how.code}. ${sandbox.hint(stderr())}`);
      return how;
    })
    .finally(() => {
      for (const signal of PASSED_ON) process.off(signal, kill);
      // Without a sandbox, a grandchild could keep us alive through this pipe.
      child.stderr.destroy();
      return close();
    });
  const { confinement } = launch;
  return { stdin: child.stdin, stdout: child.stdout, ended, kill, confinement, isSealed: sealed !== undefined };
}

/** Starts a server, confined and behind a private proxy. `sealing` may have been begun early, and is ours to close. */
export async function startGuarded(
  line: CommandLine,
  options: RunOptions,
  sealing: Promise<Sealed> = seal(),
): Promise<Guarded> {
  const { onlyEnv, requireSealed, warn } = options;
  const whenSealed = sealing.catch(() => undefined);
  const cleanUp: (() => unknown)[] = [async () => (await whenSealed)?.close()];
  const close = async (): Promise<void> => {
    for (const step of cleanUp.splice(0).reverse()) await step();
  };
  try {
    const command = { ...line, cwd: process.cwd(), env: process.env, ownVariables: [] };
    const problem = whyNotStartable(command);
    if (problem) throw new UsageError(problem);
    const isEngine = engineOf(command) !== undefined;
    // The trial sandbox runs while the network is opened.
    const checking = isInSandbox() && !isEngine ? undefined : exemptionOf(command, options);
    const network = isEngine ? undefined : await sealIfPossible(sealing, options);
    const finishEnvironment = isEngine ? undefined : await openNetwork(network, options, cleanUp);
    const exemption = await checking;
    if (exemption && (isEngine || options.sandbox !== false) && requireSealed) throw notStarted(exemption.reason ?? '');
    if (exemption) warn(describeConfinement(exemption));
    if (isEngine) await close();

    const engineVariables = isEngine ? Object.keys(process.env).filter((name) => ENGINE_VARIABLE.test(name)) : [];
    const inherited = onlyEnv ? minimalEnvironment([...onlyEnv, ...engineVariables]) : process.env;
    const own = Object.entries(minimalEnvironment(onlyEnv)).filter(([name]) => onlyEnv?.includes(name));
    const target = { ...line, env: Object.fromEntries(own) };
    const settings = { ...options, inherited, network, finishEnvironment, store: storeOf(line, options.name) };
    return start(await prepareLaunch(target, settings), network, options, close);
  } catch (error) {
    await close();
    throw error;
  }
}
