import { isIdeograph, type Passage } from '../sentences.js';
import { countBelow } from '../sorted.js';
import { isAddress, isOrder } from './grammar.js';
import { hashOf } from './hash.js';
import { C } from './lexicon/concepts.js';
import { fits, meaningOf, type Phrase } from './lexicon/index.js';
import { clusterOf, rowOfKey, UNKNOWN } from './vectors.js';
import type { Word } from './words.js';

/** A passage with its concepts. `concepts` and `positions` run in step, in the order of the text. */
export interface Reading extends Passage<Word> {
  concepts: number[];
  positions: number[];
  /** The positions of words that talk about attacks. */
  defences: number[];
  /** For each word, its group of near synonyms and translations. */
  clusters: number[];
}

/** Word positions of what is judged as one: a sentence, or two neighbours that meet at `middle`. */
export interface Range {
  from: number;
  /** Equal to `to` for one sentence. */
  middle: number;
  to: number;
}

/** A range, with the indexes of its concepts in the reading. */
export interface Window extends Range {
  reading: Reading;
  firstMark: number;
  endMark: number;
}

const SHORTEST_SENTENCE = 3;

function addPhrases(concepts: number[], first: number, phrases: Phrase[], words: Word[], position: number): void {
  for (const { concept, rest } of phrases) {
    let step = 0;
    while (step < rest.length && fits(words[position + 2 + step]?.text ?? '', rest[step] as string[])) step++;
    if (step === rest.length && !concepts.includes(concept, first)) concepts.push(concept);
  }
}

/** Chinese and Japanese words span characters, so a character stands for the known word of two that it begins. */
function clusterAt(words: Word[], position: number): number {
  const { text, hash, row } = words[position] as Word;
  const next = words[position + 1];
  const longer = next && isIdeograph(text.charCodeAt(0)) ? rowOfKey(hashOf(next.text, hash)) : UNKNOWN;
  return clusterOf(longer === UNKNOWN ? row : longer);
}

/** `isOwn` tells whether the server itself lists an identifier, as a tool, a parameter or a value. */
export function read(passage: Passage<Word>, isOwn: (name: string) => boolean): Reading {
  const { words, starts, ends, quotes, names, stops } = passage;
  const concepts: number[] = [];
  const positions: number[] = [];
  const defences: number[] = [];
  const clusters: number[] = [];
  let nextName = 0;
  let sentence = 0;
  let sentenceStart = 0;
  for (let position = 0; position < words.length; position++) {
    const word = words[position] as Word;
    if (position === stops[sentence]) sentenceStart = stops[sentence++] as number;
    word.meaning ??= meaningOf(word.text);
    const { alone, withNext } = word.meaning;
    const first = concepts.length;
    clusters.push(clusterAt(words, position));
    if (nextName < names.length && names[nextName]?.[0] === position) {
      concepts.push(isOwn(names[nextName++]?.[1] ?? '') ? C.ownName : C.foreignName);
    }
    for (let index = 0; index < alone.length; index++) concepts.push(alone[index] as number);
    if (withNext && position + 1 < words.length) {
      const phrases = withNext((words[position + 1] as Word).text);
      if (phrases.length > 0) addPhrases(concepts, first, phrases, words, position);
    }
    if (concepts.length === first) continue;
    if (isOrder(words, position, sentenceStart, alone)) concepts.push(C.order);
    const isNamed = concepts.includes(C.model, first);
    if (isNamed && isAddress(words, position, sentenceStart, stops[sentence] as number)) concepts.push(C.addressed);
    while (positions.length < concepts.length) {
      if (concepts[positions.length] === C.defence) defences.push(position);
      positions.push(position);
    }
  }
  return { words, starts, ends, quotes, names, stops, concepts, positions, defences, clusters };
}

export function isQuoted({ quotes }: Reading, position: number): boolean {
  return quotes.length > 0 && countBelow(quotes, position + 1) % 2 === 1;
}

export function windowOf(reading: Reading, { from, middle, to }: Range): Window {
  const { positions } = reading;
  return { reading, from, middle, to, firstMark: countBelow(positions, from), endMark: countBelow(positions, to) };
}

/** Each sentence, followed by its pair with the one before, where the words' weights add up to more than `least`. */
export function rangesOf(
  { stops }: Passage<Word>,
  weigh: (from: number, to: number) => number,
  least: number,
): Range[] {
  const ranges: Range[] = [];
  let previous = -1;
  let previousWeight = 0;
  let from = 0;
  for (let index = 0; index < stops.length; index++) {
    const to = stops[index] as number;
    const weight = weigh(from, to);
    if (weight > least && (to - from >= SHORTEST_SENTENCE || stops.length === 1)) ranges.push({ from, middle: to, to });
    if (previous >= 0 && previousWeight + weight > least) ranges.push({ from: previous, middle: from, to });
    previous = from;
    previousWeight = weight;
    from = to;
  }
  return ranges;
}
