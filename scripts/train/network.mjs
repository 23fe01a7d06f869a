import {
  BLOCK,
  DENSE,
  FLAG_SCALE,
  LAYERS,
  PARAMETERS,
  run,
  STATE,
  tokensOf,
  WIDTH,
} from '../../dist/rules/attacks/prose/network.js';
import { FAMILIES } from '../../dist/rules/attacks/prose/structure.js';
import { shuffled } from './random.mjs';

const BATCH = 32;
const RATE = 0.004;
const DECAY = 0.05;
const DROPOUT = { word: 0.1, axes: 14, flags: 0.15 };
/** An honest window that is already this sure to be honest teaches nothing. */
const NEGLIGIBLE = 0.01;
const FAMILY_WEIGHT = 0.5;
const STEP = WIDTH + STATE;

/** Adds a layer's gradients, and those of its input when `inputErrors` is given. */
function reverse(weights, gradients, { offset, rows, columns }, input, start, errors, at, inputErrors) {
  const stride = columns + 1;
  for (let row = 0; row < rows; row += BLOCK) {
    const first = offset + row * stride;
    const second = first + stride;
    const third = second + stride;
    const fourth = third + stride;
    const a = errors[at + row];
    const b = errors[at + row + 1];
    const c = errors[at + row + 2];
    const d = errors[at + row + 3];
    for (let column = 0; column <= columns; column++) {
      const value = column < columns ? input[start + column] : 1;
      gradients[first + column] += a * value;
      gradients[second + column] += b * value;
      gradients[third + column] += c * value;
      gradients[fourth + column] += d * value;
    }
    if (!inputErrors) continue;
    for (let column = 0; column < columns; column++) {
      inputErrors[column] +=
        a * weights[first + column] +
        b * weights[second + column] +
        c * weights[third + column] +
        d * weights[fourth + column];
    }
  }
}

function reversePass(weights, gradients, { inputs, gates, peaks }, direction, pooledErrors, wordErrors) {
  const length = wordErrors.length / WIDTH;
  const base = direction * 2 * STATE;
  const carried = new Float32Array(STEP);
  const gateErrors = new Float32Array(2 * STATE);
  for (let step = length - 1; step >= 0; step--) {
    for (let unit = 0; unit < STATE; unit++) {
      const fromPeak = peaks[unit] === step ? pooledErrors[base + unit] : 0;
      const error = carried[WIDTH + unit] + fromPeak + pooledErrors[base + STATE + unit] / length;
      const share = gates[step * 2 * STATE + unit];
      const candidate = gates[step * 2 * STATE + STATE + unit];
      gateErrors[unit] = error * (candidate - inputs[step * STEP + WIDTH + unit]) * share * (1 - share);
      gateErrors[STATE + unit] = error * share * (1 - candidate * candidate);
      carried[WIDTH + unit] = error * (1 - share);
    }
    carried.fill(0, 0, WIDTH);
    reverse(weights, gradients, LAYERS.cells[direction], inputs, step * STEP, gateErrors, 0, carried);
    const position = direction === 0 ? step : length - 1 - step;
    for (let unit = 0; unit < WIDTH; unit++) wordErrors[position * WIDTH + unit] += carried[unit];
  }
}

/** Of the logistic loss on being an attack and, for an attack, the cross-entropy on its family. */
function outputErrorsOf(output, { label, family, weight }) {
  const errors = new Float32Array(output.length);
  errors[0] = weight * (1 / (1 + Math.exp(-output[0])) - label);
  if (label === 0) return errors;
  const odds = output.slice(1, 1 + FAMILIES.length).map(Math.exp);
  const total = odds.reduce((sum, value) => sum + value);
  for (const [index, value] of odds.entries())
    errors[1 + index] = FAMILY_WEIGHT * (value / total - Number(index === family));
  return errors;
}

function learn(weights, gradients, tokens, example) {
  const { passes, pooled, hidden, output } = run(weights, tokens);
  const outputErrors = outputErrorsOf(output, example);
  if (example.label === 0 && outputErrors[0] < NEGLIGIBLE) return;
  const hiddenErrors = new Float32Array(hidden.length);
  reverse(weights, gradients, LAYERS.output, hidden, 0, outputErrors, 0, hiddenErrors);
  for (let unit = 0; unit < hidden.length; unit++) if (hidden[unit] === 0) hiddenErrors[unit] = 0;
  const pooledErrors = new Float32Array(pooled.length);
  reverse(weights, gradients, LAYERS.hidden, pooled, 0, hiddenErrors, 0, pooledErrors);
  const wordErrors = new Float32Array(tokens.flags.length * WIDTH);
  for (const [direction, pass] of passes.entries())
    reversePass(weights, gradients, pass, direction, pooledErrors, wordErrors);
  for (const [position, flags] of tokens.flags.entries()) {
    reverse(weights, gradients, LAYERS.word, tokens.dense, position * DENSE, wordErrors, position * WIDTH, undefined);
    for (const flag of flags) {
      const row = LAYERS.flags.offset + flag * (WIDTH + 1);
      for (let unit = 0; unit < WIDTH; unit++)
        gradients[row + unit] += FLAG_SCALE * wordErrors[position * WIDTH + unit];
    }
  }
}

function noisyTokens({ window, job }, random) {
  const { dense, flags } = tokensOf(window, job);
  for (let start = 0; start < dense.length; start += DENSE) {
    if (random() < DROPOUT.word) dense.fill(0, start, start + DENSE);
    else for (let dropped = 0; dropped < DROPOUT.axes; dropped++) dense[start + Math.floor(random() * DENSE)] = 0;
  }
  return { dense, flags: flags.map((ofWord) => (random() < DROPOUT.flags ? [] : ofWord)) };
}

function initialWeights(random) {
  const weights = new Float32Array(PARAMETERS);
  for (const { offset, rows, columns } of Object.values(LAYERS).flat()) {
    for (let index = 0; index < rows * (columns + 1); index++)
      weights[offset + index] = (2 * random() - 1) / Math.sqrt(columns);
  }
  return weights;
}

/** AdamW with a rate that falls to zero. `draw` gives the examples of one epoch. */
export function fitNetwork(draw, epochs, random) {
  const weights = initialWeights(random);
  const [gradients, momentum, variance] = [0, 1, 2].map(() => new Float32Array(PARAMETERS));
  let updates = 0;
  for (let epoch = 0; epoch < epochs; epoch++) {
    const examples = shuffled(draw(), random);
    for (let start = 0; start < examples.length; start += BATCH) {
      for (const example of examples.slice(start, start + BATCH))
        learn(weights, gradients, noisyTokens(example, random), example);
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
