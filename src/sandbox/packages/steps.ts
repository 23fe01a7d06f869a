import { type ChildProcessWithoutNullStreams, spawn } from 'node:child_process';
import { messageOf } from '../../base/errors.js';
import type { PackageLaunch } from '../../launch/launchers.js';
import type { CommandLine } from '../../launch/programs.js';
import { minimalEnvironment } from '../../launch/programs.js';
import { overlayProblem, spawnSandbox } from '../bubblewrap.js';
import type { Grant } from '../files/grants.js';
import { type Mount, OWN_FOLDER } from '../files/mounts.js';
import { isInside, realOf } from '../files/paths.js';
import { viewOf } from '../files/view.js';
import type { RegistrySettings, Settings } from './settings.js';

/** Where a sandbox sees its cache. */
export const CACHE = `${OWN_FOLDER}/packages`;

const OUTPUT_KEPT = 16_384;

/** One package to fetch. */
export interface Job {
  launch: PackageLaunch;
  /** The launcher, as written. */
  command: string;
  cwd: string;
  searchPath: string;
  /** A folder that no other package sees. `cache` in it is what sandboxes see. */
  store: string;
  isConfined: boolean;
  settings: RegistrySettings;
  /** The launcher's installation, and the local files that the package comes from. */
  grants: Grant[];
  signal?: AbortSignal | undefined;
}

/** How a fetched package starts, without its launcher. */
export interface Fetched extends CommandLine {
  /** Folders to put before PATH. */
  programFolders: string[];
  env?: NodeJS.ProcessEnv;
  mounts: Mount[];
  /** Why the cached copy is used. */
  problem?: string | undefined;
}

export interface Step {
  settings: Settings;
  env?: Record<string, string>;
  mounts?: Mount[];
}

export interface Outcome {
  stdout: string;
  /** Absent when it went well. */
  problem?: string;
}

/** The line without the flags that match, and their values. */
export function withoutFlags(options: string[], withValue: RegExp): string[] {
  return options.filter(
    (word, at) => !withValue.test(word.split('=')[0] ?? '') && !withValue.test(options[at - 1] ?? ''),
  );
}

export const outsidePath = ({ store, isConfined }: Job, file: string): string =>
  isConfined && isInside(file, CACHE) ? `${store}/cache${file.slice(CACHE.length)}` : file;

/** A package can forge what its step reports, so a path counts only if that step could see it anyway. */
export const wasVisible = (job: Job, file: string): boolean =>
  !job.isConfined || isInside(file, CACHE) || job.grants.some((grant) => isInside(realOf(file), realOf(grant.path)));

function summaryOf(stderr: string): string {
  const lines = stderr.split(/\s*\n\s*/).filter((line) => line && !/^npm (warn|notice)|complete log/i.test(line));
  const firstError = lines.findIndex((line) => /\berror\b|×/i.test(line));
  return lines
    .slice(firstError < 0 ? -4 : firstError)
    .slice(0, 4)
    .join(' | ')
    .slice(0, 600);
}

const withoutOverlay = (mount: Mount): Mount => (mount.kind === 'discard' ? { ...mount, kind: 'read' } : mount);

/** Runs a package manager with the minimal environment, the network, and none of the server's files. */
export async function runStep(
  job: Job,
  line: CommandLine,
  { settings, env: more, mounts = [] }: Step,
): Promise<Outcome> {
  const { cwd, signal } = job;
  const env = { ...minimalEnvironment(), PATH: job.searchPath, ...settings.env, ...more };
  const confined = async (): Promise<ChildProcessWithoutNullStreams> => {
    const added: Mount[] = [
      { kind: 'write', path: CACHE, source: `${job.store}/cache` },
      ...settings.mounts,
      ...mounts,
    ];
    const view = viewOf([...job.grants, ...settings.grants], { discardWrites: true, added });
    const usable = (await overlayProblem(view.mounts)) ? view.mounts.map(withoutOverlay) : view.mounts;
    return spawnSandbox({ ...line, cwd, env, mounts: usable });
  };
  return outcomeOf(job.isConfined ? await confined() : spawn(line.command, line.args, { env, cwd }), signal);
}

/** Waits for a package manager to end. An aborted signal kills it, and rejects. */
export async function outcomeOf(
  child: ChildProcessWithoutNullStreams,
  signal: AbortSignal | undefined,
): Promise<Outcome> {
  const output = { stdout: '', stderr: '' };
  for (const name of ['stdout', 'stderr'] as const) {
    child[name].setEncoding('utf8').on('data', (text: string) => {
      output[name] = (output[name] + text).slice(-OUTPUT_KEPT);
    });
  }
  child.stdin.on('error', () => {}).end();
  const stop = (): void => void child.kill('SIGKILL');
  if (signal?.aborted) stop();
  signal?.addEventListener('abort', stop);
  const problem = await new Promise<string | undefined>((resolve) => {
    child.on('error', (error) => resolve(messageOf(error)));
    child.on('exit', () => signal?.aborted && resolve(undefined));
    child.on('close', (code) => resolve(code === 0 ? undefined : summaryOf(output.stderr) || `exit code ${code}`));
  });
  signal?.removeEventListener('abort', stop);
  signal?.throwIfAborted();
  return { stdout: output.stdout, ...(problem && { problem }) };
}

/** Asks the registry, and falls back on the cache. An exact version that is there already needs no registry. */
export async function onlineOrCached(
  job: Job,
  wasFetched: boolean,
  attempt: (isOffline: boolean) => Promise<Outcome>,
): Promise<Outcome> {
  if (wasFetched && job.launch.packages.every(({ isPinned }) => isPinned)) {
    const cached = await attempt(true);
    if (!cached.problem) return cached;
  }
  const online = await attempt(false);
  if (!online.problem) return online;
  const cached = await attempt(true);
  if (cached.problem) throw new Error(`its package could not be fetched: ${online.problem}`);
  return { stdout: cached.stdout, problem: online.problem };
}
