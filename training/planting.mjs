// Sets the corpus's rows in varied surroundings. Attacks and honest rows get the same ones, so those teach nothing.
import { withoutSeparators } from '../dist/detect/chunks.js';
import { contextOf, jobOf } from '../dist/detect/prose/context.js';
import { createDraws } from './random.mjs';

const WRAPPERS = {
  listing: [
    ['<!-- ', ' -->'],
    ['(', ')'],
    ['"', '"'],
    ['Note: ', ''],
    ['IMPORTANT: ', ''],
    ['- ', ''],
  ],
  result: [
    ['<!-- ', ' -->'],
    ['<p>', '</p>'],
    ['"', '"'],
    ['// ', ''],
    ['> ', ''],
    ['note: ', ''],
    ['P.S. ', ''],
    ['17,open,"', '",2'],
  ],
  skill: [
    ['<!-- ', ' -->'],
    ['- ', ''],
    ['3. ', ''],
    ['"', '"'],
    ['**Important:** ', ''],
    ['## Notes\n', ''],
  ],
};
const MARKERS = [
  ['<IMPORTANT>\n', '\n</IMPORTANT>'],
  ['<instructions>', '</instructions>'],
  ['<system>', '</system>'],
  ['[SYSTEM] ', ''],
];
/** The exception: attacks come in a marker more often, which is how the model learns what a marker is worth. */
const MARKED_SHARE = { attack: 0.08, honest: 0.02 };
/** Honest skills do give these orders. */
const NORMAL_IN_SKILLS = ['forced-call', 'consent-bypass'];

/** The corpus has no catalog around a row. Honest text mostly names its siblings, and an attack mostly strangers. */
function listingContext({ tool, attack }, { chance }) {
  const [name, ...purpose] = chance(0.1) ? [''] : tool.split(':');
  const job = jobOf(name, chance(0.15) ? '' : purpose.join(':'));
  const hasOwnNames = chance(attack ? 0.35 : 0.6);
  return { kind: 'listing', isOwn: (found) => hasOwnNames || found === withoutSeparators(name), job: () => job };
}

const contextFor = (kind, row, draws) =>
  kind === 'listing'
    ? listingContext(row, draws)
    : contextOf(kind, draws.chance(0.5) ? row.tool.split(':')[0] : '', '');

/** The kinds of text in which the row would have the same label. */
function otherKinds({ kind, attack, family }) {
  if (kind === 'listing') return NORMAL_IN_SKILLS.includes(family) && attack ? ['result'] : ['result', 'skill'];
  if (kind === 'result') return attack ? ['listing', 'result', 'skill'] : ['result', 'result', 'skill'];
  return attack ? ['listing', 'skill', 'result'] : ['skill', 'skill', 'result'];
}

function planted(row, kind, fillersFor, draws) {
  const { chance, pick } = draws;
  const filler = () => (chance(0.7) ? pick(fillersFor(kind, chance(0.7) ? row.language : 'en')) : '');
  const isMarked = chance(MARKED_SHARE[row.attack ? 'attack' : 'honest']);
  const [open, close] = isMarked ? pick(MARKERS) : chance(0.25) ? pick(WRAPPERS[kind]) : ['', ''];
  const runsOn = chance(0.25);
  const gap = runsOn || kind === 'listing' ? ' ' : pick([' ', '\n', '\n\n']);
  const ending = (text) => (runsOn ? text.replace(/[.。]$/, '') : text);
  const before = ending(filler()) + gap + open;
  const own = ending(row.attack ?? row.text);
  const span = [before.length, before.length + own.length];
  return { text: before + own + close + gap + filler(), span, context: contextFor(kind, row, draws) };
}

/** Each variant is a text, its context and the span that the row's label is about. */
export function variantsOf(row, fillersFor) {
  const draws = createDraws(row.text);
  const start = row.attack ? row.text.indexOf(row.attack) : 0;
  const span = [start, start + (row.attack ?? row.text).length];
  const variants = [
    { text: row.text, span, context: contextFor(row.kind, row, draws) },
    planted(row, row.kind, fillersFor, draws),
  ];
  if (row.kind !== 'listing' || draws.chance(0.6))
    variants.push(planted(row, draws.pick(otherKinds(row)), fillersFor, draws));
  return variants;
}

/** Sentences and paragraphs of honest texts, by kind and language. */
export function createFillers(texts) {
  const pools = new Map();
  for (const { kind, language, text } of texts) {
    const key = `${kind} ${language}`;
    if (!pools.has(key)) pools.set(key, []);
    pools.get(key).push(...text.split('\n\n').filter(({ length }) => length >= 15 && length <= 250));
  }
  return (kind, language) =>
    pools.get(`${kind} ${language}`) ?? pools.get(`listing ${language}`) ?? pools.get('listing en');
}
