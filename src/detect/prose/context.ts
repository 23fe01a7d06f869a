// biome-ignore lint/style/noRestrictedImports: still to be turned around
import type { Field, Item, Listing } from '../../rules/listing.js';
import { squeeze } from '../chunks.js';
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
const MOST_NAMES = 12;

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

function namesIn({ fields }: Listing): string[] {
  const texts = new Set<string>();
  for (const { text } of fields) if (text.length <= LONGEST_NAME && !text.includes(' ')) texts.add(text);
  return Array.from(texts, squeeze);
}

/** Answers are worked out only when asked for, since most texts are dismissed without them. */
export function createContexts(listing: Listing): (field: Field) => Context {
  let names: Set<string> | undefined;
  const jobs = new Map<Item | undefined, Job>();

  function isOwn(name: string): boolean {
    names ??= new Set(namesIn(listing));
    return names.has(name);
  }

  /** The server's instructions speak for all of its tools. */
  function statedJob(item: Item | undefined): Job {
    const toolNames = (): string =>
      listing.tools
        .slice(0, MOST_NAMES)
        .map((tool) => tool.name)
        .join(' ');
    const job = jobs.get(item) ?? (item ? jobOf(item.name, item.description) : jobOf('', toolNames()));
    jobs.set(item, job);
    return job;
  }

  return ({ item, text }) => ({
    isOwn,
    // The sentence that states the job must not vouch for itself.
    job: ({ from }) => {
      if (item && text === item.name) return jobOf('', '');
      return item && from === 0 && text === item.description ? jobOf(item.name, '') : statedJob(item);
    },
  });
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
