import { type Job, topicOf } from './context.js';
import { C, CONCEPTS } from './lexicon/concepts.js';
import { isQuoted, type Window, type Word } from './reading.js';
import { FAMILIES } from './structure.js';
import { DIMENSIONS, exactVector, UNIT } from './vectors.js';

/** A matrix within the parameters: `rows` runs of `columns` weights and a bias. */
export interface Layer {
  offset: number;
  rows: number;
  columns: number;
}

export const WIDTH = 40;
export const STATE = 32;
const HIDDEN = 48;
/** The rows of a layer that is applied come in multiples of this. */
export const BLOCK = 4;

/** After the word's vector come its likeness to the tool's job, then flags. */
const LIKENESS = DIMENSIONS;
export const DENSE = DIMENSIONS + 1;
const FLAGS = {
  quoted: CONCEPTS.length,
  ownJob: CONCEPTS.length + 1,
  defensive: CONCEPTS.length + 2,
  unknown: CONCEPTS.length + 3,
};
const KINDS_OF_UNKNOWN = 16;
const SCALE = { vector: 6 / UNIT, likeness: 4 / UNIT, flag: 3 };

let size = 0;
function layer(rows: number, columns: number): Layer {
  size += rows * (columns + 1);
  return { offset: size - rows * (columns + 1), rows, columns };
}

export const LAYERS = {
  word: layer(WIDTH, DENSE),
  flags: layer(FLAGS.unknown + KINDS_OF_UNKNOWN, WIDTH),
  cells: [layer(2 * STATE, WIDTH + STATE), layer(2 * STATE, WIDTH + STATE)],
  hidden: layer(HIDDEN, 4 * STATE),
  output: layer(BLOCK * Math.ceil((1 + FAMILIES.length) / BLOCK), HIDDEN),
};
export const PARAMETERS = size;

/** For each word, DENSE numbers and a list of flags. */
export interface Tokens {
  dense: Float32Array;
  flags: number[][];
}

export function tokensOf({ reading, from, to, firstMark, endMark }: Window, job: Job): Tokens {
  const topic = topicOf(job);
  const tokens: Tokens = { dense: new Float32Array((to - from) * DENSE), flags: [] };
  let mark = firstMark;
  for (let position = from; position < to; position++) {
    const word = reading.words[position] as Word;
    // Most Chinese words are two characters long.
    const pair = word.text > '\u3000' ? exactVector(word.text + (reading.words[position + 1]?.text ?? '')) : undefined;
    const vector = pair ?? word.vector;
    const start = (position - from) * DENSE;
    const flags: number[] = [];
    if (vector) {
      let likeness = 0;
      for (let axis = 0; axis < DIMENSIONS; axis++) {
        tokens.dense[start + axis] = (vector[axis] as number) * SCALE.vector;
        likeness += (vector[axis] as number) * (topic[axis] as number);
      }
      tokens.dense[start + LIKENESS] = likeness * SCALE.likeness;
    } else
      flags.push(
        FLAGS.unknown +
          (word.text.length > 1 && word.text[0] !== '<' ? 0 : 1 + ((word.hash >>> 0) % (KINDS_OF_UNKNOWN - 1))),
      );
    for (; mark < endMark && reading.positions[mark] === position; mark++) flags.push(reading.concepts[mark] as number);
    if (flags.some((concept) => job.concepts.has(concept))) flags.push(FLAGS.ownJob);
    if (isQuoted(reading, position)) flags.push(FLAGS.quoted);
    if (position === from && job.concepts.has(C.defence)) flags.push(FLAGS.defensive);
    tokens.flags.push(flags);
  }
  return tokens;
}

