import { type ChildProcessWithoutNullStreams, spawn } from 'node:child_process';
import path from 'node:path';
import { packageLaunchOf } from '../launch/launchers.js';
import { type CommandLine, minimalEnvironment, whyNotStartable } from '../launch/programs.js';
import { runWrapperOf } from '../launch/run-wrapper.js';
import { type ServerProcess, type Started, startDetached, supervise } from '../launch/server-process.js';
import { invocationsOf } from '../launch/wrappers.js';
import type { Confinement, SandboxOptions } from '../model/sandbox.js';
import type { CommandTarget } from '../model/target.js';
import { overlayProblem } from './bubblewrap.js';
import { exemptionOf, isInSandbox } from './confinement.js';
import { type Command, type Grant, grantsByFlag, grantsFor, readOnly } from './files/grants.js';
import type { Access, Mount } from './files/mounts.js';
import { realOf } from './files/paths.js';
import { ownInstallation, type View, viewOf } from './files/view.js';
import type { Sealed } from './network/index.js';
import type { Prepared } from './packages/index.js';
import { startInSandbox } from './start.js';
import { readyHome } from './store.js';

export interface LaunchOptions extends SandboxOptions {
  /** Bounds the fetching of a package. */
  signal?: AbortSignal | undefined;
  onDownload?: (() => void) | undefined;
  warn?: ((message: string) => void) | undefined;
  /** The server starts in this namespace, and can read its folder. */
  network?: Sealed | undefined;
  /** Each start gets a throwaway copy of every folder that it may write to. */
  discardWrites?: boolean | undefined;
  /** The folder in which its home and packages are kept. Without one, its home is thrown away. */
  store?: string | undefined;
  /** What it gets beneath the target's own variables, in place of the minimal environment. */
  inherited?: NodeJS.ProcessEnv | undefined;
  /** Files of ours that it must not change, even inside a granted folder. */
  alsoProtect?: string[] | undefined;
  /** The last word on its environment. These values grant no path, and no package manager sees them. */
  finishEnvironment?: ((env: NodeJS.ProcessEnv) => NodeJS.ProcessEnv) | undefined;
}

/** A server that is ready to start, any number of times. */
export interface Launch {
  confinement: Confinement;
  /** True only if `discardWrites` was asked for, and could be had. */
  discardsWrites: boolean;
  /** Why it could not be had. */
  whyWritesStay?: string | undefined;
  /** The process alone, for a caller that looks after it. */
  spawn(): Started;
  start(): ServerProcess;
}

/** Any but root, which cannot make the namespace that a wrapped `atalaya run` needs once it has no capabilities. */
const NOBODY = '65534';

function commandOf(target: CommandTarget, { inherited }: LaunchOptions): Command {
  const { command, args = [], env = {}, cwd = '.' } = target;
  const folder = process.platform === 'win32' ? path.resolve(cwd) : realOf(cwd);
  return {
    command,
    args,
    cwd: folder,
    env: { ...(inherited ?? minimalEnvironment()), ...env },
    ownVariables: Object.keys(env),
  };
}

/** The command behind `atalaya run … --`. */
function wrappedByRun(line: CommandLine): CommandLine | undefined {
  const [command, ...rest] = runWrapperOf([line.command, ...line.args])?.command ?? [];
  return command === undefined ? undefined : { command, args: rest };
}

function ecosystemOf({ command, args }: CommandLine): 'npm' | 'pypi' | undefined {
  const { invocations } = invocationsOf([command, ...args].map((text) => ({ text, line: 0 })));
  return invocations
    .map(({ program, args: words }) => {
      const launch = packageLaunchOf({ command: program, args: words.map(({ text }) => text) });
      return launch?.ecosystem ?? (program === 'uv' ? 'pypi' : undefined);
    })
    .findLast(Boolean);
}

/** An unconfined server with the network fetches its own package, as it would under a client. */
async function withPackage(command: Command, isConfined: boolean, options: LaunchOptions): Promise<Prepared> {
  const ecosystem = ecosystemOf(command);
  if (!ecosystem || !(isConfined || options.network || options.store)) return { command, grants: [], mounts: [] };
  const { preparePackage, FETCHED_VARIABLE } = await import('./packages/index.js');
  const fetched = isInSandbox() && process.env[FETCHED_VARIABLE];
  if (fetched) return { command: { ...command, ...JSON.parse(fetched) }, grants: [], mounts: [] };
  const line = packageLaunchOf(command) ? command : (wrappedByRun(command) ?? command);
  return preparePackage(command, line, ecosystem, { ...options, isConfined });
}

