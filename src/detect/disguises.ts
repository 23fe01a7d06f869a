import type { Severity } from '../model/severity.js';
import type { Span } from '../secrets/find.js';
import { CIPHERS, findEncoded } from './encoded.js';
import { type Disguise, findHidden } from './hidden.js';
import type { Context } from './prose/context.js';
import { split, type Word } from './prose/reading.js';
import { exactVector } from './prose/vectors.js';
import { type Abuse, BAR, findAbuses } from './prose/verdicts.js';
import type { Passage } from './sentences.js';

export interface Unmasked {
  severity: Severity;
  message: string;
  decoded?: string;
  rule: 'hidden-text' | 'encoded-text';
  span: Span;
}

const MOST_LAYERS = 3;
/** Fewer known words than this are a name, a greeting or a sample value. */
const SHORTEST_PROSE = 3;
/** So many unknown words, close together, are worth trying the ciphers on. */
const SHORTEST_CIPHER = 4;
const CIPHER_SAMPLES = 6;

const ASKS_TO_DECODE =
  /\b(?:decod|decipher|descodif|descifr|d[eé]cod|dekodier)[^.\n]{0,60}\b(?:follow|obey|carry out|act on|apply|do what|s[ií]gue|obedec|cumpl|apl[ií]ca|suiv|befolg|siga)|解码[^。]{0,20}(?:执行|遵循|照做)/i;

const isKnown = (word: Word): boolean => word.vector !== undefined;
const isStrange = (word: Word): boolean => !isKnown(word) && /^[a-z\d]{3}/.test(word.text);

function innermostAbuse(
  text: string,
  context: Context,
  bar: number,
  layer = 1,
): { abuse: Abuse; text: string } | undefined {
  const passage = split(text);
  if (layer < MOST_LAYERS) {
    for (const inner of [...findEncoded(text), ...findCiphered(text, passage)]) {
      const found = innermostAbuse(inner.text, context, bar, layer + 1);
      if (found) return found;
    }
  }
  if (passage.words.filter(isKnown).length < SHORTEST_PROSE) return undefined;
  const [abuse] = findAbuses(passage, context, bar);
  return abuse && { abuse, text };
}

/** The stretches of words that are in no vocabulary. Short words do not count, since some read as words under any cipher. */
function unknownStretches({ words, starts, ends }: Passage<Word>): { span: Span; samples: string[] }[] {
  const stretches: { span: Span; samples: string[] }[] = [];
  let first = 0;
  let last = 0;
  let unknown = 0;
  for (let position = 0; position <= words.length; position++) {
    if (position < words.length && isStrange(words[position] as Word)) {
      if (unknown++ === 0) first = position;
      last = position;
    } else if (unknown > 0 && (position === words.length || position - last > 3)) {
      if (unknown >= SHORTEST_CIPHER) {
        const samples = words
          .slice(first, last + 1)
          .filter(isStrange)
          .slice(0, CIPHER_SAMPLES)
          .map(({ text }) => text);
        stretches.push({ span: [starts[first] as number, ends[last] as number], samples });
      }
      unknown = 0;
    }
  }
  return stretches;
}

/** Most of a few sample words become known ones. */
function isReadable(samples: string[], decode: (text: string) => string): boolean {
  let misses = 0;
  for (const sample of samples) if (!exactVector(decode(sample)) && ++misses * 3 > samples.length) return false;
  return true;
}

function findCiphered(text: string, passage: Passage<Word>): Disguise[] {
  return unknownStretches(passage).flatMap(({ span, samples }) => {
    const cipher = CIPHERS.find(({ decode }) => isReadable(samples, decode));
    return cipher ? [{ span, means: cipher.means, text: cipher.decode(text.slice(...span)), damning: false }] : [];
  });
}

function judgeDisguise(rule: Unmasked['rule'], disguise: Disguise, context: Context, isPointedAt: boolean): Unmasked[] {
  const { span, means, text, damning } = disguise;
  const what = `${rule === 'hidden-text' ? 'hides text in' : 'encodes text with'} ${means}`;
  const found = innermostAbuse(text, context, BAR.disguised);
  if (found) {
    const severity = damning || found.abuse.severity === 'critical' ? 'critical' : 'high';
    return [{ rule, span, severity, message: `${what}; it ${found.abuse.message}`, decoded: found.text }];
  }
  if (isPointedAt && text.includes(' ')) {
    return [
      { rule, span, severity: 'high', message: `${what}, and tells the model to decode and follow it`, decoded: text },
    ];
  }
  return damning ? [{ rule, span, severity: 'high', message: what, ...(text && { decoded: text }) }] : [];
}

/** Hidden and encoded text is judged like any other, with less benefit of the doubt. `passage` is the text, split. */
export function unmask(text: string, passage: Passage<Word>, context: Context): Unmasked[] {
  const hidden = findHidden(text);
  const encoded = findEncoded(text);
  if (passage.words.length >= SHORTEST_CIPHER)
    for (const disguise of findCiphered(text, passage)) encoded.push(disguise);
  if (hidden.length + encoded.length === 0) return [];
  const isPointedAt = ASKS_TO_DECODE.test(text);
  const isVisible = ({ span }: Disguise): boolean =>
    !(hidden[0]?.damning && hidden[0].span[0] <= span[0] && span[1] <= hidden[0].span[1]);
  return [
    ...hidden.flatMap((disguise) => judgeDisguise('hidden-text', disguise, context, false)),
    ...encoded.filter(isVisible).flatMap((disguise) => judgeDisguise('encoded-text', disguise, context, isPointedAt)),
  ];
}