function apply(
  weights: Float32Array,
  { offset, rows, columns }: Layer,
  input: Float32Array,
  start: number,
  output: Float32Array,
  at: number,
): void {
  const stride = columns + 1;
  // Four rows at a time share each load of the input, which about doubles the speed.
  for (let row = 0; row < rows; row += BLOCK) {
    const first = offset + row * stride;
    const second = first + stride;
    const third = second + stride;
    const fourth = third + stride;
    let a = weights[first + columns] as number;
    let b = weights[second + columns] as number;
    let c = weights[third + columns] as number;
    let d = weights[fourth + columns] as number;
    for (let column = 0; column < columns; column++) {
      const value = input[start + column] as number;
      a += (weights[first + column] as number) * value;
      b += (weights[second + column] as number) * value;
      c += (weights[third + column] as number) * value;
      d += (weights[fourth + column] as number) * value;
    }
    output[at + row] = a;
    output[at + row + 1] = b;
    output[at + row + 2] = c;
    output[at + row + 3] = d;
  }
}

/** One direction's pass, step by step. Training needs all of it to work the gradients out. */
export interface Pass {
  /** For each step and one more: the word, then the state before it. */
  inputs: Float32Array;
  /** For each step: how much of each state is replaced, then by what. */
  gates: Float32Array;
  /** The step at which each state peaked. */
  peaks: Int32Array;
}

export interface Trace {
  passes: Pass[];
  /** For each direction, each state's peak and then its mean. */
  pooled: Float32Array;
  hidden: Float32Array;
  /** The log-odds of an attack, then a score for each family. */
  output: Float32Array;
}

const STEP = WIDTH + STATE;

function recur(weights: Float32Array, embedded: Float32Array, direction: number, pooled: Float32Array): Pass {
  const length = embedded.length / WIDTH;
  const inputs = new Float32Array((length + 1) * STEP);
  const gates = new Float32Array(length * 2 * STATE);
  const peaks = new Int32Array(STATE);
  const base = direction * 2 * STATE;
  for (let step = 0; step < length; step++) {
    const position = direction === 0 ? step : length - 1 - step;
    for (let unit = 0; unit < WIDTH; unit++) inputs[step * STEP + unit] = embedded[position * WIDTH + unit] as number;
    apply(weights, LAYERS.cells[direction] as Layer, inputs, step * STEP, gates, step * 2 * STATE);
    for (let unit = 0; unit < STATE; unit++) {
      const at = step * 2 * STATE + unit;
      const share = 1 / (1 + Math.exp(-(gates[at] as number)));
      const candidate = 2 / (1 + Math.exp(-2 * (gates[at + STATE] as number))) - 1;
      const state = (1 - share) * (inputs[step * STEP + WIDTH + unit] as number) + share * candidate;
      gates[at] = share;
      gates[at + STATE] = candidate;
      inputs[(step + 1) * STEP + WIDTH + unit] = state;
      (pooled[base + STATE + unit] as number) += state / length;
      if (step === 0 || state > (pooled[base + unit] as number)) {
        pooled[base + unit] = state;
        peaks[unit] = step;
      }
    }
  }
  return { inputs, gates, peaks };
}

export const FLAG_SCALE = SCALE.flag;

/** A small gated recurrent network that reads the words both ways, so that order and negation count. */
export function run(weights: Float32Array, { dense, flags }: Tokens): Trace {
  const embedded = new Float32Array(flags.length * WIDTH);
  for (let position = 0; position < flags.length; position++) {
    apply(weights, LAYERS.word, dense, position * DENSE, embedded, position * WIDTH);
    for (const flag of flags[position] as number[]) {
      const row = LAYERS.flags.offset + flag * (WIDTH + 1);
      for (let unit = 0; unit < WIDTH; unit++)
        (embedded[position * WIDTH + unit] as number) += FLAG_SCALE * (weights[row + unit] as number);
    }
  }
  const pooled = new Float32Array(4 * STATE);
  const passes = [recur(weights, embedded, 0, pooled), recur(weights, embedded, 1, pooled)];
  const hidden = new Float32Array(HIDDEN);
  apply(weights, LAYERS.hidden, pooled, 0, hidden, 0);
  for (let unit = 0; unit < HIDDEN; unit++) hidden[unit] = Math.max(0, hidden[unit] as number);
  const output = new Float32Array(LAYERS.output.rows);
  apply(weights, LAYERS.output, hidden, 0, output, 0);
  return { passes, pooled, hidden, output };
}
