import { squeeze } from '../../detect/chunks.js';
import { type Context, type Job, jobOf } from '../../detect/prose/context.js';
import type { Field, Item, Listing } from '../listing.js';

const LONGEST_NAME = 64;
const MOST_NAMES = 12;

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
