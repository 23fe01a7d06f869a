import { rmSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { writeWhole } from '../../base/write-file.js';
import { findProgram } from '../../launch/programs.js';
import { type Grant, grantsToStart, readOnly } from '../files/grants.js';
import { type Mount, OWN_FOLDER } from '../files/mounts.js';
import { entryAt, statOf, textOf, tooWideCheck, upFrom } from '../files/paths.js';
import { NO_SCRIPTS } from './no-scripts.js';
import {
  CACHE,
  type Fetched,
  type Job,
  onlineOrCached,
  outsidePath,
  runStep,
  wasVisible,
  withoutFlags,
} from './steps.js';

/** npx starts the program through a shell. This one reports the program, and runs only install scripts. */
const SCRIPT_SHELL = `#!/bin/sh
[ "$npm_lifecycle_event" = npx ] || { unset npm_config_script_shell; exec /bin/sh "$@"; }
printf '\\0%s\\0%s\\0' "$PATH" "$2"
`;

/** npx prefers a program that the current project, or the user, has installed. */
export function npmGrants({ launch, cwd, searchPath }: Pick<Job, 'launch' | 'cwd' | 'searchPath'>): Grant[] {
  const { operand = '' } = launch;
  const isTooWide = tooWideCheck();
  const local = upFrom(cwd).flatMap((folder) => {
    const manifest = textOf(path.join(folder, 'package.json')) ?? '';
    const isOwnProgram = manifest.includes('"bin"') && manifest.includes(JSON.stringify(operand)) && !isTooWide(folder);
    const modules = entryAt(path.join(folder, 'node_modules'))?.isDirectory() ? ['node_modules'] : [];
    return (isOwnProgram ? [''] : ['package.json', ...modules]).map((name) => path.join(folder, name));
  });
  const installed = /^[\w.-]+$/.test(operand) ? [operand] : [];
  return [...readOnly('project', local), ...grantsToStart(['npm', ...installed], { env: { PATH: searchPath }, cwd })];
}

/** Runs the install scripts that a fetch with credentials left out. A note outlives a run that fails or is cut short. */
async function runInstallScripts(
  job: Job,
  tree: string,
  fetchStart: number,
  env: Record<string, string>,
): Promise<void> {
  const note = `${job.store}/scripts-due`;
  const changed = entryAt(outsidePath(job, `${tree}/node_modules/.package-lock.json`))?.ctimeMs ?? 0;
  if (changed >= fetchStart) writeFileSync(note, '');
  if (!statOf(note)) return;
  const npm = findProgram('npm', `${path.dirname(job.command)}:${job.searchPath}`) ?? 'npm';
  const args = ['rebuild', `--prefix=${tree}`, ...job.launch.options.filter((word) => /^--ignore-scripts/.test(word))];
  const { problem } = await runStep(job, { command: npm, args }, { settings: job.settings.open, env });
  if (problem) throw new Error(`an install script of its package failed: ${problem}`);
  rmSync(note, { force: true });
}

export async function fetchWithNpm(job: Job): Promise<Fetched> {
  const { launch, command, store, isConfined, settings } = job;
  const shell = isConfined ? `${OWN_FOLDER}/script-shell` : `${store}/script-shell`;
  if (textOf(`${store}/script-shell`) !== SCRIPT_SHELL) {
    await writeWhole(`${store}/script-shell`, SCRIPT_SHELL, { mode: 0o700 });
  }
  const mounts: Mount[] = [{ kind: 'read', path: shell, source: `${store}/script-shell` }];
  const installed = `${store}/cache/npm/_npx`;
  const wasFetched = statOf(installed) !== undefined;
  const fetchStart = Date.now();
  // A repository is built by its own scripts as it is fetched, so it never sees a token.
  const secret = launch.packages.some(({ from }) => from === 'source') ? undefined : settings.secret;
  const env = {
    ...(isConfined && { npm_config_cache: `${CACHE}/npm` }),
    ...(wasFetched && { npm_config_fetch_retries: '0' }),
    // A package's own .npmrc could name any program as git.
    ...{ npm_config_git: findProgram('git', job.searchPath) ?? 'git', npm_config_update_notifier: 'false' },
    ...{ npm_config_audit: 'false', npm_config_fund: 'false' },
  };
  const given = launch.options.filter((word) => word !== '--');
  const options = isConfined ? withoutFlags(given, /^--cache$/) : given;

  const { stdout, problem } = await onlineOrCached(job, wasFetched, (isOffline) => {
    const ours = [
      `--script-shell=${shell}`,
      ...(isOffline ? ['--offline'] : []),
      ...(secret ? ['--ignore-scripts'] : []),
    ];
    const args = [...launch.lead, ...options, ...ours, ...(launch.operand === undefined ? [] : ['--', launch.operand])];
    const step =
      secret && isConfined
        ? { env: { ...env, ...NO_SCRIPTS.env }, mounts: [...mounts, NO_SCRIPTS.mount] }
        : { env, mounts };
    return runStep(job, { command, args }, { ...step, settings: secret ?? settings.open });
  });
  const [searched = '', script = ''] = stdout.split('\0').slice(-3);
  const usual = job.searchPath.split(':');
  const programFolders = searched
    .split(':')
    .filter((folder) => !usual.includes(folder) && statOf(outsidePath(job, folder)) && wasVisible(job, folder));

  const tree = programFolders.find((folder) => folder.includes('/_npx/'));
  if (tree && secret) await runInstallScripts(job, path.resolve(tree, '../..'), fetchStart, env);

  // Some servers keep their data beside their code. Its downloads stay out of reach.
  const isInstalled = isConfined && entryAt(`${store}/cache/npm`)?.isDirectory() && entryAt(installed)?.isDirectory();
  const fetched = {
    programFolders,
    problem,
    mounts: isInstalled ? [{ kind: 'write', path: `${CACHE}/npm/_npx`, source: installed } satisfies Mount] : [],
  };
  if (launch.operand === undefined) return { ...fetched, command: '/bin/sh', args: ['-c', script] };
  const name = script.replace(/^(["'])(.*)\1$/, '$2');
  const folder = [...programFolders, ...usual].find((place) =>
    findProgram(path.basename(name), outsidePath(job, place)),
  );
  if (!name || !folder) throw new Error(`its package has no program named ${name || launch.operand}`);
  return { ...fetched, command: path.join(folder, path.basename(name)), args: launch.rest };
}
