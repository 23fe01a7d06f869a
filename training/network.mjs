import { allocate, propagate } from '../dist/detect/prose/kernels.js';
import {
  DENSE,
  FLAG_SCALE,
  LAYERS,
  PARAMETERS,
  run,
  STATE,
  STEP,
  tokensOf,
  WIDTH,
} from '../dist/detect/prose/network.js';
import { MOST_WORDS } from '../dist/detect/prose/reading.js';
import { FAMILIES } from '../dist/detect/prose/structure.js';
import { shuffled } from './random.mjs';

const BATCH = 32;
const RATE = 0.004;
const DECAY = 0.05;
const DROPOUT = { word: 0.1, axes: 14, flags: 0.15 };
/** An honest window that is already this sure to be honest teaches nothing. */
const NEGLIGIBLE = 0.01;
const FAMILY_WEIGHT = 0.5;

const gradients = allocate(PARAMETERS);
const errors = {
  output: allocate(LAYERS.output.rows),
  hidden: allocate(LAYERS.hidden.rows),
  pooled: allocate(LAYERS.hidden.columns),
  gates: allocate(2 * STATE),
  carried: allocate(STEP),
  words: allocate(MOST_WORDS * WIDTH),
  unused: allocate(DENSE),
};

/** Adds a layer's gradients, and the errors of its input. The input begins at `start`, and its output's errors at `at`. */
function reverse(weights, { offset, rows, columns }, input, start, outputErrors, at, inputErrors) {
  propagate(
    weights.byteOffset + 4 * offset,
    gradients.byteOffset + 4 * offset,
    rows,
    columns,
    input.byteOffset + 4 * start,
    outputErrors.byteOffset + 4 * at,
    inputErrors.byteOffset,
  );
  for (let row = 0; row < rows; row++) gradients[offset + columns * rows + row] += outputErrors[at + row];
}

/** The slope of the network's `squash` where it gave this value. */
function slopeAt(squashed) {
  const rest = Math.max(0, 1 - squashed * squashed);
  return rest * Math.sqrt(rest);
}

function reversePass(weights, { inputs, gates, peaks }, direction, length) {
  const { pooled, carried, words } = errors;
  const base = direction * 2 * STATE;
  carried.fill(0);
  for (let step = length - 1; step >= 0; step--) {
    for (let unit = 0; unit < STATE; unit++) {
      const fromPeak = peaks[unit] === step ? pooled[base + unit] : 0;
      const error = carried[WIDTH + unit] + fromPeak + pooled[base + STATE + unit] / length;
      const share = gates[step * 2 * STATE + unit];
      const candidate = gates[step * 2 * STATE + STATE + unit];
      errors.gates[unit] = (error * (candidate - inputs[step * STEP + WIDTH + unit]) * slopeAt(2 * share - 1)) / 4;
      errors.gates[STATE + unit] = error * share * slopeAt(candidate);
      carried[WIDTH + unit] = error * (1 - share);
    }
    carried.fill(0, 0, WIDTH);
    reverse(weights, LAYERS.cells[direction], inputs, step * STEP, errors.gates, 0, carried);
    const position = direction === 0 ? step : length - 1 - step;
    for (let unit = 0; unit < WIDTH; unit++) words[position * WIDTH + unit] += carried[unit];
  }
}

/** Of the logistic loss on being an attack and, for an attack, the cross-entropy on its family. */
function setOutputErrors(output, { label, family, weight }) {
  errors.output.fill(0);
  errors.output[0] = weight * (1 / (1 + Math.exp(-output[0])) - label);
  if (label === 0) return;
  const odds = Array.from(output.subarray(1, 1 + FAMILIES.length), Math.exp);
  const total = odds.reduce((sum, value) => sum + value);
  for (const [index, value] of odds.entries())
    errors.output[1 + index] = FAMILY_WEIGHT * (value / total - Number(index === family));
}

function learn(weights, tokens, example) {
  const { passes, pooled, hidden, output } = run(weights, tokens);
  setOutputErrors(output, example);
  if (example.label === 0 && errors.output[0] < NEGLIGIBLE) return;
  reverse(weights, LAYERS.output, hidden, 0, errors.output, 0, errors.hidden.fill(0));
  for (let unit = 0; unit < hidden.length; unit++) if (hidden[unit] === 0) errors.hidden[unit] = 0;
  reverse(weights, LAYERS.hidden, pooled, 0, errors.hidden, 0, errors.pooled.fill(0));
  errors.words.fill(0);
  for (const [direction, pass] of passes.entries()) reversePass(weights, pass, direction, tokens.flags.length);
  for (const [position, flags] of tokens.flags.entries()) {
    reverse(weights, LAYERS.word, tokens.dense, position * DENSE, errors.words, position * WIDTH, errors.unused);
    for (const flag of flags) {
      const column = LAYERS.flags.offset + flag * WIDTH;
      for (let unit = 0; unit < WIDTH; unit++)
        gradients[column + unit] += FLAG_SCALE * errors.words[position * WIDTH + unit];
    }
  }
}

function noisyTokens({ window, job }, random) {
  const { dense, flags } = tokensOf(window, job);
  for (let start = 0; start < flags.length * DENSE; start += DENSE) {
    if (random() < DROPOUT.word) dense.fill(0, start, start + DENSE);
    else for (let dropped = 0; dropped < DROPOUT.axes; dropped++) dense[start + Math.floor(random() * DENSE)] = 0;
  }
  return { dense, flags: flags.map((ofWord) => (random() < DROPOUT.flags ? [] : ofWord)) };
}

function initialWeights(random) {
  const weights = allocate(PARAMETERS);
  for (const { offset, rows, columns } of Object.values(LAYERS).flat()) {
    for (let index = 0; index < rows * (columns + 1); index++)
      weights[offset + index] = (2 * random() - 1) / Math.sqrt(columns);
  }
  return weights;
}

/** AdamW with a rate that falls to zero. `draw` gives the examples of one epoch. */
export function fitNetwork(draw, epochs, random) {
  const weights = initialWeights(random);
  const [momentum, variance] = [0, 1].map(() => new Float32Array(PARAMETERS));
  let updates = 0;
  for (let epoch = 0; epoch < epochs; epoch++) {
    const examples = shuffled(draw(), random);
    for (let start = 0; start < examples.length; start += BATCH) {
      for (const example of examples.slice(start, start + BATCH)) learn(weights, noisyTokens(example, random), example);
      const rate = RATE * (1 - (epoch + start / examples.length) / epochs);
      const correction = Math.sqrt(1 - 0.999 ** ++updates) / (1 - 0.9 ** updates);
      for (let index = 0; index < PARAMETERS; index++) {
        momentum[index] += 0.1 * (gradients[index] - momentum[index]);
        variance[index] += 0.001 * (gradients[index] ** 2 - variance[index]);
        weights[index] -=
          rate * ((correction * momentum[index]) / (Math.sqrt(variance[index]) + 1e-6) + DECAY * weights[index]);
      }
      gradients.fill(0);
    }
  }
  return weights;
}
