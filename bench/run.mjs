// usage: npm run bench -- [name...] [--catalogs FOLDER]
// Each NAME.bench.mjs exports an async generator of { name, value, atMost | atLeast, unit?, noise?, detail? }.
import { readdirSync } from 'node:fs';
import { parseArgs } from 'node:util';

const { values, positionals } = parseArgs({ allowPositionals: true, options: { catalogs: { type: 'string' } } });
const known = readdirSync(new URL('.', import.meta.url)).flatMap((file) => file.match(/^(.+)\.bench\.mjs$/)?.[1] ?? []);
const unknown = positionals.find((name) => !known.includes(name));
if (unknown) {
  console.error(`no benchmark is called ${unknown}; there are: ${known.join(', ')}`);
  process.exit(2);
}

function describe({ value, unit = '×', noise }) {
  const figure = `${value.toFixed(2)}${unit}`;
  if (noise === undefined) return figure;
  const measured = `${figure}, noise ±${Math.round(noise * 100)}%`;
  return unit === '×' && Math.abs(value - 1) <= noise ? `no measurable cost: ${measured}` : measured;
}

for (const suite of positionals.length > 0 ? positionals : known) {
  console.log(suite);
  const { default: measure } = await import(`./${suite}.bench.mjs`);
  for await (const result of measure(values)) {
    const { name, value, atMost, atLeast, detail } = result;
    const met = atMost === undefined ? value >= atLeast : value <= atMost;
    const target = atMost === undefined ? `at least ${atLeast}` : `at most ${atMost}`;
    console.log(
      `  ${met ? 'ok    ' : 'MISSED'} ${name}: ${describe(result)} (${target})${detail ? `; ${detail}` : ''}`,
    );
    if (!met) process.exitCode = 1;
  }
}
