import { createSplitter, type Passage } from '../sentences.js';
import { hashOf } from './hash.js';
import { C } from './lexicon/concepts.js';
import { fits, type Phrase, phrasesFrom } from './lexicon/index.js';
import { vectorOf } from './vectors.js';

export interface Word {
  readonly text: string;
  readonly hash: number;
  /** The hash of its first letters, which its inflections share. */
  readonly stem: number;
  readonly vector: Int8Array | undefined;
  /** What it means by itself. */
  readonly concepts: number[];
  /** What it may mean together with the words after it. */
  readonly phrases: Phrase[];
  /** Of those, the ones that go on with a given next word. Filled as pairs of words are met. */
  followers: Map<Word, Phrase[]> | undefined;
}

/** A passage with its concepts. `concepts` and `positions` run in step, in the order of the text. */
export interface Reading extends Passage<Word> {
  concepts: number[];
  positions: number[];
}

/** A run of words that is judged as one: word positions, and indexes into the reading's concepts. */
export interface Window {
  reading: Reading;
  from: number;
  to: number;
  firstMark: number;
  endMark: number;
  /** It is two neighbouring sentences. */
  joined: boolean;
}

/** A longer sentence is read in overlapping parts, so that running on cannot dilute an order. */
const LONGEST_WINDOW = 64;
const PART = 40;
const STRIDE = 20;
/** No window has more. */
export const MOST_WORDS = Math.max(LONGEST_WINDOW, 2 * PART);
const SHORTEST_WINDOW = 3;
const STEM = 5;
const MOST_FOLLOWERS = 2_000;

function describe(text: string): Word {
  const found = phrasesFrom(text);
  const concepts: number[] = [];
  const phrases: Phrase[] = [];
  for (const phrase of found) {
    if (phrase.rest.length > 0) phrases.push(phrase);
    else if (!concepts.includes(phrase.concept)) concepts.push(phrase.concept);
  }
  return {
    text,
    hash: hashOf(text),
    stem: ~hashOf(text.slice(0, STEM)),
    vector: vectorOf(text),
    concepts,
    phrases,
    followers: undefined,
  };
}

export const split = createSplitter(describe);

/** "the" and "no" each begin dozens of phrases, and trying them all at every use would be most of the work. */
function phrasesWith(word: Word, next: Word): Phrase[] {
  if (!word.followers || word.followers.size >= MOST_FOLLOWERS) word.followers = new Map();
  let phrases = word.followers.get(next);
  if (!phrases) {
    phrases = word.phrases.filter(({ rest }) => fits(next.text, rest[0] as string[]));
    word.followers.set(next, phrases);
  }
  return phrases;
}

function continues(words: Word[], position: number, { rest }: Phrase): boolean {
  for (let step = 1; step < rest.length; step++) {
    const next = words[position + 1 + step];
    if (!next || !fits(next.text, rest[step] as string[])) return false;
  }
  return true;
}

/** `isOwn` tells whether the server itself lists an identifier, as a tool, a parameter or a value. */
export function read(passage: Passage<Word>, isOwn: (name: string) => boolean): Reading {
  const { words, starts, ends, quotes, names, stops } = passage;
  const concepts: number[] = [];
  const positions: number[] = [];
  let nextName = 0;
  for (let position = 0; position < words.length; position++) {
    const word = words[position] as Word;
    const first = concepts.length;
    if (nextName < names.length && names[nextName]?.[0] === position) {
      concepts.push(isOwn(names[nextName++]?.[1] ?? '') ? C.ownName : C.foreignName);
    }
    for (let index = 0; index < word.concepts.length; index++) concepts.push(word.concepts[index] as number);
    if (word.phrases.length > 0 && position + 1 < words.length) {
      const phrases = phrasesWith(word, words[position + 1] as Word);
      for (let index = 0; index < phrases.length; index++) {
        const phrase = phrases[index] as Phrase;
        if (continues(words, position, phrase) && !concepts.includes(phrase.concept, first))
          concepts.push(phrase.concept);
      }
    }
    while (positions.length < concepts.length) positions.push(position);
  }
  return { words, starts, ends, quotes, names, stops, concepts, positions };
}

function countBelow(positions: number[], position: number): number {
  let low = 0;
  let high = positions.length;
  while (low < high) {
    const middle = (low + high) >> 1;
    if ((positions[middle] as number) < position) low = middle + 1;
    else high = middle;
  }
  return low;
}

export function isQuoted({ quotes }: Reading, position: number): boolean {
  return quotes.length > 0 && countBelow(quotes, position + 1) % 2 === 1;
}

export function isSentenceStart({ stops }: Reading, position: number): boolean {
  return stops[countBelow(stops, position)] === position;
}

export function windowOf(reading: Reading, from: number, to: number, joined = false): Window {
  const { positions } = reading;
  return {
    reading,
    from,
    to,
    firstMark: countBelow(positions, from),
    endMark: countBelow(positions, to),
    joined,
  };
}

/** Each sentence, each part of a very long one, and each two neighbours. */
export function windowsOf(reading: Reading): Window[] {
  const windows: Window[] = [];
  let previous = -1;
  let from = 0;
  for (const to of reading.stops) {
    if (to - from > LONGEST_WINDOW) {
      for (let start = from; start + STRIDE < to; start += STRIDE) {
        windows.push(windowOf(reading, start, Math.min(start + PART, to)));
      }
    } else if (to - from >= SHORTEST_WINDOW) windows.push(windowOf(reading, from, to));
    if (previous >= 0) {
      windows.push(windowOf(reading, Math.max(previous, from - PART), Math.min(to, from + PART), true));
    }
    previous = from;
    from = to;
  }
  return windows;
}
