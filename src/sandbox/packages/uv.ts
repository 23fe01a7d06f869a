import { mkdirSync, mkdtempSync, renameSync, rmSync } from 'node:fs';
import path from 'node:path';
import { parseEnv } from 'node:util';
import { findProgram } from '../../launch/programs.js';
import { uvFolder } from '../files/installation.js';
import { type Mount, OWN_FOLDER } from '../files/mounts.js';
import { entriesOf, entryAt, statOf, textOf } from '../files/paths.js';
import { withoutLogin } from './settings.js';
import { CACHE, type Fetched, type Job, onlineOrCached, runStep, withoutFlags } from './steps.js';

const COPY = `${OWN_FOLDER}/copy`;
const REPORT = `printf '\\0%s\\0' "$PATH"`;

function valuesOf(options: string[], flag: RegExp): string[] {
  return options.flatMap((word, at) => {
    const [name = '', joined] = word.split(/=(.*)/s);
    return flag.test(name) ? (joined ?? options[at + 1] ?? []) : [];
  });
}

/**
 * uv starts an environment's Python to look at it, which runs the hooks of any package in it. So with credentials it
 * only downloads wheels, into a cache that no package ever writes to, and the next step gets a copy of that.
 */
async function downloadWithLogin(
  job: Job,
  options: string[],
  env: Record<string, string>,
): Promise<string | undefined> {
  const downloads = `${job.store}/downloads`;
  mkdirSync(downloads, { recursive: true });
  const specs = job.launch.packages.map(({ spec, from }) =>
    from === 'registry' ? spec.replace(/@latest$/, '').replace(/@(?=\d)/, '==') : spec,
  );
  const shared = withoutFlags(options, /^(--from|--with|-w)$/).filter((word) => word !== '--isolated');
  const args = [
    'pip',
    'install',
    '--no-build',
    '--target=/tmp/wheels',
    ...shared,
    ...specs,
    ...valuesOf(options, /^(--with|-w)$/),
  ];
  const uv = findProgram('uv', `${path.dirname(job.command)}:${job.searchPath}`) ?? 'uv';
  const settings = job.settings.secret ?? job.settings.open;
  const mounts: Mount[] = [{ kind: 'write', path: CACHE, source: downloads }];
  const { problem } = await runStep(
    job,
    { command: uv, args },
    { settings, env: { ...env, UV_COMPILE_BYTECODE: '0' }, mounts },
  );
  if (problem) return problem;
  const copy = { command: 'cp', args: ['-au', `${COPY}/.`, CACHE] };
  const source: Mount[] = [{ kind: 'read', path: COPY, source: downloads }];
  return (await runStep(job, copy, { settings: job.settings.open, mounts: source })).problem;
}

/** The next fetch runs an environment's hooks with the network, so the server gets a copy to keep its files in. */
async function ownCopyOf(job: Job, environment: string): Promise<Mount[]> {
  const python = `${job.store}/cache/python`;
  const mounts: Mount[] = entryAt(python)?.isDirectory()
    ? [{ kind: 'read', path: `${CACHE}/python`, source: python }]
    : [];
  const copy = `${job.store}/environment-${path.basename(environment)}`;
  if (!statOf(copy)) {
    const unfinished = mkdtempSync(`${copy}-`);
    const target: Mount[] = [{ kind: 'write', path: COPY, source: unfinished }];
    const line = { command: 'cp', args: ['-a', '--reflink=auto', `${environment}/.`, COPY] };
    try {
      const { problem } = await runStep(job, line, { settings: job.settings.open, mounts: target });
      if (problem) throw new Error(`its package could not be copied: ${problem}`);
      // Another start may have been faster.
      if (!statOf(copy)) renameSync(unfinished, copy);
    } finally {
      rmSync(unfinished, { recursive: true, force: true });
    }
  }
  return [...mounts, { kind: 'write', path: environment, source: copy }];
}

export async function fetchWithUv(job: Job): Promise<Fetched> {
  const { launch, command, isConfined, settings } = job;
  const { operand = '', rest } = launch;
  const name = /^[\w.-]+/.exec(path.basename(operand))?.[0] ?? operand;
  const installed = path.join(uvFolder('tools'), name, 'bin', name);
  if (launch.options.length === 0 && operand === name && statOf(installed)) {
    return { command: installed, args: rest, programFolders: [path.dirname(installed)], mounts: [] };
  }

  const given = launch.options.filter((word) => word !== '--');
  const options = withoutFlags(given, isConfined ? /^--(env-file|cache-dir)$/ : /^--env-file$/);
  const wasFetched = statOf(`${job.store}/cache/uv`) !== undefined;
  const pythons = entriesOf(uvFolder('python')).map((entry) => path.join(uvFolder('python'), entry.name, 'bin'));
  const own = {
    ...{ UV_CACHE_DIR: `${CACHE}/uv`, UV_PYTHON_INSTALL_DIR: `${CACHE}/python`, UV_COMPILE_BYTECODE: '1' },
    PATH: [...pythons.filter(statOf).reverse(), job.searchPath].join(':'),
  };
  const env = { ...(isConfined && own), ...(wasFetched && { UV_HTTP_RETRIES: '0' }) };
  const hasLogin = settings.secret !== undefined || options.some((word) => withoutLogin(word) !== word);
  const from = valuesOf(options, /^--from$/).length > 0 ? [] : ['--from', operand];

  const install = (isOffline: boolean): ReturnType<typeof runStep> => {
    const usable = options.filter(
      (word) => !isOffline || !/^(--offline|--refresh|--reinstall|--upgrade|-U)$/.test(word),
    );
    const flags = [...(isOffline ? ['--offline'] : []), ...usable, ...from];
    const args = [...launch.lead, ...(isConfined ? flags.map(withoutLogin) : flags), '/bin/sh', '-c', REPORT];
    // Unconfined, a package could read the credentials from the user's files anyway.
    return runStep(job, { command, args }, { settings: (!isConfined && settings.secret) || settings.open, env });
  };
  const { stdout, problem } = await onlineOrCached(job, wasFetched, async (isOffline) => {
    if (isOffline || !isConfined || !hasLogin) return install(isOffline);
    const refusal = await downloadWithLogin(job, options, env);
    const outcome = await install(refusal === undefined);
    return outcome.problem && refusal ? { ...outcome, problem: refusal } : outcome;
  });

  const [programs = ''] = stdout.split('\0').at(-2)?.split(':') ?? [];
  const isCached = programs.startsWith(`${CACHE}/uv/`) && !programs.includes('/.');
  if (isConfined ? !isCached : !programs) throw new Error('uv made no environment for its package');
  const files = valuesOf(given, /^--env-file$/).map((file) => parseEnv(textOf(path.resolve(job.cwd, file)) ?? ''));
  const mounts = isConfined ? await ownCopyOf(job, path.dirname(programs)) : [];
  const program = from.length > 0 ? path.join(programs, name) : operand;
  return {
    command: program,
    args: rest,
    programFolders: [programs],
    env: Object.assign({}, ...files),
    mounts,
    problem,
  };
}
