import { existsSync, mkdirSync } from 'node:fs';
import { type PackageLaunch, packageLaunchOf } from '../../launch/launchers.js';
import type { CommandLine } from '../../launch/programs.js';
import { type Command, type Grant, grantsNamedBy, grantsToStart, readOnly } from '../files/grants.js';
import type { Mount } from '../files/mounts.js';
import { packageStore } from '../store.js';
import { fetchWithNpm, npmGrants } from './npm.js';
import { registrySettings, withoutRegistryLogin } from './settings.js';
import { fetchWithUv } from './uv.js';

/** Tells an `atalaya run` inside a sandbox how to start the package that was fetched for it. */
export const FETCHED_VARIABLE = 'ATALAYA_FETCHED';

export interface FetchOptions {
  /** A folder for this server alone. Without one, servers share a cache if all that installs them is the same. */
  store?: string | undefined;
  isConfined: boolean;
  signal?: AbortSignal | undefined;
  onDownload?: (() => void) | undefined;
  warn?: ((message: string) => void) | undefined;
}

/** A command, with what it needs besides its own grants. */
export interface Prepared {
  command: Command;
  grants: Grant[];
  mounts: Mount[];
}

/** A shell of the user's own would replace ours and run the server, and Windows cannot run ours. */
function canBeFetched({ program, options, operand, ecosystem }: PackageLaunch): boolean {
  if (process.platform === 'win32' || !/^(npx|npm|uvx?)$/.test(program)) return false;
  if (options.some((word) => /^--(script-)?shell(=|$)/.test(word))) return false;
  return operand !== undefined || (ecosystem === 'npm' && options.some((word) => /^(-c|--call)(=|$)/.test(word)));
}

/**
 * Installs the package of an `npx` or `uvx` line, which is the command itself or the one that its `atalaya run` wraps.
 * Any other launcher fetches its package when it starts, with the user's settings and without their credentials.
 */
export async function preparePackage(
  command: Command,
  line: CommandLine,
  ecosystem: PackageLaunch['ecosystem'],
  options: FetchOptions,
): Promise<Prepared> {
  const { cwd, ownVariables } = command;
  const { isConfined, signal } = options;
  const own = Object.fromEntries(ownVariables.map((name) => [name, command.env[name]]));
  const settings = registrySettings(ecosystem, { ...process.env, ...own }, cwd);
  const env = withoutRegistryLogin(command.env, settings, ownVariables);
  const launch = packageLaunchOf(line);
  if (!launch || !canBeFetched(launch)) {
    const { grants, mounts } = settings.open;
    return { command: isConfined ? { ...command, env: { ...settings.open.env, ...env } } : command, grants, mounts };
  }

  const searchPath = env.PATH ?? '';
  const words = [...launch.options, ...launch.packages.filter(({ from }) => from === 'local').map(({ spec }) => spec)];
  const local = grantsNamedBy(words, cwd, []);
  const toStart = grantsToStart([line.command], { env: { ...settings.open.env, PATH: searchPath }, cwd });
  const grants = [...toStart, ...local, ...(ecosystem === 'npm' ? npmGrants({ launch, cwd, searchPath }) : [])];
  const seen = grants.map(({ path }) => path).filter(existsSync);
  const store = options.store ?? packageStore([line.command, launch.options, launch.operand, settings.open, seen]);
  mkdirSync(`${store}/cache`, { recursive: true, mode: 0o700 });
  options.onDownload?.();
  const job = { launch, command: line.command, cwd, searchPath, store, isConfined, settings, grants, signal };
  const fetched = await (ecosystem === 'npm' ? fetchWithNpm(job) : fetchWithUv(job));
  if (fetched.problem)
    options.warn?.(`its package could not be fetched, so it starts from the cache: ${fetched.problem}`);

  const start = { command: fetched.command, args: fetched.args };
  const isWrapped = line.args !== command.args;
  const added = {
    PATH: [...fetched.programFolders, searchPath].join(':'),
    ...(isWrapped && { [FETCHED_VARIABLE]: JSON.stringify(start) }),
  };
  const sources = local.filter(({ isWritable }) => isWritable).map(({ path }) => path);
  return {
    command: { ...command, ...(!isWrapped && start), env: { ...fetched.env, ...env, ...added } },
    grants: [...toStart, ...local.filter(({ isWritable }) => !isWritable), ...readOnly('project', sources)],
    mounts: [...fetched.mounts, ...settings.open.mounts],
  };
}
