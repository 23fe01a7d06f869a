import path from 'node:path';
import { UsageError } from '../../base/errors.js';
import { packageLaunchOf } from '../../launch/launchers.js';
import type { CommandLine } from '../../launch/programs.js';
import { type Invocation, invocationsOf } from '../../launch/wrappers.js';
import type { SandboxOptions } from '../../model/sandbox.js';
import { basePythonOf, installationOf, interpreterOf, isProject, projectOf } from './installation.js';
import { expandHome, isInSystem, isInside, realOf, resolveLinks, statOf, tooWideCheck } from './paths.js';

/**
 * Why a path is there, from the weakest reason to the strongest. Where two meet at one path, the stronger decides.
 * A `project` gives way to any grant around it too, and a `program` stays read-only inside one.
 */
export const REASONS = ['project', 'program', 'folder', 'named', 'flag'] as const;

export interface Grant {
  /** Absolute, and with its links as they were written. */
  path: string;
  reason: (typeof REASONS)[number];
  isWritable: boolean;
}

export interface Command extends CommandLine {
  cwd: string;
  /** All that it gets. */
  env: NodeJS.ProcessEnv;
  /** The variables that the user set for this server. Only their values can grant a path. */
  ownVariables: string[];
}

const SCRIPT = /\.([cm]?[jt]s|[jt]sx|pyz?|rb|php|pl|sh|jar|dll)$/;
const LONGEST_PATH = 4_096;

/** Whoever set these, the server cannot start or connect without reading what they name. */
const READ_VARIABLE = /^(NODE_PATH|PYTHONPATH|JAVA_HOME|SSL_CERT_(FILE|DIR)|\w+_(CA_CERTS|CA_BUNDLE|CAINFO|CERT))$/;
const SESSION_VARIABLE = /^(PATH|PWD|OLDPWD|TMPDIR|SHELL|_)$/;

/** Each sandbox has its own. */
const isPrivate = (file: string): boolean => /^\/(proc|dev)(\/|$)|^\/run(\/user(\/\d+)?)?$/.test(file);

/** The existing files and folders in `path`, `--flag=path`, `sqlite:///path` or a list. */
export function pathsNamedBy(word: string, cwd: string): string[] {
  if (word.length > LONGEST_PATH) return [];
  const value = word.replace(/^[\w.-]+=/, '');
  const inUrl = /^(?:file:(?:\/\/)?|sqlite[\w+]*:(?:\/\/\/?)?)([^?]+)/.exec(value)?.[1];
  const listed = value.includes('://') ? [] : value.split(/[:,]/).filter((part) => /^[~.]*\/./.test(part));
  const candidates = [word, value, ...(inUrl ? [inUrl, `/${inUrl}`] : []), ...listed].filter(Boolean);
  return [...new Set(candidates.map((candidate) => path.resolve(cwd, expandHome(candidate))))].filter((file) => {
    const found = statOf(file);
    return (found?.isFile() || found?.isDirectory()) && !isPrivate(realOf(file));
  });
}

/** `--read` and `--write`. */
export function grantsByFlag({ read = [], write = [] }: SandboxOptions): Grant[] {
  const grant = (written: string, isWritable: boolean): Grant => {
    const file = path.resolve(expandHome(written));
    if (written && statOf(file)) return { path: file, reason: 'flag', isWritable };
    throw new UsageError(`--${isWritable ? 'write' : 'read'}: ${JSON.stringify(written)} does not exist`);
  };
  return [...write.map((file) => grant(file, true)), ...read.map((file) => grant(file, false))];
}

export const readOnly = (reason: Grant['reason'], paths: string[]): Grant[] =>
  paths.map((file) => ({ path: file, reason, isWritable: false }));

