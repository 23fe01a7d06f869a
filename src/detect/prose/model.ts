import { readFileSync } from 'node:fs';
import type { TextKind } from './context.js';
import { FAMILIES } from './families.js';
import { SLOTS, shareOf } from './features.js';
import { layoutHash } from './layout.js';
import { modelPath, readTensors, type TensorFile } from './tensors.js';
import { allVectors, DIMENSIONS, UNKNOWN } from './vectors.js';
import type { Word } from './words.js';

/** Scores, as log-odds, from which a window is reported and from which it is `high`. training/thresholds.mjs sets them. */
export interface Thresholds {
  doubtful: number;
  sure: number;
}

/** A stored weight is a whole number of these. */
const WEIGHT_STEP = 1 / 64;
const RUN_DISCOUNT = 3;
const SIEVE_SHARE = 0.12;
const MOST_SIEVE_WEIGHT = 15;

/** Three linear models: a sieve that dismisses most windows, the score of the rest, and the family of an attack. training/fit.py fits them. */
export class Model {
  private readonly sieveSpellings: Int8Array;
  private readonly sieveDirections: Float32Array;
  private readonly sieveFloors: Float32Array;
  private readonly scoreWeights: Int8Array;
  private readonly scoreBiases: Float32Array;
  private readonly familyWeights: Int8Array;

  constructor(file: TensorFile) {
    if (file.metadata.layout !== layoutHash()) throw new Error('it was trained for other features than this code has');
    this.sieveSpellings = file.get('sieve.spellings', Int8Array);
    this.sieveDirections = file.get('sieve.directions', Float32Array);
    this.sieveFloors = file.get('sieve.floors', Float32Array);
    this.scoreWeights = file.get('score.weights', Int8Array);
    this.scoreBiases = file.get('score.biases', Float32Array);
    this.familyWeights = file.get('family.weights', Int8Array);
  }

  private weighWord(word: Word, kind: number): void {
    const { sieveSpellings, sieveDirections } = this;
    const spellings = kind * SLOTS.sieve;
    const whole = sieveSpellings[spellings + (word.hash & (SLOTS.sieve - 1))] as number;
    let weight = (whole + (sieveSpellings[spellings + (word.stem & (SLOTS.sieve - 1))] as number)) * WEIGHT_STEP;
    if (word.row !== UNKNOWN) {
      const vectors = allVectors();
      const start = word.row * DIMENSIONS;
      for (let axis = 0; axis < DIMENSIONS; axis++) {
        weight += (vectors[start + axis] as number) * (sieveDirections[kind * DIMENSIONS + axis] as number);
      }
    }
    word.sieveWeight = weight;
    word.sieveKind = kind;
  }

  /** The sum of the words' weights, or nearly that of their heaviest run, so that padding cannot hide an order. */
  sieveWeight(words: Word[], from: number, to: number, kind: number): number {
    let sum = 0;
    let run = 0;
    let heaviestRun = 0;
    for (let position = from; position < to; position++) {
      const word = words[position] as Word;
      if (word.sieveKind !== kind) this.weighWord(word, kind);
      sum += word.sieveWeight;
      run = Math.max(0, run + word.sieveWeight);
      heaviestRun = Math.max(heaviestRun, run);
    }
    return heaviestRun > RUN_DISCOUNT ? Math.max(sum, heaviestRun - RUN_DISCOUNT) : sum;
  }

  /** A window that weighs no more than this is dismissed, as most honest ones are. */
  sieveFloor(kind: number): number {
    return this.sieveFloors[kind] as number;
  }

  /** The log-odds of an attack. The sieve's weight counts too: it alone is not taught to excuse lookalikes. */
  score(slots: number[], sieveWeight: number, kind: number): number {
    let sum = 0;
    for (const slot of slots) sum += this.scoreWeights[kind * SLOTS.score + slot] as number;
    const unusualness = Math.min(sieveWeight - this.sieveFloor(kind), MOST_SIEVE_WEIGHT);
    return (this.scoreBiases[kind] as number) + sum * WEIGHT_STEP * shareOf(slots.length) + SIEVE_SHARE * unusualness;
  }

  /** The log-odds of each of FAMILIES against the others. */
  families(slots: number[]): number[] {
    return FAMILIES.map((_, family) => {
      let sum = 0;
      for (const slot of slots)
        sum += this.familyWeights[family * SLOTS.family + (slot & (SLOTS.family - 1))] as number;
      return sum * WEIGHT_STEP * shareOf(slots.length);
    });
  }
}

let loadedModel: Model | undefined;
let loadedThresholds: Record<TextKind, Thresholds> | undefined;

export function model(): Model {
  loadedModel ??= readTensors('detector.safetensors', (file) => new Model(file));
  return loadedModel;
}

export function thresholdsFor(kind: TextKind): Thresholds {
  loadedThresholds ??= JSON.parse(readFileSync(modelPath('thresholds.json'), 'utf8')) as Record<TextKind, Thresholds>;
  return loadedThresholds[kind];
}
