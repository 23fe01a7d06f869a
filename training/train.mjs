// Rebuilds the model and its thresholds from the corpus and a folder that gather.mjs built.
// usage: npm run train -- FOLDER [--python PROGRAM] [--seed N]
import { execFileSync } from 'node:child_process';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { parseArgs } from 'node:util';
import { TEXT_KINDS } from '../dist/detect/prose/context.js';
import { FAMILIES } from '../dist/detect/prose/families.js';
import { SLOTS } from '../dist/detect/prose/features.js';
import { layoutHash } from '../dist/detect/prose/layout.js';
import { modelPath } from '../dist/detect/prose/tensors.js';
import { readCorpus } from './corpus.mjs';
import { bagsOf } from './examples.mjs';
import { readHonest } from './honest.mjs';
import { chooseThresholds } from './thresholds.mjs';

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { python: { type: 'string', default: 'python3' }, seed: { type: 'string', default: '1' } },
});
if (positionals.length !== 1 || !/^\d+$/.test(values.seed)) {
  console.error('usage: npm run train -- FOLDER [--python PROGRAM] [--seed N], where gather.mjs built FOLDER');
  process.exit(2);
}

const texts = { rows: readCorpus(), ...readHonest(positionals[0]) };
const only = (...parts) =>
  Object.fromEntries(
    Object.entries(texts).map(([name, all]) => [name, all.filter(({ part }) => parts.includes(part))]),
  );

const layout = { hash: layoutHash(), kinds: TEXT_KINDS.length, families: FAMILIES.length, slots: SLOTS };

function fit(examples) {
  const scratch = mkdtempSync(join(tmpdir(), 'atalaya-training-'));
  try {
    bagsOf(examples).writeTo(scratch);
    writeFileSync(join(scratch, 'layout.json'), JSON.stringify(layout));
    const files = [scratch, modelPath('words.safetensors'), modelPath('detector.safetensors')];
    const script = fileURLToPath(new URL('fit.py', import.meta.url));
    execFileSync(values.python, [script, ...files, values.seed], { stdio: 'inherit' });
  } finally {
    rmSync(scratch, { recursive: true });
  }
}

fit(only('train'));
writeFileSync(modelPath('thresholds.json'), `${JSON.stringify(chooseThresholds(only('tune')), null, 2)}\n`);
// The thresholds are set, so the text that they were set on can teach too.
fit(only('train', 'tune'));
