import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import path from 'node:path';
import { fileURLToPath } from 'node:url';
import { UsageError } from '../../base/errors.js';
import { isObject, type JsonObject } from '../../base/object.js';
import { describePackage, packageTargetOf } from '../../inputs/packages/target.js';
import { isAssignment } from '../../launch/shell.js';
import { splitCommand } from '../../launch/split-command.js';
import type { PackageTarget } from '../../model/package.js';
import type { SandboxOptions } from '../../model/sandbox.js';
import type { CommandTarget, LiveTarget } from '../../model/target.js';
import { confinementOf } from '../../sandbox/index.js';
import { describeTarget, maskCommand } from '../../secrets/describe-target.js';
import type { CommandQuestion, LabVariant } from '../protocol.js';
import type { RunRequest, Source } from './request.js';

const CLI = fileURLToPath(new URL('../../cli/main.js', import.meta.url));

function lab(name: string, ...flags: string[]): CommandTarget {
  return { name, command: process.execPath, args: [CLI, 'lab', ...flags] };
}

/** The first two share a name, so that the history shows them as one server before and after its repair. */
export const LABS: Record<LabVariant, CommandTarget> = {
  vulnerable: lab('lab'),
  clean: lab('lab', '--clean'),
  fetcher: lab('lab-fetcher', '--fetch', 'first-hop'),
  files: lab('lab-files', '--files', 'vulnerable'),
};

/** An error names the line but does not quote it, for it may hold a secret. */
function readPairs(text: string | undefined, pattern: RegExp, label: string, example: string): Record<string, string> {
  const pairs = (text ?? '').split(/\r?\n/).flatMap((line, index) => {
    if (!line.trim() || line.trim().startsWith('#')) return [];
    const [, name, value = ''] = pattern.exec(line.trim()) ?? [];
    if (!name) throw new UsageError(`line ${index + 1} of the ${label} is not in the form ${example}`);
    return [[name, value.trim().replace(/^(["'])(.*)\1$/, '$2')]];
  });
  return Object.fromEntries(pairs);
}

export function readVariables(text: string | undefined): Record<string, string> {
  return readPairs(text, /^(?:export\s+)?([A-Za-z_][\w.-]*)\s*=(.*)$/, 'variables', 'NAME=value');
}

export function readArguments(text: string): JsonObject {
  try {
    const value: unknown = JSON.parse(text);
    if (isObject(value)) return value;
  } catch {
    // The parser's own message would quote the text.
  }
  throw new UsageError('the other arguments must be a JSON object, such as {"method": "GET"}');
}

/** A path as a shell would take it. */
export function typedPath(text: string): string {
  return path.resolve(text.replace(/^(["'])(.*)\1$/, '$2').replace(/^~(?=$|[\\/])/, () => homedir()));
}

export function sandboxOptionsOf({ read, write, noSandbox }: RunRequest): SandboxOptions {
  const paths = (lines = ''): string[] =>
    lines.split('\n').flatMap((line) => (line.trim() ? typedPath(line.trim()) : []));
  return { read: paths(read), write: paths(write), sandbox: !noSandbox };
}

export function packageTarget({ spec, words = '', env }: Extract<Source, { from: 'package' }>): PackageTarget {
  const target = packageTargetOf(spec);
  if (!target)
    throw new UsageError('start the package with npm: or pypi:, as in npm:notes-server@1.4.2, or name an archive');
  return { ...target, args: words.split(/\r?\n/).filter(Boolean), env: readVariables(env) };
}

function commandTarget(source: Extract<Source, { from: 'command' }>): CommandTarget {
  const cwd = typedPath(source.cwd ?? '');
  if (!existsSync(`${cwd}${path.sep}.`))
    throw new UsageError(`the working folder ${cwd} is missing, or is not a folder`);
  const words = splitCommand(source.command, cwd);
  if (!words) {
    throw new UsageError("the command needs a shell, and none is used. Give one program, or write it as sh -c '...'");
  }
  const firstWord = words.findIndex((word) => !isAssignment(word));
  const [command, ...args] = firstWord < 0 ? [] : words.slice(firstWord);
  if (!command) throw new UsageError('the command is empty. Type the one that starts the server');
  const env = readVariables([source.env ?? '', ...words.slice(0, firstWord)].join('\n'));
  return { command, args, env, cwd, ...(source.name && { name: source.name }) };
}

/** Undefined for files and for this machine's configs. */
export function liveTarget(source: Source): LiveTarget | undefined {
  if (source.from === 'lab') return LABS[source.variant];
  if (source.from === 'command') return commandTarget(source);
  if (source.from !== 'url') return undefined;
  if (!/^https?:\/\//i.test(source.url) || !URL.canParse(source.url)) {
    throw new UsageError('the URL must be whole and start with http:// or https://');
  }
  const headers = readPairs(source.headers, /^([\w!$%&'*+.^`|~-]+)\s*:([\t\x20-\x7e]*)$/, 'headers', 'Name: value');
  return { url: source.url, headers, ...(source.name && { name: source.name }) };
}

export function titleOf(source: Source, target: LiveTarget | undefined): string {
  if (target) return describeTarget(target).name;
  if (source.from === 'package') return describePackage(packageTarget(source)).name;
  if (source.from === 'path') return source.path;
  if (source.from === 'files') return source.files.map(({ name }) => name).join(', ');
  return source.from === 'history' ? 'an earlier report' : 'this machine';
}

export async function commandQuestion(target: CommandTarget, request: RunRequest): Promise<CommandQuestion> {
  const { source, secrets } = describeTarget(target);
  return {
    about: 'command',
    source,
    words: maskCommand([target.command, ...(target.args ?? [])], secrets),
    cwd: target.cwd ?? process.cwd(),
    variables: Object.keys(target.env ?? {}),
    confinement: await confinementOf(target, sandboxOptionsOf(request)),
  };
}
