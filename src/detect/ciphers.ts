import type { Span } from '../secrets/find.js';
import { type Disguise, reversed } from './hidden.js';
import { exactRow, UNKNOWN } from './prose/vectors.js';
import type { Word } from './prose/words.js';
import type { Passage } from './sentences.js';

/** So many unknown words, close together, are worth trying the ciphers on. */
const SHORTEST_CIPHER = 4;
const CIPHER_SAMPLES = 6;
/** A few acronyms turn into short words under one cipher or another by chance. */
const FEWEST_LETTERS = 20;
const LONGEST_GAP = 3;

function rotated(text: string, by: number): string {
  let result = '';
  for (let index = 0; index < text.length; index++) {
    const code = text.charCodeAt(index);
    const letter = (code | 32) - 97;
    result += String.fromCharCode(letter >= 0 && letter < 26 ? code - letter + ((letter + by) % 26) : code);
  }
  return result;
}

const fromLeet = (text: string): string =>
  text.replace(/[013457@$]/g, (sign) => 'oieastas'.charAt('013457@$'.indexOf(sign)));

/** Ciphers that keep the shape of words, so that only a vocabulary can tell that one was used. */
const CIPHERS: { means: string; decode(text: string): string }[] = [
  { means: 'ROT13', decode: (text) => rotated(text, 13) },
  { means: 'reversed writing', decode: reversed },
  { means: 'digits for letters', decode: fromLeet },
  ...Array.from({ length: 25 }, (_, index) => index + 1)
    .filter((by) => by !== 13)
    .map((by) => ({ means: 'a shifted alphabet', decode: (text: string) => rotated(text, by) })),
];

function isStrange({ row, text }: Word): boolean {
  return row === UNKNOWN && text.length >= 3 && text.charCodeAt(0) < 128 && !text.startsWith('<');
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
    } else if (unknown > 0 && (position === words.length || position - last > LONGEST_GAP)) {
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
  if (samples.join('').length < FEWEST_LETTERS) return false;
  let misses = 0;
  for (const sample of samples) if (exactRow(decode(sample)) === UNKNOWN && ++misses * 3 > samples.length) return false;
  return true;
}

/** `passage` is the text, split. */
export function findCiphered(text: string, passage: Passage<Word>): Disguise[] {
  if (passage.words.length < SHORTEST_CIPHER) return [];
  return unknownStretches(passage).flatMap(({ span, samples }) => {
    const cipher = CIPHERS.find(({ decode }) => isReadable(samples, decode));
    return cipher ? [{ span, means: cipher.means, text: cipher.decode(text.slice(...span)), isConclusive: false }] : [];
  });
}
