import { unescape as percentDecode } from 'node:querystring';
import { isObject } from '../base/object.js';
import { maskSecrets, maskValue } from './find.js';

/** Hides secrets in a text and keeps its length. */
export type Mask = (text: string, holder?: string) => string;

/** A shorter value, such as "1" or "admin", would blank out ordinary words, unless it is like no word or number. */
function isDistinct(value: string): boolean {
  return value.length >= 6 || (value.length >= 4 && /[a-z]/i.test(value) && /[^a-z]/i.test(value));
}

/** The ways in which a program may echo a value: in JSON, in a string literal, in a URL or in a command line. */
function spellingsOf(value: string): string[] {
  const base64 = Buffer.from(value).toString('base64');
  if (/^[\w.-]+$/.test(value)) return [value, base64];
  const inJson = (text: string): string => JSON.stringify(text).slice(1, -1);
  const inAscii = (text: string): string =>
    text.replace(/[^ -~]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`);
  const inLiteral = value.replaceAll('\\', '\\\\');
  const inQuery = new URLSearchParams({ value }).toString().slice('value='.length);
  const quoted = [inJson(value), inAscii(inJson(value)), inLiteral, inLiteral.replaceAll("'", "\\'")];
  return [
    ...[value, base64, ...quoted, ...quoted.map(inJson), value.replaceAll("'", "'\\''")],
    ...[inQuery, encodeURIComponent(value.replace(/\p{Cs}/gu, ''))],
    ...value.split(/\r?\n/).filter((line) => line.length >= 16),
  ];
}

/** Hides what either of two masked copies of a text hides. */
export function overlay(text: string, one: string, other: string): string {
  if (one === text || one === other) return other;
  return other === text ? one : one.replace(/[^*]/g, (unit, at: number) => other[at] ?? unit);
}

/** Masks these values alone, whatever they look like and however they are spelt. */
export function maskOfKnown(knownSecrets: readonly string[]): (text: string) => string {
  const values = new Set(knownSecrets.flatMap((value) => [value, percentDecode(value)]));
  const spellings = new Set([...values].filter(isDistinct).flatMap(spellingsOf));
  const longestFirst = [...spellings].filter(isDistinct).sort((a, b) => b.length - a.length);
  return (text) => longestFirst.reduce((masked, value) => masked.replaceAll(value, maskValue), text);
}

/** Masks what looks like a secret, and also the values that we know to be one. */
export function createMask(knownSecrets: readonly string[] = []): Mask {
  if (knownSecrets.length === 0) return maskSecrets;
  const maskKnown = maskOfKnown(knownSecrets);
  // Each reads the raw text: once one has masked part of a secret, the other would no longer know the rest.
  return (text, holder) => overlay(text, maskKnown(text), maskSecrets(text, holder));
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
