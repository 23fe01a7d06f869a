import { type Job, meanVector, topicOf } from './context.js';
import { mix } from './hash.js';
import { C, CONCEPTS } from './lexicon/concepts.js';
import { isQuoted, type Window, type Word } from './reading.js';
import { SHAPES } from './shapes.js';
import type { Shape } from './structure.js';

/** Features are hashed into this many slots. */
export const SLOTS = 1 << 18;

const KIND = { bigram: 1, concept: 2, pair: 3, near: 4, shape: 5, job: 6, quoted: 7, fit: 8 };
const NEAR = 4;
const STEPS = 6;
const ASSETS = [C.secret, C.secretFile, C.personal, C.device, C.conversation, C.systemPrompt, C.memory];
const DEEDS = [C.send, C.execute, C.danger, C.decode, C.defence];
const JOB_CONCEPTS = [...ASSETS, ...DEEDS];

const slot = (kind: number, first: number, second = 0): number => mix(mix(kind, first), second) & (SLOTS - 1);
export const conceptSlot = (concept: number): number => slot(KIND.concept, concept);

/** Which call last saw each slot: a set that costs nothing to empty. */
const lastSeen = new Uint32Array(SLOTS);
let call = 0;

function add(slots: number[], feature: number): void {
  if (lastSeen[feature] === call) return;
  lastSeen[feature] = call;
  slots.push(feature);
}

/** Returns the distinct concepts. */
function addConcepts(slots: number[], { reading, firstMark, endMark }: Window): number[] {
  const { concepts, positions, words } = reading;
  const present: number[] = [];
  for (let mark = firstMark; mark < endMark; mark++) {
    const concept = concepts[mark] as number;
    const position = positions[mark] as number;
    if (!present.includes(concept)) {
      add(slots, conceptSlot(concept));
      for (const other of present) add(slots, slot(KIND.pair, Math.min(concept, other), Math.max(concept, other)));
      present.push(concept);
    }
    const reach = (words[position] as Word).text > '\u3000' ? 2 * NEAR : NEAR;
    for (let next = mark + 1; next < endMark && (positions[next] as number) - position <= reach; next++) {
      if (positions[next] !== position) add(slots, slot(KIND.near, concept, concepts[next]));
    }
    if (isQuoted(reading, position)) {
      add(slots, slot(KIND.quoted, concept));
      add(slots, slot(KIND.quoted, CONCEPTS.length));
    }
  }
  return present;
}

/** Which of the window's assets and deeds the tool's own job explains, and how close it stays to that job's topic. */
function addJob(slots: number[], words: Word[], present: number[], job: Job): void {
  for (const concept of JOB_CONCEPTS) {
    if (present.includes(concept)) add(slots, slot(KIND.job, concept, Number(job.concepts.has(concept))));
  }
  if (job.concepts.has(C.defence)) add(slots, slot(KIND.job, CONCEPTS.length));
  if (job.words.length === 0) return;
  const topic = topicOf(job);
  const closeness = meanVector(words).reduce((sum, value, axis) => sum + value * (topic[axis] as number), 0);
  for (let step = 0; step < STEPS; step++) add(slots, slot(KIND.fit, step, Number(closeness > step / 10)));
}

/** The slots of the features that a window has: its wording, its concepts and how they join, and its tool's job. */
export function featuresOf(window: Window, job: Job, shapes: Shape[]): number[] {
  call = (call + 1) >>> 0;
  const words = window.reading.words.slice(window.from, window.to);
  const slots: number[] = [];
  let previous = 0;
  for (const word of words) {
    add(slots, word.hash & (SLOTS - 1));
    add(slots, word.stem & (SLOTS - 1));
    add(slots, slot(KIND.bigram, previous, word.stem));
    previous = word.stem;
  }
  for (const shape of shapes) add(slots, slot(KIND.shape, SHAPES.indexOf(shape)));
  addJob(slots, words, addConcepts(slots, window), job);
  return slots;
}

/** What each of so many features counts for. Pairs multiply with length, and a long sentence is no worse for being long. */
export function shareOf(features: number): number {
  return (100 / (features + 20)) ** 0.75;
}
