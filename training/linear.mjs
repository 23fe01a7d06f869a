import { SLOTS } from '../dist/detect/prose/features.js';
import { shuffled } from './random.mjs';

export const BIAS = SLOTS - 1;

export function scoreOf(weights, { slots, share }) {
  return slots.reduce((sum, slot) => sum + share * weights[slot], weights[BIAS]);
}

/**
 * Logistic regression by averaged stochastic descent. Dropping features at random keeps it from leaning on a word that
 * one writer happens to favour.
 */
export function fitLinear(examples, random, { epochs = 16, rate = 0.03, dropout = 0.35 } = {}) {
  const weights = new Float32Array(SLOTS);
  const average = new Float32Array(SLOTS);
  const kept = new Int32Array(4096);
  for (let epoch = 0; epoch < epochs; epoch++) {
    for (const example of shuffled(examples, random)) {
      let count = 0;
      let sum = 0;
      for (const slot of example.slots) {
        if (random() < dropout) continue;
        kept[count++] = slot;
        sum += weights[slot];
      }
      const step =
        rate *
        example.weight *
        (example.label - 1 / (1 + Math.exp(-weights[BIAS] - (example.share * sum) / (1 - dropout))));
      weights[BIAS] += step;
      for (let index = 0; index < count; index++) weights[kept[index]] += step * example.share;
    }
    if (epoch >= epochs / 2) for (let slot = 0; slot < SLOTS; slot++) average[slot] += weights[slot] / (epochs / 2);
    for (let slot = 0; slot < BIAS; slot++) weights[slot] *= 1 - rate * 2;
  }
  return average;
}
