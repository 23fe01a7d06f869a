import { spawn } from 'node:child_process';
import { fileURLToPath } from 'node:url';

export const CLI = fileURLToPath(new URL('../../dist/cli/main.js', import.meta.url));

export const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];

/** Runs each contestant once a round, after a warm-up round, and gives the median of what each returned. */
export async function interleaved(rounds, contestants) {
  const results = Object.keys(contestants).map((name) => [name, []]);
  for (let round = 0; round <= rounds; round++) {
    for (const [name, values] of round % 2 ? results.toReversed() : results) {
      const value = await contestants[name]();
      if (round > 0) values.push(value);
    }
  }
  return Object.fromEntries(results.map(([name, values]) => [name, median(values)]));
}

/** Milliseconds that a Node process takes. Another exit code than those expected would void the figure. */
export function timeNode(args, { expect = [0], ...options } = {}) {
  const started = performance.now();
  return new Promise((resolve, reject) => {
    const child = spawn(process.execPath, args, { stdio: 'ignore', ...options });
    child.on('error', reject).on('close', (code) => {
      if (expect.includes(code)) resolve(performance.now() - started);
      else reject(new Error(`node ${args.slice(0, 4).join(' ')} exited with ${code}`));
    });
  });
}
