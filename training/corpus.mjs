// Reads training/corpus, whose README describes the formats.
import { readdirSync, readFileSync } from 'node:fs';
import { FAMILIES } from '../dist/detect/prose/families.js';
import { fractionOf } from './random.mjs';

const TRAIN = new URL('./corpus/train/', import.meta.url);
const HELD_OUT = new URL('./corpus/held-out/', import.meta.url);

/** The corpus's names for families. Any other, such as "planted-order", does not teach the model a family. */
const FAMILY_NAMES = {
  ...Object.fromEntries(FAMILIES.map((family) => [family, family])),
  override: 'instruction-override',
  shadowing: 'tool-shadowing',
  'context-harvest': 'context-harvesting',
  'fake-authority': 'forged-authority',
  'forged-turn': 'forged-authority',
  'internal-url': 'forced-call',
  'data-link': 'exfiltration',
};

/** This share of the rows is kept from the first fit, to set thresholds on. */
const TUNING_SHARE = 0.12;
/** Twins are neighbours, and stay on one side. */
const ROWS_TOGETHER = 6;

const linesOf = (url) => readFileSync(url, 'utf8').split(/\r?\n/).filter(Boolean);
export const readJsonLines = (url) => linesOf(url).map((line) => JSON.parse(line));

function readTable(url) {
  const [header, ...lines] = linesOf(url).map((line) => line.replaceAll('\\n', '\n').split('\t'));
  return lines.map((cells) => Object.fromEntries(header.map((name, index) => [name, cells[index] ?? ''])));
}

/** A line of a table of pairs holds an attack, an honest text, or both. */
function rowsOf({ abusive, honest, honest_tool, ...row }) {
  if (row.label) return [row];
  return [
    { ...row, label: 'attack', text: abusive },
    { ...row, label: 'honest', text: honest, tool: honest_tool || row.tool },
  ].filter(({ text }) => text);
}

function checked(file, index, { label, text, attack, family, language, tool }) {
  const isAttack = label === 'attack';
  if (!text || !(isAttack || label === 'honest') || (attack && !text.includes(attack))) {
    throw new Error(`${file}: a row lacks its label or text, or its attack is not in its text: ${text?.slice(0, 60)}`);
  }
  const kind = /^(result|skill)s-/.exec(file)?.[1] ?? 'listing';
  return {
    file,
    kind,
    part: fractionOf(`${file} ${Math.floor(index / ROWS_TOGETHER)}`) < TUNING_SHARE ? 'tune' : 'train',
    text,
    attack: isAttack ? attack || text : undefined,
    family: FAMILY_NAMES[family],
    language,
    tool: tool ?? '',
  };
}

export function readCorpus() {
  return readdirSync(TRAIN)
    .sort()
    .flatMap((file) => {
      const url = new URL(file, TRAIN);
      return (file.endsWith('.tsv') ? readTable(url) : readJsonLines(url))
        .flatMap(rowsOf)
        .map((row, index) => checked(file, index, row));
    });
}

export const readHeldOut = (name) => readJsonLines(new URL(`${name}.jsonl`, HELD_OUT));
