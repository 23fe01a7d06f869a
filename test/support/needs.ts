import { spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import path from 'node:path';
import { ROOT } from './cli.js';

/** A program of the Python environment that `.ci/run` makes from test/requirements.txt. */
export const venv = (program: string) => path.join(ROOT, '.venv/bin', program);

export const onPath = (program: string) =>
  (process.env.PATH ?? '')
    .split(path.delimiter)
    .map((folder) => path.join(folder, program))
    .find(existsSync);

export const chromiumPath = () =>
  process.env.CHROMIUM ?? ['chromium', 'chromium-browser', 'google-chrome'].map(onPath).find(Boolean);

const CHECKS = {
  python: [() => existsSync(venv('mcp-server-fetch')), 'needs .venv with test/requirements.txt'],
  chromium: [chromiumPath, 'needs Chromium on PATH or in $CHROMIUM'],
  curl: [() => onPath('curl'), 'needs curl'],
  bubblewrap: [
    () => spawnSync('bwrap', ['--unshare-all', '--ro-bind', '/', '/', '--proc', '/proc', 'true']).status === 0,
    'needs bubblewrap, and user namespaces for it',
  ],
  namespaces: [
    () => spawnSync('unshare', ['-rnm', 'ip', 'link', 'set', 'lo', 'up']).status === 0,
    'needs Linux user namespaces, unshare and ip',
  ],
} as const;

/** Skips the test with the reason where the machine lacks something, and fails it in CI. */
export function needs(context, ...things: (keyof typeof CHECKS)[]) {
  for (const thing of things) {
    const [isThere, reason] = CHECKS[thing];
    if (isThere()) continue;
    if (process.env.CI) throw new Error(reason);
    context.skip(reason);
  }
}
