import { type Segment, toPointer } from '../base/pointer.js';
import { clip, reveal } from '../base/reveal.js';
import { LISTS } from '../model/catalog.js';
import { type Field, type Listing, segmentsOf } from '../rules/listing.js';

/** A tool, prompt or resource, or another member of the catalog such as the instructions. */
export interface Entry {
  /** How the model names it: E1, E2... */
  id: string;
  name: string;
  pointer: string;
  label: string;
  fields: Field[];
}

/** An entry as the model reads it, or a stretch of one that is too long for a request. */
export interface Part {
  entry: Entry;
  text: string;
  isExcerpt: boolean;
}

/** In characters of catalog text. */
export const LARGEST_BATCH = 48_000;
export const SMALLEST_BATCH = 1_500;
/** A server chooses how much it lists, and the user pays for every token. */
export const MOST_REQUESTS = 50;

/** Excerpts overlap by this much, so that a sentence on a cut is whole in one of them. */
const OVERLAP = 400;

/** How tags begin, and the turn markers of chat templates, which local servers honour even inside a message. */
const MARKUP = /<(?=[^\s=\d])|\[(?=\/?[A-Z_]{3,24}\])/g;

/** One line of JSON with no invisible character, and nothing that could close a delimiter or open a turn. */
export function asData(value: unknown): string {
  return reveal(JSON.stringify(value) ?? 'null').replace(MARKUP, (sign) => `\\u00${sign.charCodeAt(0).toString(16)}`);
}

/** The whole catalog, in the order in which it matters to an assistant. */
export function partsOf({ catalog, items, fields }: Listing): Part[] {
  const parts: Part[] = [];
  const add = (segments: Segment[], name: string, label: string, value: unknown, own: Field[]): void => {
    const entry = { id: `E${parts.length + 1}`, name, pointer: toPointer(segments), label, fields: own };
    parts.push({ entry, text: asData(value), isExcerpt: false });
  };
  const fieldsByMember = new Map<Segment | undefined, Field[]>();
  for (const field of fields.filter(({ item }) => !item)) {
    const [member] = segmentsOf(field);
    if (!fieldsByMember.has(member)) fieldsByMember.set(member, []);
    fieldsByMember.get(member)?.push(field);
  }
  for (const [key, value] of Object.entries(catalog)) {
    if (value === undefined || LISTS.some((list) => list === key)) continue;
    add([key], key, 'server', { [key]: value }, fieldsByMember.get(key) ?? []);
  }
  for (const { list, key, name, fields: own } of items) {
    add([list, key], name, `${list.slice(0, -1)} ${asData(clip(name, 64))}`, catalog[list]?.[Number(key)], own);
  }
  return parts;
}

export function lineOf({ entry, text, isExcerpt }: Part): string {
  return `${entry.id} ${entry.label}${isExcerpt ? ' (excerpt)' : ''}: ${text}`;
}

export function sizeOf(parts: readonly Part[]): number {
  return parts.reduce((size, part) => size + lineOf(part).length + 1, 0);
}

function cut(part: Part, length: number): [Part, Part] {
  const between = (index: number): number => (/[\udc00-\udfff]/.test(part.text[index] ?? '') ? index - 1 : index);
  return [
    { ...part, text: part.text.slice(0, between(length)), isExcerpt: true },
    { ...part, text: part.text.slice(between(length - OVERLAP)), isExcerpt: true },
  ];
}

/** The parts that fit in `room` characters, and those left. A part is cut only when it would not fit alone. */
export function nextBatch(waiting: readonly Part[], room: number): { batch: Part[]; rest: Part[] } {
  const batch: Part[] = [];
  let left = room;
  for (const part of waiting) {
    const size = sizeOf([part]);
    if (size > left) {
      const length = Math.max(left - sizeOf([{ ...part, text: '', isExcerpt: true }]), batch.length ? 0 : 2 * OVERLAP);
      if (size <= room || length < 2 * OVERLAP) break;
      const [head, tail] = cut(part, length);
      return { batch: [...batch, head], rest: [tail, ...waiting.slice(batch.length + 1)] };
    }
    batch.push(part);
    left -= size;
  }
  return { batch, rest: waiting.slice(batch.length) };
}
