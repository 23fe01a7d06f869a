import { spawn } from 'node:child_process';
import { fileURLToPath } from 'node:url';

export const CLI = fileURLToPath(new URL('../../dist/cli/main.js', import.meta.url));

const quantile = (values, share) => values.toSorted((a, b) => a - b)[Math.floor(values.length * share)];

export const median = (values) => quantile(values, 0.5);

/** What each contestant returned in each round, after a warm-up round. Each takes every place in the order in turn. */
async function samples(rounds, contestants) {
  const results = Object.keys(contestants).map((name) => [name, []]);
  for (let round = 0; round <= rounds; round++) {
    for (let place = 0; place < results.length; place++) {
      const [name, values] = results[(round + place) % results.length];
      const value = await contestants[name]();
      if (round > 0) values.push(value);
    }
  }
  return Object.fromEntries(results);
}

const medians = (results) => Object.fromEntries(Object.entries(results).map(([name, all]) => [name, median(all)]));

/** The median of what each contestant returned. */
export const interleaved = async (rounds, contestants) => medians(await samples(rounds, contestants));

/**
 * The `value` of subject over baseline, with the median of each contestant. `control` does the same work as the
 * baseline, so how far its ratio is from 1, plus that median's 95% margin, is the `noise` of this run.
 */
export async function compare(rounds, { baseline, subject, control = baseline, ...others }) {
  const results = await samples(rounds, { baseline, subject, control, ...others });
  const controlRatios = results.control.map((value, round) => value / results.baseline[round]);
  const margin = (1.58 * (quantile(controlRatios, 0.75) - quantile(controlRatios, 0.25))) / Math.sqrt(rounds);
  const typical = medians(results);
  return { ...typical, value: typical.subject / typical.baseline, noise: Math.abs(median(controlRatios) - 1) + margin };
}

export const inMilliseconds = ({ subject, baseline }) => `${Math.round(subject)} ms against ${Math.round(baseline)} ms`;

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
