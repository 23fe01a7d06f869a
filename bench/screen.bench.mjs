// screen() on results that it has not seen, as the gateway calls it: 2 kB pieces of the installed packages' READMEs.
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { screenSync } from '../dist/detect/screen.js';
import { median } from './support/measure.mjs';

const SIZE = 2048;
const WARM_UP = 200;

function* pieces() {
  const folder = new URL('../node_modules/', import.meta.url);
  for (const name of readdirSync(folder)) {
    const file = new URL(`${name}/README.md`, folder);
    const text = existsSync(file) ? readFileSync(file, 'utf8') : '';
    for (let start = 0; start + SIZE <= text.length; start += SIZE) yield text.slice(start, start + SIZE);
  }
}

export default async function* measure() {
  const times = [...pieces()].map((text) => {
    const started = performance.now();
    screenSync(text);
    return performance.now() - started;
  });
  const warm = times.slice(WARM_UP);
  const mean = warm.reduce((sum, time) => sum + time) / warm.length;
  yield {
    name: 'a new 2 kB result, warm',
    value: median(warm),
    unit: ' ms',
    atMost: 1,
    detail: `mean ${mean.toFixed(2)} ms over ${warm.length}; the first call took ${times[0].toFixed(0)} ms`,
  };
}
