import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { scratch } from '../support/cli.js';

/** An environment whose `unshare` is this shell script. */
export function withUnshare(script: string) {
  const folder = scratch();
  writeFileSync(path.join(folder, 'unshare'), `#!/bin/sh\n${script}\n`, { mode: 0o755 });
  return { ...process.env, PATH: `${folder}${path.delimiter}${process.env.PATH}` };
}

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
