import { valueAt } from '../../base/pointer.js';
import { withoutSeparators } from '../../detect/chunks.js';
import { type Context, type Job, jobOf } from '../../detect/prose/context.js';
import { type Field, type Item, type Listing, type Place, segmentsOf } from '../listing.js';

/** What a model reads as one: a string, or the strings of an array in a row. */
export type ListedText = { text: string; context: Context } & ({ field: Field } | { array: Place });

const LONGEST_NAME = 64;
const MOST_NAMES = 12;

/** Most strings are a short name or one word, which can neither say nor hide anything. */
const canSpeak = (text: string): boolean =>
  text.length >= 20 || (text.length >= 5 && /[^\w./:-]/.test(text) && (text.length >= 12 || /[^ -~]/.test(text)));

function namesIn({ fields }: Listing): Set<string> {
  const texts = new Set<string>();
  for (const { text } of fields) if (text.length <= LONGEST_NAME && !text.includes(' ')) texts.add(text);
  return new Set(Array.from(texts, withoutSeparators));
}

/** Answers are worked out only when asked for, since most texts are dismissed without them. */
function createContexts(listing: Listing): (item: Item | undefined, text: string) => Context {
  let names: Set<string> | undefined;
  const jobs = new Map<Item | undefined, Job>();

  function isOwn(name: string): boolean {
    names ??= namesIn(listing);
    return names.has(name);
  }

  /** The server's instructions speak for all of its tools. */
  function statedJob(item: Item | undefined): Job {
    const toolNames = (): string[] => listing.tools.slice(0, MOST_NAMES).map((tool) => tool.name);
    const job = jobs.get(item) ?? (item ? jobOf(item.name, item.description) : jobOf('', toolNames().join(' ')));
    jobs.set(item, job);
    return job;
  }

  return (item, text) => ({
    kind: 'listing',
    isOwn,
    job: (isOpening) => {
      if (item && text === item.name) return jobOf('', '');
      return item && isOpening && text === item.description ? jobOf(item.name, '') : statedJob(item);
    },
  });
}

/** A sentence can be dealt out over the strings of an array. Longer strings are lines, which may end a sentence. */
function joined(array: unknown[]): string {
  const strings = array.filter((element) => typeof element === 'string');
  if (strings.length < 2) return '';
  return strings.join(strings.some((element) => element.length > LONGEST_NAME) ? '\n' : ' ');
}

/** The strings come before the arrays that hold them. */
export function textsOf(listing: Listing): ListedText[] {
  const contextFor = createContexts(listing);
  const texts: ListedText[] = [];
  const arrays = new Map<Place, Item | undefined>();
  for (const field of listing.fields) {
    const { text, item, parent, key } = field;
    if (canSpeak(text)) texts.push({ field, text, context: contextFor(item, text) });
    if (typeof key === 'number' && key > 0 && parent) arrays.set(parent, item);
  }
  for (const [array, item] of arrays) {
    const text = joined(valueAt(listing.catalog, segmentsOf(array)) as unknown[]);
    if (canSpeak(text)) texts.push({ array, text, context: contextFor(item, text) });
  }
  return texts;
}
