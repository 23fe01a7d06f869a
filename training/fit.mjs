import { conceptSlot, SLOTS } from '../dist/detect/prose/features.js';
import { ONE } from '../dist/detect/prose/model.js';
import { corpusExamples, realExamples } from './examples.mjs';
import { BIAS, fitLinear, scoreOf } from './linear.mjs';
import { fitNetwork } from './network.mjs';
import { createRandom, pick } from './random.mjs';

/** The share of real windows that the sieve lets through. It sets the speed of an audit. */
const SIEVE_SHARE = 0.05;
/** Each epoch, the networks see the real windows that the linear model likes least, and as many others. */
const HARD_NEGATIVES = 3000;

function sieveSlots({ window: { reading, from, to, firstMark, endMark } }) {
  return [
    ...reading.words.slice(from, to).flatMap(({ hash, stem }) => [hash & (SLOTS - 1), stem & (SLOTS - 1)]),
    ...reading.concepts.slice(firstMark, endMark).map(conceptSlot),
  ];
}

/** It only has to tell attacks from ordinary descriptions, so it is not shown their honest twins. */
function fitSieve(corpus, real, random) {
  const examples = [...corpus.filter(({ label }) => label), ...real].map((example) => ({
    ...example,
    slots: sieveSlots(example),
    share: 1,
    weight: 1,
  }));
  const weights = fitLinear(examples, random, { epochs: 8, rate: 0.01, dropout: 0.4 });
  const scores = examples.filter(({ label }) => !label).map((example) => scoreOf(weights, example));
  weights[BIAS] -= scores.sort((a, b) => b - a)[Math.floor(scores.length * SIEVE_SHARE)];
  return weights;
}

const quantised = (weights) => Int16Array.from(weights, (weight) => Math.round(weight * ONE));

/** The bytes of model/prose.bin. */
export function fitModel(pairs, catalogs, { seed, networks, epochs }) {
  const random = createRandom(seed);
  const real = realExamples(catalogs);
  const corpus = corpusExamples(pairs, real, random);
  const sieve = fitSieve(corpus, real, random);
  const linear = fitLinear([...corpus, ...real], random);
  const ranked = real.map((example) => [scoreOf(linear, example), example]).sort(([a], [b]) => b - a);
  const hard = ranked.slice(0, HARD_NEGATIVES).map(([, example]) => example);
  const draw = () => [...corpusExamples(pairs, real, random), ...hard, ...hard.map(() => pick(real, random))];
  const parts = [
    quantised(sieve),
    quantised(linear),
    ...Array.from({ length: networks }, () => fitNetwork(draw, epochs, random)),
  ];
  return Buffer.concat(parts.map((part) => Buffer.from(part.buffer, part.byteOffset, part.byteLength)));
}