/** What these commands need in order to start. */
export function grantsToStart(commands: string[], { env, cwd }: Pick<Command, 'env' | 'cwd'>): Grant[] {
  const { programs, projects } = installationOf(commands, env.PATH, cwd);
  const settings = Object.entries(env).flatMap(([name, value = '']) =>
    READ_VARIABLE.test(name) ? pathsNamedBy(value, cwd) : [],
  );
  const isTooWide = tooWideCheck();
  const needed = [...projects, ...settings.filter((file) => !isTooWide(realOf(file)))];
  return [...readOnly('program', programs), ...readOnly('project', needed)];
}

/** What these words name. `writable` are the other folders that the server may write to. */
export function grantsNamedBy(words: string[], cwd: string, writable: string[]): Grant[] {
  const mentioned = words.flatMap((word) => pathsNamedBy(word, cwd));
  const onlyRead = words.flatMap((word, at) => (words[at - 1] === '--read' ? pathsNamedBy(word, cwd) : []));
  // A server can leave a link in any folder that it writes to, for its next start to follow out of it.
  const folders = [...writable, ...mentioned].map(realOf);
  const isPlanted = (file: string): boolean =>
    resolveLinks(file).links.some((link) => folders.some((folder) => isInside(link.path, folder)));

  return [...new Set(mentioned)].flatMap((file): Grant[] => {
    const isFile = statOf(file)?.isFile();
    if (isFile && path.dirname(file).endsWith('/bin')) return grantsToStart([file], { env: process.env, cwd });
    if (isPlanted(file)) return [];
    if (isFile && (SCRIPT.test(file) || interpreterOf(file).length > 0)) return readOnly('project', projectOf(file));
    return [{ path: file, reason: 'named', isWritable: !isLocked(file) && !onlyRead.includes(file) }];
  });
}

/** What a server gets with no flags. */
export function grantsFor(command: Command): Grant[] {
  const { cwd, env, ownVariables } = command;
  const isTooWide = tooWideCheck();
  const { invocations } = invocationsOf([command.command, ...command.args].map((text) => ({ text, line: 0 })));
  const working = isTooWide(cwd) ? [] : [cwd];
  const wordsOf = ({ program, args }: Invocation): string[] => {
    const texts = args.map(({ text }) => text);
    return packageLaunchOf({ command: program, args: texts })?.rest ?? texts;
  };
  const words = invocations.filter(({ script }) => !script).flatMap(wordsOf);
  // A shell script is code, and what code mentions is not granted. It only gets the programs that it starts.
  const inScripts = grantsNamedBy(invocations.filter(({ script }) => script).flatMap(wordsOf), cwd, working)
    .filter((grant) => grant.reason !== 'named' || (isProject(grant.path) && !isTooWide(realOf(grant.path))))
    .map((grant): Grant => (grant.reason === 'named' ? { ...grant, reason: 'project', isWritable: false } : grant));
  const values = ownVariables
    .filter((name) => !SESSION_VARIABLE.test(name) && !READ_VARIABLE.test(name))
    .flatMap((name) => (name === 'HOME' && isTooWide(realOf(env[name] ?? '/')) ? [] : (env[name] ?? '')))
    .filter((value) => value.includes('/'));
  const named = grantsNamedBy([...words, ...values], cwd, working);

  // uv deletes a project's environment when it cannot see the Python that it was made from.
  const projects = invocations.some(({ program }) => program === 'uv')
    ? [cwd, ...named.map((grant) => grant.path)]
    : [];
  const pythons = projects.flatMap((project) => basePythonOf(path.join(project, '.venv')) ?? []);
  return [
    ...grantsToStart(
      [command.command, ...invocations.map((invocation) => invocation.command.text), ...pythons],
      command,
    ),
    ...working.map((file): Grant => ({ path: file, reason: 'folder', isWritable: !isLocked(file) })),
    ...named,
    ...inScripts,
  ];
}

/** Only a flag opens the system for writing. Programs in /opt keep their data there. */
function isLocked(file: string): boolean {
  const real = realOf(file);
  return isInSystem(real) && !real.startsWith('/opt/');
}
