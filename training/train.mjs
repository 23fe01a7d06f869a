// Rebuilds model/prose.bin from corpus/train and a folder of honest catalogs. The same input and seed give the same bytes.
// usage: npm run train -- FOLDER [--seed N]
import { writeFileSync } from 'node:fs';
import { parseArgs } from 'node:util';
import { MODEL_FILE } from '../dist/detect/prose/model.js';
import { isKeptOut, readCatalogs, readPairs } from './data.mjs';
import { fitModel } from './fit.mjs';

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { seed: { type: 'string', default: '1' } },
});
if (positionals.length !== 1 || !/^\d+$/.test(values.seed)) {
  console.error('usage: npm run train -- FOLDER [--seed N], where FOLDER holds the saved catalogs of honest servers');
  process.exit(2);
}

const pairs = readPairs();
const catalogs = readCatalogs(positionals[0]).filter(({ file }) => !isKeptOut(file));
if (catalogs.length === 0) {
  console.error(`${positionals[0]} has no .json catalogs to train on`);
  process.exit(2);
}
console.error(`training on ${pairs.length} rows of the corpus and ${catalogs.length} catalogs`);
writeFileSync(MODEL_FILE, fitModel(pairs, catalogs, { seed: Number(values.seed), networks: 3, epochs: 14 }));
