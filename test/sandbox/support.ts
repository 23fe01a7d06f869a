import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { CLI, scratch, start } from '../support/cli.js';

/** An environment in which this program is this shell script. */
function withProgram(name: string, script: string) {
  const folder = scratch();
  writeFileSync(path.join(folder, name), `#!/bin/sh\n${script}\n`, { mode: 0o755 });
  return { ...process.env, PATH: `${folder}${path.delimiter}${process.env.PATH}` };
}

export const withUnshare = (script: string) => withProgram('unshare', script);

export const withoutBubblewrap = () =>
  withProgram('bwrap', 'echo "bwrap: setting up uid map: Permission denied" >&2; exit 1');

export const withoutNamespaces = () =>
  withUnshare('echo "unshare: unshare failed: Operation not permitted" >&2; exit 1');

/** A temporary folder of the test's own, to see what a command leaves in it. */
export function ownTemp() {
  const folder = scratch();
  return { env: { ...process.env, TMPDIR: folder }, left: () => readdirSync(folder) };
}

/** Runs a command as a user who is not root and has no capabilities, whoever runs the tests and owns the checkout. */
export const asOrdinaryUser = (command: string[]): [string, string[]] => [
  'unshare',
  ['--map-user=4321', '--map-group=4321', ...command],
];

export function isRunning(pid: number) {
  try {
    return !/^\d+ \(.*\) Z/.test(readFileSync(`/proc/${pid}/stat`, 'utf8'));
  } catch {
    return false;
  }
}

/** A scratch home folder with these files, and an environment that knows no other. */
export function scratchHome(files: Record<string, unknown> = {}) {
  const home = scratch(files);
  return { home, at: (name: string) => path.join(home, name), env: { PATH: process.env.PATH, HOME: home } };
}

export const USERS = {
  'the current user': ([command, ...args]: string[]): [string, string[]] => [command, args],
  'an ordinary user': asOrdinaryUser,
};

/**
 * Has a server under `atalaya run` try each shell command, and says which of them worked. They travel as one encoded
 * word, because a path among its arguments would be granted.
 */
export async function attempt(commands: string[], { flags = [], args = [], as = 'the current user', ...options } = {}) {
  const script = commands.map((command) => `(${command}) >/dev/null 2>&1 && printf Y || printf N`).join('\n');
  const server = ['sh', '-c', 'echo "tried $(echo $0 | base64 -d | sh)" >&2', btoa(script), ...args];
  const line = USERS[as]([process.execPath, CLI, 'run', ...flags, '--', ...server]);
  const { stderr } = await start(...line, { stdio: ['ignore', 'pipe', 'pipe'], ...options }).done;
  const results = /^tried (\w+)/m.exec(stderr)?.[1];
  if (results?.length !== commands.length) throw new Error(`the server did not run: ${stderr}`);
  return { worked: commands.filter((_, index) => results[index] === 'Y'), stderr };
}
