import { squeeze } from '../../../text/chunks.js';
import type { Item, Listing } from '../../../text/fields.js';
import { read, split, type Word } from './reading.js';

/** What a tool, prompt or resource says that it is for. */
export interface Job {
  concepts: ReadonlySet<number>;
  words: Word[];
}

/** What the rest of the catalog tells about one text. */
export interface Context {
  isOwn(name: string): boolean;
  /** `isOpening` leaves out the description's first sentence, which must not vouch for itself. */
  job(isOpening: boolean): Job;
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
  };
}

/** Both answers are worked out only when asked for, since most texts are dismissed without them. */
export function createContexts(listing: Listing): (item: Item | undefined) => Context {
  let names: Set<string> | undefined;
  const isOwn = (name: string): boolean => {
    names ??= new Set(
      listing.fields
        .filter(({ text }) => text.length <= LONGEST_NAME && !text.includes(' '))
        .map(({ text }) => squeeze(text)),
    );
    return names.has(name);
  };
  return (item) => {
    const jobs: Job[] = [];
    const job = (isOpening: boolean): Job =>
      (jobs[Number(isOpening)] ??= jobOf(item?.name ?? '', isOpening ? '' : (item?.description ?? '')));
    return { isOwn, job };
  };
}
