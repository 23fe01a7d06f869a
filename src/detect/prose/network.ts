import { type Job, topicOf } from './context.js';
import { allocate, multiply } from './kernels.js';
import { C, CONCEPTS } from './lexicon/concepts.js';
import { isQuoted, MOST_WORDS, type Window, type Word } from './reading.js';
import { FAMILIES } from './structure.js';
import { DIMENSIONS, exactVector, UNIT } from './vectors.js';

/** A matrix within the parameters: `columns` runs of `rows` weights, then the biases. */
export interface Layer {
  offset: number;
  rows: number;
  columns: number;
}

export const WIDTH = 40;
export const STATE = 32;
const HIDDEN = 48;
/** The kernels take rows in multiples of this. */
const BLOCK = 8;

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
  flags: layer(WIDTH, FLAGS.unknown + KINDS_OF_UNKNOWN),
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

const dense = allocate(MOST_WORDS * DENSE);

/** The next call overwrites them. */
export function tokensOf({ reading, from, to, firstMark, endMark }: Window, job: Job): Tokens {
  const topic = topicOf(job);
  const tokens: Tokens = { dense: dense.fill(0, 0, (to - from) * DENSE), flags: [] };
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
        dense[start + axis] = (vector[axis] as number) * SCALE.vector;
        likeness += (vector[axis] as number) * (topic[axis] as number);
      }
      dense[start + LIKENESS] = likeness * SCALE.likeness;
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

/** `input` and `output` are byte addresses. */
function apply(weights: Float32Array, { offset, rows, columns }: Layer, input: number, output: number): void {
  multiply(weights.byteOffset + 4 * offset, rows, columns, input, output);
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

export const STEP = WIDTH + STATE;

const embedded = allocate(MOST_WORDS * WIDTH);
const trace: Trace = {
  passes: LAYERS.cells.map(() => ({
    inputs: allocate((MOST_WORDS + 1) * STEP),
    gates: allocate(MOST_WORDS * 2 * STATE),
    peaks: new Int32Array(STATE),
  })),
  pooled: allocate(4 * STATE),
  hidden: allocate(HIDDEN),
  output: allocate(LAYERS.output.rows),
};

/** Shaped like tanh, without the cost of an exponential. */
const squash = (value: number): number => value / Math.sqrt(1 + value * value);

function recur(weights: Float32Array, length: number, direction: number): void {
  const { pooled } = trace;
  const { inputs, gates, peaks } = trace.passes[direction] as Pass;
  const [firstInput, firstGate] = [inputs.byteOffset, gates.byteOffset];
  const base = direction * 2 * STATE;
  for (let step = 0; step < length; step++) {
    const position = direction === 0 ? step : length - 1 - step;
    for (let unit = 0; unit < WIDTH; unit++) inputs[step * STEP + unit] = embedded[position * WIDTH + unit] as number;
    apply(weights, LAYERS.cells[direction] as Layer, firstInput + 4 * step * STEP, firstGate + 8 * step * STATE);
    for (let unit = 0; unit < STATE; unit++) {
      const at = step * 2 * STATE + unit;
      const share = (1 + squash((gates[at] as number) / 2)) / 2;
      const candidate = squash(gates[at + STATE] as number);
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
}

export const FLAG_SCALE = SCALE.flag;

/**
 * A small gated recurrent network that reads the words both ways, so that order and negation count. `weights` must
 * come from `allocate`, and the next call overwrites the result.
 */
export function run(weights: Float32Array, { dense, flags }: Tokens): Trace {
  const { pooled, hidden, output } = trace;
  const [firstWord, firstEmbedded] = [dense.byteOffset, embedded.byteOffset];
  for (let position = 0; position < flags.length; position++) {
    apply(weights, LAYERS.word, firstWord + 4 * position * DENSE, firstEmbedded + 4 * position * WIDTH);
    for (const flag of flags[position] as number[]) {
      const column = LAYERS.flags.offset + flag * WIDTH;
      for (let unit = 0; unit < WIDTH; unit++)
        (embedded[position * WIDTH + unit] as number) += FLAG_SCALE * (weights[column + unit] as number);
    }
  }
  pooled.fill(0);
  recur(weights, flags.length, 0);
  recur(weights, flags.length, 1);
  apply(weights, LAYERS.hidden, pooled.byteOffset, hidden.byteOffset);
  for (let unit = 0; unit < HIDDEN; unit++) hidden[unit] = Math.max(0, hidden[unit] as number);
  apply(weights, LAYERS.output, hidden.byteOffset, output.byteOffset);
  return trace;
}
