import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { type CommandLine, findProgram } from '../../launch/programs.js';
import { type ServerProcess, supervise } from '../../launch/server-process.js';
import type { PackageTarget } from '../../model/package.js';
import type { SandboxOptions } from '../../model/sandbox.js';
import { bubblewrapProblem } from '../../sandbox/bubblewrap.js';
import { type Grant, grantsByFlag, grantsNamedBy, grantsToStart } from '../../sandbox/files/grants.js';
import { OWN_FOLDER } from '../../sandbox/files/mounts.js';
import { realOf, statOf, tooWideCheck } from '../../sandbox/files/paths.js';
import type { Launch } from '../../sandbox/index.js';
import { registrySettings } from '../../sandbox/packages/settings.js';
import { startInSandbox } from '../../sandbox/start.js';
import { installFromNpm } from './npm.js';
import { installFromPypi } from './pypi.js';
import { specOf } from './target.js';
import { type Installed, openWorkbench, type Source, type Workbench } from './workbench.js';

const MOST_ARCHIVE_BYTES = 256 * 2 ** 20;

/** Listing can be over before what a package began at its start. */
const LINGER_MS = 500;

const ECOSYSTEMS = {
  npm: { program: 'npm', install: installFromNpm },
  pypi: { program: 'python3', install: installFromPypi },
};

function sourceOf(target: PackageTarget): Source {
  const { spec, file } = specOf(target);
  if (!file) return { spec, mounts: [] };
  const size = statOf(file)?.size;
  if (size === undefined) throw new Error(`${file} does not exist`);
  if (size > MOST_ARCHIVE_BYTES) throw new Error(`${file} is over 256 MiB, which is the limit for an archive`);
  const inside = `${OWN_FOLDER}/source/${path.basename(file)}`;
  return { spec: inside, file, mounts: [{ kind: 'read', path: inside, source: file }] };
}

function checkNeeds({ declared, env = {}, args = [] }: PackageTarget): void {
  const variables = declared?.missingVariables.filter((name) => !(name in env)) ?? [];
  const missing = args.length === 0 ? (declared?.missingArgs ?? []) : [];
  const needs = [
    ...variables.map((name) => `${name} (pass --env ${name}=...)`),
    ...missing.map((name) => `the argument ${name} (pass --arg)`),
  ];
  if (needs.length > 0)
    throw new Error(`not started, because it needs ${needs.join(' and ')}. A made-up value is often enough`);
}

/** Refuses what must not, or cannot, be installed. Then it makes the place to install it in. */
export async function workbenchFor(
  target: PackageTarget,
  { sandbox }: SandboxOptions,
  signal: AbortSignal,
): Promise<Workbench> {
  const unconfined = sandbox === false ? '--no-sandbox was given' : await bubblewrapProblem();
  if (unconfined) throw new Error(`not installed, because a package is vetted only in a sandbox, and ${unconfined}`);
  const { program } = ECOSYSTEMS[specOf(target).ecosystem];
  if (!findProgram(program, process.env.PATH)) throw new Error(`not installed, because that needs ${program} on PATH`);
  sourceOf(target);
  checkNeeds(target);
  return openWorkbench(grantsToStart([program], { env: { PATH: process.env.PATH }, cwd: '/' }), signal);
}

export function installPackage(bench: Workbench, target: PackageTarget): Promise<Installed> {
  const { ecosystem } = specOf(target);
  const { open, secret } = registrySettings(ecosystem, { ...process.env, ...target.env }, '/');
  return ECOSYSTEMS[ecosystem].install(bench, sourceOf(target), secret ?? open);
}

/** The program that npx or uvx would choose. */
function programOf({ name, programs }: Installed): string {
  const plain = (text: string): string =>
    text
      .replace(/^@.*\//, '')
      .replace(/[-_.]+/g, '-')
      .toLowerCase();
  const names = [...programs.keys()];
  const chosen = names.length === 1 ? names[0] : names.find((program) => plain(program) === plain(name));
  if (chosen !== undefined) return programs.get(chosen) as string;
  if (names.length === 0) throw new Error('the package has no command, so it is no server that a client could start');
  throw new Error(
    `the package has several commands, and none with its own name: ${names.join(', ')}. Audit one as a command, after --`,
  );
}

/** It may read what the user's arguments and flags name, and change nothing of theirs. Its home stays the decoy. */
export function packageLaunch(
  bench: Workbench,
  installed: Installed,
  target: PackageTarget,
  options: SandboxOptions,
): { line: CommandLine; launch: Launch } {
  const { args = [], env = {}, declared } = target;
  const isTooWide = tooWideCheck();
  const values = Object.values(env).filter((value) => value.includes('/'));
  const grants = [...grantsNamedBy([...args, ...values], process.cwd(), []), ...grantsByFlag(options)]
    .filter((grant) => !isTooWide(realOf(grant.path)))
    .map((grant): Grant => ({ ...grant, isWritable: false }));
  // It starts in a folder of its own.
  const absolute = args.map((word) =>
    !word.startsWith('-') && grants.some((grant) => grant.path === path.resolve(word)) ? path.resolve(word) : word,
  );
  const line = { command: programOf(installed), args: [...(declared?.args ?? []), ...absolute] };
  const PATH = `${path.dirname(line.command)}:${process.env.PATH}`;
  const sandbox = bench.watched(line, { ...declared?.env, PATH, ...env }, grants);
  const read = grants.filter(({ reason }) => reason !== 'program').map((grant) => grant.path);
  const spawn = (): ReturnType<Launch['spawn']> => {
    const started = startInSandbox(sandbox);
    return { ...started, sandbox: started.sandbox && { ...started.sandbox, hint: whatItNeeds } };
  };
  const confinement = { by: 'bubblewrap', read, write: [] } satisfies Launch['confinement'];
  const start = (): ServerProcess => {
    const server = supervise(spawn());
    return { ...server, stop: () => Promise.race([server.ended, sleep(LINGER_MS)]).then(server.stop) };
  };
  return { line, launch: { confinement, discardsWrites: true, spawn, start } };
}

/** From what a package wrote to stderr as it failed. */
function whatItNeeds(stderr: string): string {
  const complaints = stderr
    .split('\n')
    .filter((line) =>
      /requir|missing|not (set|defined|found|provided)|must|need|KeyError|please|environment/i.test(line),
    );
  const variables = [...new Set(complaints.join('\n').match(/\b(?!ERR_|MODULE_)[A-Z][A-Z\d]*(_[A-Z\d]+)+\b/g))].slice(
    0,
    5,
  );
  if (variables.length > 0)
    return `It seems to need ${variables.join(', ')}: pass ${variables.map((name) => `--env ${name}=...`).join(' ')}`;
  if (/usage:|argument/i.test(stderr)) return 'It seems to need an argument: pass each with --arg';
  return 'It was confined, with no network. If it needs a variable or an argument, pass --env or --arg';
}
