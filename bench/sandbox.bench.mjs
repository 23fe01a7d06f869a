import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { CLI, compare, inMilliseconds, timeNode } from './support/measure.mjs';

const BARE = ['-e', ''];

export default async function* measure() {
  const home = mkdtempSync(path.join(tmpdir(), 'atalaya-bench-'));
  // Variables such as NODE_EXTRA_CA_CERTS slow a bare Node down, which would flatter the ratio.
  const options = { env: { PATH: process.env.PATH, HOME: home } };
  const run = (...flags) =>
    timeNode([CLI, 'run', '--require-sealed', ...flags, '--', process.execPath, ...BARE], options);
  try {
    const result = await compare(21, {
      baseline: () => run('--no-sandbox'),
      subject: () => run(),
      bare: () => timeNode(BARE, options),
    });
    yield {
      name: 'what confinement adds to `run`, in start-ups of a bare Node process',
      value: (result.subject - result.baseline) / result.bare,
      atMost: 0.5,
      detail: `${inMilliseconds(result)}, give or take ${Math.round(result.noise * result.baseline)} ms; bare Node ${Math.round(result.bare)} ms`,
    };
  } finally {
    rmSync(home, { recursive: true, force: true });
  }
}
