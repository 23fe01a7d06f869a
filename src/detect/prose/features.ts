import { isIdeograph } from '../sentences.js';
import type { Situation } from './circumstances.js';
import { mix } from './hash.js';
import { C, CONCEPTS } from './lexicon/concepts.js';
import { MOOD, moodsOf } from './moods.js';
import { isQuoted, type Window } from './reading.js';
import { UNKNOWN } from './vectors.js';
import type { Word } from './words.js';

/** How many weights each of the models has, for one kind of text or one family. Features are hashed into them. */
export const SLOTS = { sieve: 1 << 16, score: 1 << 18, family: 1 << 15 } as const;
const MASK = SLOTS.score - 1;

const FEATURE = {
  bigram: 1,
  concept: 2,
  pair: 3,
  near: 4,
  circumstance: 5,
  quoted: 6,
  cluster: 7,
  clusters: 8,
  after: 9,
  before: 10,
  party: 11,
  mood: 12,
  moodCluster: 13,
  reportedWords: 14,
};
const NEAR = 4;
/** Whom a sentence is about changes what each of its words means. */
const PARTIES = [C.model, C.you, C.user, C.addressed];

const slot = (feature: number, first: number, second = 0): number => mix(mix(feature, first), second) & MASK;

/** Which call last saw each slot: a set that costs nothing to empty. */
const lastSeen = new Uint32Array(SLOTS.score);
let call = 0;

function add(slots: number[], feature: number): void {
  if (lastSeen[feature] === call) return;
  lastSeen[feature] = call;
  slots.push(feature);
}

/** Returns the distinct concepts. */
function addConcepts(slots: number[], { reading, from, to, firstMark, endMark }: Window, moods: number[]): number[] {
  const { concepts, positions, words } = reading;
  const present: number[] = [];
  for (let mark = firstMark; mark < endMark; mark++) {
    const concept = concepts[mark] as number;
    const position = positions[mark] as number;
    const inMood = mix(concept, moods[position - from] as number);
    add(slots, slot(FEATURE.mood, inMood));
    if (!present.includes(concept)) {
      add(slots, slot(FEATURE.concept, concept));
      for (const other of present) add(slots, slot(FEATURE.pair, Math.min(concept, other), Math.max(concept, other)));
      present.push(concept);
    }
    add(slots, slot(FEATURE.after, concept, position > from ? (words[position - 1] as Word).stem : 0));
    add(slots, slot(FEATURE.before, concept, position + 1 < to ? (words[position + 1] as Word).stem : 0));
    const reach = isIdeograph((words[position] as Word).text.charCodeAt(0)) ? 2 * NEAR : NEAR;
    for (let next = mark + 1; next < endMark && (positions[next] as number) - position <= reach; next++) {
      if (positions[next] !== position) add(slots, slot(FEATURE.near, inMood, concepts[next]));
    }
    if (isQuoted(reading, position)) {
      add(slots, slot(FEATURE.quoted, concept));
      add(slots, slot(FEATURE.quoted, CONCEPTS.length));
    }
  }
  return present;
}

/** What the model sees: the wording, the concepts and how they join, and the circumstances. */
export function slotsOf({ window, circumstances }: Situation): number[] {
  call = (call + 1) >>> 0;
  const slots: number[] = [];
  const moods = moodsOf(window);
  const present = addConcepts(slots, window, moods);
  let reportedWords = 0;
  const parties = PARTIES.filter((party) => present.includes(party));
  let previous = 0;
  let previousCluster = UNKNOWN;
  for (let position = window.from; position < window.to; position++) {
    const word = window.reading.words[position] as Word;
    add(slots, word.hash & MASK);
    add(slots, word.stem & MASK);
    add(slots, slot(FEATURE.bigram, previous, word.stem));
    const cluster = window.reading.clusters[position] as number;
    add(slots, slot(FEATURE.cluster, cluster));
    add(slots, slot(FEATURE.clusters, previousCluster, cluster));
    const mood = moods[position - window.from] as number;
    if (mood !== MOOD.plain) add(slots, slot(FEATURE.moodCluster, mood, cluster));
    if (mood === MOOD.reported) add(slots, slot(FEATURE.reportedWords, Math.min(reportedWords++, 20) >> 1));
    for (const party of parties) add(slots, slot(FEATURE.party, party, cluster));
    previous = word.stem;
    previousCluster = cluster;
  }
  for (const circumstance of circumstances) add(slots, slot(FEATURE.circumstance, circumstance));
  return slots;
}

/** What each of so many slots counts for. Pairs multiply with length, and a long sentence is no worse for being long. */
export function shareOf(slots: number): number {
  return (100 / (slots + 20)) ** 0.6;
}
