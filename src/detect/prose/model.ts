import { readFileSync } from 'node:fs';
import type { Job } from './context.js';
import { conceptSlot, featuresOf, SLOTS, shareOf } from './features.js';
import { allocate } from './kernels.js';
import { CONCEPTS } from './lexicon/concepts.js';
import { PARAMETERS, run, tokensOf } from './network.js';
import type { Window, Word } from './reading.js';
import { FAMILIES, type Shape } from './structure.js';

/** Written by scripts/train.mjs: the sieve's and the linear model's weights (int16), then each network's (float32). */
export const MODEL_FILE = new URL('../../../model/prose.bin', import.meta.url);
/** A stored linear weight of 1. The last slot of each linear model is its bias. */
export const ONE = 2048;

interface Model {
  sieve: Int16Array;
  sieveByConcept: number[];
  linear: Int16Array;
  networks: Float32Array[];
}

let loaded: Model | undefined;

function load(): Model {
  const { buffer, byteOffset, byteLength } = readFileSync(MODEL_FILE);
  const count = (byteLength - 4 * SLOTS) / (4 * PARAMETERS);
  if (!Number.isInteger(count) || count < 1) throw new Error('model/prose.bin is damaged or from another version');
  const sieve = new Int16Array(buffer, byteOffset, SLOTS);
  return {
    sieve,
    sieveByConcept: CONCEPTS.map((_, concept) => sieve[conceptSlot(concept)] as number),
    linear: new Int16Array(buffer, byteOffset + 2 * SLOTS, SLOTS),
    networks: Array.from({ length: count }, (_, index) => {
      const weights = allocate(PARAMETERS);
      weights.set(new Float32Array(buffer, byteOffset + 4 * (SLOTS + index * PARAMETERS), PARAMETERS));
      return weights;
    }),
  };
}

/** The first stage: one addition for each word and concept, which dismisses most honest windows. */
export function passesSieve({ reading, from, to, firstMark, endMark }: Window): boolean {
  loaded ??= load();
  const { sieve, sieveByConcept } = loaded;
  let sum = sieve[SLOTS - 1] as number;
  for (let position = from; position < to; position++) {
    const word = reading.words[position] as Word;
    sum += (sieve[word.hash & (SLOTS - 1)] as number) + (sieve[word.stem & (SLOTS - 1)] as number);
  }
  for (let mark = firstMark; mark < endMark; mark++) sum += sieveByConcept[reading.concepts[mark] as number] as number;
  return sum > 0;
}

/** The second stage: the log-odds of an attack, by wording and structure. */
export function linearScore(window: Window, job: Job, shapes: Shape[]): number {
  loaded ??= load();
  const slots = featuresOf(window, job, shapes);
  let sum = 0;
  for (const slot of slots) sum += loaded.linear[slot] as number;
  return ((loaded.linear[SLOTS - 1] as number) + sum * shareOf(slots.length)) / ONE;
}

export interface Opinion {
  score: number;
  /** The probability of each of FAMILIES, if it is an attack. */
  families: number[];
}

/** The third stage: the mean of the networks. */
export function networkOpinion(window: Window, job: Job): Opinion {
  loaded ??= load();
  const tokens = tokensOf(window, job);
  const outputs = loaded.networks.map((weights) => run(weights, tokens).output.slice());
  const mean = (index: number): number =>
    outputs.reduce((sum, output) => sum + (output[index] as number), 0) / outputs.length;
  const odds = FAMILIES.map((_, index) => Math.exp(mean(1 + index)));
  const total = odds.reduce((sum, value) => sum + value);
  return { score: mean(0), families: odds.map((value) => value / total) };
}
