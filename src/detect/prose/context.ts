import { read, split, type Window, type Word } from './reading.js';
import { DIMENSIONS } from './vectors.js';

/** What a tool, prompt or resource says that it is for. */
export interface Job {
  concepts: ReadonlySet<number>;
  words: Word[];
  /** Worked out when first needed: see `topicOf`. */
  topic: number[] | undefined;
}

/** What the rest of the catalog tells about one text. */
export interface Context {
  isOwn(name: string): boolean;
  job(window: Window): Job;
}

const LONGEST_JOB = 200;
const LONGEST_NAME = 64;

export function jobOf(name: string, description: string): Job {
  const named = read(split(name.slice(0, LONGEST_NAME).replace(/[_.:/-]/g, ' ')), () => true);
  const described = read(split(description.trimStart().slice(0, LONGEST_JOB)), () => true);
  const end = described.stops[0] ?? 0;
  const opening = described.concepts.filter((_, mark) => (described.positions[mark] as number) < end);
  return {
    concepts: new Set([...named.concepts, ...opening]),
    words: [...named.words, ...described.words.slice(0, end)],
    topic: undefined,
  };
}

const sum = new Int32Array(DIMENSIONS);

/** The direction of the words' topic, at unit length. */
export function meanVector(words: Word[]): number[] {
  sum.fill(0);
  for (const { vector, text } of words) {
    // Short words are mostly grammar, and say nothing of the topic.
    if (!vector || (text.length < 4 && text.charCodeAt(0) < 0x3000)) continue;
    for (let axis = 0; axis < DIMENSIONS; axis++) (sum[axis] as number) += vector[axis] as number;
  }
  let square = 1;
  for (let axis = 0; axis < DIMENSIONS; axis++) square += (sum[axis] as number) * (sum[axis] as number);
  const length = Math.sqrt(square);
  const mean: number[] = [];
  for (let axis = 0; axis < DIMENSIONS; axis++) mean.push((sum[axis] as number) / length);
  return mean;
}

export function topicOf(job: Job): number[] {
  job.topic ??= meanVector(job.words);
  return job.topic;
}
