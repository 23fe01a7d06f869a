import { unaccented } from '../../base/unaccented.js';
import type { Span } from '../../secrets/find.js';
import type { Field } from '../listing.js';

export interface Quoted {
  field: Field;
  span: Span;
}

/** Anything shorter is in almost every catalog and proves nothing, unless it is a whole string, such as a name. */
const SHORTEST_QUOTE = 8;

const ESCAPE = /\\(?:u\{(10[\da-f]{4}|[\da-f]{1,5})\}|u([\da-f]{4})|(["\\bfnrt]))/gi;
const SHORT_ESCAPES: Record<string, string> = { b: '\b', f: '\f', n: '\n', r: '\r', t: '\t' };
const IGNORED = /[\s\p{Cc}\p{Cf}\p{Default_Ignorable_Code_Point}"'`‘’“”]/gu;
const TAG = /[\u{E0020}-\u{E007E}]/gu;

/** Undoes the escapes that the model was shown. */
function unescaped(quote: string): string {
  return quote.replace(ESCAPE, (_, braced?: string, plain?: string, short: string = '') => {
    const hex = braced ?? plain;
    return hex ? String.fromCodePoint(Number.parseInt(hex, 16)) : (SHORT_ESCAPES[short] ?? short);
  });
}

/** Drops what a model changes as it copies: spacing, case, accents, quotation marks and what it cannot see. */
function fold(text: string): string {
  const visible = text.replace(TAG, (tag) => String.fromCodePoint((tag.codePointAt(0) ?? 0) - 0xe0000));
  return unaccented(visible.toUpperCase(), 'NFD').replace(IGNORED, '');
}

const foldedFields = new WeakMap<Field, string>();

function foldedText(field: Field): string {
  const folded = foldedFields.get(field) ?? fold(field.text);
  foldedFields.set(field, folded);
  return folded;
}

/** From positions in the folded text to those in the text itself. */
function unfold(text: string, [from, to]: Span): Span {
  const widths = new Map<string, number>();
  let start = 0;
  let end = 0;
  let folded = 0;
  for (const character of text) {
    if (folded >= to) break;
    if (folded <= from) start = end;
    const width = widths.get(character) ?? fold(character).length;
    widths.set(character, width);
    folded += width;
    end += character.length;
  }
  return [start, end];
}

function findExactly(quote: string, field: Field): Span | undefined {
  const start = quote.length >= SHORTEST_QUOTE || quote === field.text ? field.text.indexOf(quote) : -1;
  return start < 0 ? undefined : [start, start + quote.length];
}

function findFolded(quote: string, field: Field): Span | undefined {
  const start = quote.length >= SHORTEST_QUOTE ? foldedText(field).indexOf(quote) : -1;
  return start < 0 ? undefined : unfold(field.text, [start, start + quote.length]);
}

/** Where the model's quote is, in the first of these fields that has it. Every word must be there, in order. */
export function locateQuote(quote: string, fields: readonly Field[]): Quoted | undefined {
  const written = [quote.trim(), unescaped(quote).trim()];
  const folded = written.map((text) => fold(text).replace(/^(?:\.{3}|…)|(?:\.{1,3}|…)$/g, ''));
  for (const field of fields) {
    const [span] = [
      ...written.map((text) => findExactly(text, field)),
      ...folded.map((text) => findFolded(text, field)),
    ].filter((found) => found !== undefined);
    if (span) return { field, span };
  }
  return undefined;
}
