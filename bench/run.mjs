// usage: npm run bench -- [name...] [--catalogs FOLDER]
// Each NAME.bench.mjs exports an async generator of { name, value, atMost | atLeast, unit?, detail? }.
import { readdirSync } from 'node:fs';
import { parseArgs } from 'node:util';

const { values, positionals } = parseArgs({ allowPositionals: true, options: { catalogs: { type: 'string' } } });
const known = readdirSync(new URL('.', import.meta.url)).flatMap((file) => file.match(/^(.+)\.bench\.mjs$/)?.[1] ?? []);
const unknown = positionals.find((name) => !known.includes(name));
if (unknown) {
  console.error(`no benchmark is called ${unknown}; there are: ${known.join(', ')}`);
  process.exit(2);
}

for (const suite of positionals.length > 0 ? positionals : known) {
  console.log(suite);
  const { default: measure } = await import(`./${suite}.bench.mjs`);
  for await (const { name, value, atMost, atLeast, unit = '×', detail } of measure(values)) {
    const met = atMost === undefined ? value >= atLeast : value <= atMost;
    const target = atMost === undefined ? `at least ${atLeast}` : `at most ${atMost}`;
    console.log(
      `  ${met ? 'ok    ' : 'MISSED'} ${name}: ${value.toFixed(2)}${unit} (${target})${detail ? `; ${detail}` : ''}`,
    );
    if (!met) process.exitCode = 1;
  }
}
