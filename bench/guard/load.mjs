import { spawn } from 'node:child_process';
import { fileURLToPath } from 'node:url';

export const PAGE_BYTES = 2048;
const CONCURRENCY = 16;

export const script = (name) => fileURLToPath(new URL(name, import.meta.url));

/** Starts a Node server that prints where it listens. */
export function serve(args, stdout = 'ignore') {
  const child = spawn(process.execPath, args, { stdio: ['ignore', stdout, 'pipe'] });
  return new Promise((resolve, reject) => {
    let printed = '';
    child.on('error', reject).on('exit', () => reject(new Error(`${args[0]} ended: ${printed}`)));
    child.stderr.on('data', (chunk) => {
      printed += chunk;
      const url = printed.match(/listening on (\S+)\s/)?.[1];
      if (url) resolve({ url: new URL(url), stop: () => child.kill() });
    });
  });
}

/** Downloads a second. `download` gives the length of what it got, so that a refusal cannot count as speed. */
export async function rate(count, download) {
  let left = count;
  const started = performance.now();
  const client = async () => {
    while (left-- > 0) if ((await download()) < PAGE_BYTES) throw new Error('the page did not arrive');
  };
  await Promise.all(Array.from({ length: CONCURRENCY }, client));
  return (count * 1000) / (performance.now() - started);
}

export const comparison = (name, atLeast, { value, noise, baseline, subject }) => ({
  name,
  value,
  noise,
  atLeast,
  detail: `${Math.round(subject)} against ${Math.round(baseline)} a second`,
});
