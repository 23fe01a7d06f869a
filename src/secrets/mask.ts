import { isObject } from '../base/object.js';
import { maskSecrets, maskValue } from './find.js';

/** Hides secrets in a text and keeps its length. */
export type Mask = (text: string, holder?: string) => string;

/** Shorter values, such as "1" or "true", would blank out ordinary words. */
const SHORTEST_KNOWN_SECRET = 6;

/** Masks what looks like a secret, and also the values that we know to be one, whatever they look like. */
export function createMask(knownSecrets: readonly string[] = []): Mask {
  const known = [...new Set(knownSecrets)]
    .filter((value) => value.length >= SHORTEST_KNOWN_SECRET)
    .sort((a, b) => b.length - a.length);
  if (known.length === 0) return maskSecrets;
  return (text, holder) =>
    known.reduce((masked, value) => masked.replaceAll(value, maskValue), maskSecrets(text, holder));
}

const SAMPLE_KEYWORDS = new Set(['default', 'const', 'example', 'examples', 'enum']);

export function holderBelow(holder: string | undefined, key: string): string | undefined {
  return SAMPLE_KEYWORDS.has(key) ? holder : key;
}

/** A copy of a JSON value with every string and key masked. */
export function maskJson(value: unknown, mask: Mask, holder?: string): unknown {
  if (typeof value === 'string') return mask(value, holder);
  if (Array.isArray(value)) return value.map((element) => maskJson(element, mask, holder));
  if (!isObject(value)) return value;
  const members = new Map<string, unknown>();
  for (const [key, member] of Object.entries(value)) {
    const masked = mask(key);
    // Two secret keys can mask alike, and neither member may be lost.
    members.set(
      members.has(masked) ? `${masked}#${members.size}` : masked,
      maskJson(member, mask, holderBelow(holder, key)),
    );
  }
  return Object.fromEntries(members);
}
