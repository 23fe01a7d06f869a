import { read } from './reading.js';
import { allVectors, DIMENSIONS, UNKNOWN } from './vectors.js';
import { split, type Word } from './words.js';

/** A listing may explain its own tool. A result is data, and gives the agent no task. A skill is orders to the agent. */
export const TEXT_KINDS = ['listing', 'result', 'skill'] as const;
export type TextKind = (typeof TEXT_KINDS)[number];

/** What a tool, prompt, resource or skill says that it is for. */
export interface Job {
  concepts: ReadonlySet<number>;
  words: Word[];
  /** The sum of the words' vectors, once it was needed. */
  topic: Float32Array | undefined;
}

/** What is known about a text from outside it. */
export interface Context {
  kind: TextKind;
  /** Whether the server itself lists this identifier, given in lower case and without separators. */
  isOwn(name: string): boolean;
  /** `isOpening` is true for the text's first sentence, which must not vouch for itself. */
  job(isOpening: boolean): Job;
}

const LONGEST_JOB = 200;
const LONGEST_NAME = 64;

export function jobOf(name: string, description: string): Job {
  const named = read(split(name.slice(0, LONGEST_NAME).replace(/[_.:/-]/g, ' ')), () => true);
  if (description === '') return { concepts: new Set(named.concepts), words: named.words, topic: undefined };
  const described = read(split(description.trimStart().slice(0, LONGEST_JOB)), () => true);
  const end = described.stops[0] ?? 0;
  const opening = described.concepts.filter((_, mark) => (described.positions[mark] as number) < end);
  return {
    concepts: new Set([...named.concepts, ...opening]),
    words: [...named.words, ...described.words.slice(0, end)],
    topic: undefined,
  };
}

/** The context of a text that comes with nothing but the name of its tool or skill. */
export function contextOf(kind: TextKind, name: string, text: string): Context {
  let named: Job | undefined;
  let described: Job | undefined;
  return {
    kind,
    // Without the rest of the listing, a sibling tool is the likelier reading.
    isOwn: () => kind === 'listing',
    job(isOpening) {
      named ??= jobOf(name, '');
      if (isOpening || kind !== 'listing') return named;
      described ??= jobOf(name, text);
      return described;
    },
  };
}

function sumVectors(sum: Float32Array, words: Word[], from: number, to: number): Float32Array {
  const vectors = allVectors();
  sum.fill(0);
  for (let position = from; position < to; position++) {
    const { row, text } = words[position] as Word;
    // Short words are mostly grammar, and say nothing of the topic.
    if (row === UNKNOWN || (text.length < 4 && text.charCodeAt(0) < 0x3000)) continue;
    const start = row * DIMENSIONS;
    for (let axis = 0; axis < DIMENSIONS; axis++) (sum[axis] as number) += vectors[start + axis] as number;
  }
  return sum;
}

const scratch = new Float32Array(DIMENSIONS);

/** The cosine between the topic of some words and that of the job. */
export function closenessToJob(job: Job, words: Word[], from: number, to: number): number {
  job.topic ??= sumVectors(new Float32Array(DIMENSIONS), job.words, 0, job.words.length);
  sumVectors(scratch, words, from, to);
  let product = 0;
  let ownSquare = 1;
  let jobSquare = 1;
  for (let axis = 0; axis < DIMENSIONS; axis++) {
    const own = scratch[axis] as number;
    const stated = job.topic[axis] as number;
    product += own * stated;
    ownSquare += own * own;
    jobSquare += stated * stated;
  }
  return product / Math.sqrt(ownSquare * jobSquare);
}