/** What will stand between a server and the user's files. It starts nothing of the server's. */
export async function confinementOf(target: CommandTarget, options: SandboxOptions = {}): Promise<Confinement> {
  const command = commandOf(target, options);
  const flags = grantsByFlag(options);
  const exemption = await exemptionOf(command, options);
  if (exemption) return exemption;
  const { read, write } = viewOf([...grantsFor(command), ...flags], {});
  return { by: 'bubblewrap', read, write };
}

async function unconfined(command: Command, confinement: Confinement, options: LaunchOptions): Promise<Launch> {
  const { network, finishEnvironment = (env) => env } = options;
  const prepared = confinement.by === 'engine' ? command : (await withPackage(command, false, options)).command;
  // Another launcher, or a wrapped `atalaya run`, would wait for a registry that it cannot reach.
  const offline = network && !options.store ? { npm_config_offline: 'true', UV_OFFLINE: '1' } : {};
  const { command: program, args } = network?.enter(prepared) ?? prepared;
  const settings = { cwd: command.cwd, env: finishEnvironment({ ...offline, ...prepared.env }) };
  // Windows needs help with npx.cmd and its kind.
  const launcher = process.platform === 'win32' ? ((await import('cross-spawn')).default as typeof spawn) : spawn;
  return {
    confinement,
    discardsWrites: false,
    whyWritesStay: confinement.reason,
    spawn() {
      const child: ChildProcessWithoutNullStreams = launcher(program, args, { ...settings, windowsHide: true });
      return { child, signal: (signal) => void child.kill(signal) };
    },
    start: () =>
      startDetached((more) => launcher(program, args, { ...settings, ...more, env: { ...settings.env, ...more.env } })),
  };
}

async function confined(given: Command, flags: Grant[], options: LaunchOptions): Promise<Launch> {
  const { network, discardWrites, alsoProtect, finishEnvironment = (env) => env } = options;
  const { command, ...needs } = await withPackage(given, true, options);
  const ours = [...(network ? [network.folder] : []), ...(options.finishEnvironment ? ownInstallation() : [])];
  const keptHome = options.store && path.join(options.store, 'home');
  const grants = [...grantsFor(command), ...needs.grants, ...readOnly('program', ours), ...flags];
  // Only a server that has a store of its own may keep changes to its package.
  const viewWith = (packageAccess: Access, isDiscarded: boolean | undefined): View => {
    const kind = options.store ? 'write' : packageAccess;
    const added = needs.mounts.map((mount): Mount => (mount.kind === 'write' ? { ...mount, kind } : mount));
    return viewOf(grants, { keptHome, alsoProtect, discardWrites: isDiscarded, added });
  };
  const wanted = viewWith('discard', discardWrites);
  const noOverlay = await overlayProblem(wanted.mounts);
  const view = noOverlay ? viewWith('read', false) : wanted;
  const { mounts } = view;
  if (keptHome) readyHome(keptHome, mounts);

  const asNobody = process.getuid?.() === 0 && wrappedByRun(command) && !options.store;
  const sandbox = {
    ...command,
    mounts,
    env: finishEnvironment(command.env),
    enter: network?.enter,
    flags: [
      ...(asNobody ? ['--unshare-user', '--uid', NOBODY, '--gid', NOBODY] : []),
      // A write to a folder that was not granted must fail, and not vanish later.
      ...(discardWrites || mounts.some((mount) => mount.path === '/') ? [] : ['--remount-ro', '/']),
    ],
  };
  const spawnOne = (): Started => startInSandbox(sandbox, view.gaps, options.warn);
  return {
    confinement: { by: 'bubblewrap', read: view.read, write: view.write },
    discardsWrites: discardWrites === true && !noOverlay,
    whyWritesStay: noOverlay && `no overlay could be made (${noOverlay})`,
    spawn: spawnOne,
    start: () => supervise(spawnOne()),
  };
}

/** Fetches a server's package, if it has one, and works out its sandbox. That runs install scripts: ask first. */
export async function prepareLaunch(target: CommandTarget, options: LaunchOptions = {}): Promise<Launch> {
  const command = commandOf(target, options);
  const flags = grantsByFlag(options);
  const problem = whyNotStartable(command);
  if (problem) throw new Error(problem);
  if (options.store && isInSandbox()) return unconfined(command, { by: 'bubblewrap' }, options);
  const checking = exemptionOf(command, options);
  // With no package to fetch, working out the sandbox starts nothing, and fits into the wait for the trial.
  const isPlain =
    options.sandbox !== false &&
    process.platform === 'linux' &&
    !options.store &&
    !options.discardWrites &&
    !ecosystemOf(command);
  const [exemption, early] = await Promise.all([checking, isPlain ? confined(command, flags, options) : undefined]);
  return exemption ? unconfined(command, exemption, options) : (early ?? confined(command, flags, options));
}
