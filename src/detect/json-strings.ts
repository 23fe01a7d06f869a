import type { Span } from '../secrets/find.js';
import { countBelow } from './sorted.js';

/** A text as a model understands it, and the way back to offsets in the text as it was written. */
export interface Unwrapped {
  text: string;
  toOriginal(span: Span): Span;
}

/** JSON in a string in JSON is common: a text block that holds a serialised reply. */
const MOST_LAYERS = 3;
/** The opening quote of an object's first key, or of an array's first string. Python prints single quotes. */
const FIRST_STRING = /\{\s{0,200}(?:"[^"\n]{0,200}"|'[^'\n]{0,80}')\s{0,9}:|\[\s{0,200}["']|^\s{0,9}"(?=[^"]*\\)/g;
/** What may stand between two strings of the same value. */
const BETWEEN_STRINGS = /[\s{}[\],:\d.+eE-]*/y;
const KEYWORD = /true|false|null|None|True|False/y;
const ESCAPE = /\\(?:u[\da-fA-F]{4}|[nrtbf"'\\/])/g;
const ESCAPED: Record<string, string> = { n: '\n', r: '\r', t: '\t', b: '\b', f: '\f' };

const unchanged = (span: Span): Span => span;

class Rewriter {
  private readonly pieces: string[] = [];
  /** From each offset of the new text on, the original's offsets are larger by the shift beside it. */
  private readonly offsets = [0];
  private readonly shifts = [0];
  private done = 0;
  private shift = 0;

  constructor(private readonly original: string) {}

  replace(start: number, end: number, replacement: string): void {
    this.pieces.push(this.original.slice(this.done, start), replacement);
    this.done = end;
    if (end - start === replacement.length) return;
    this.shift += end - start - replacement.length;
    this.offsets.push(end - this.shift);
    this.shifts.push(this.shift);
  }

  finish(): Unwrapped | undefined {
    if (this.pieces.length === 0) return undefined;
    const { offsets, shifts, original } = this;
    const back = (offset: number): number =>
      Math.min(original.length, offset + (shifts[countBelow(offsets, offset + 1) - 1] as number));
    const text = this.pieces.join('') + original.slice(this.done);
    return { text, toOriginal: ([start, end]) => [back(start), back(end)] };
  }
}

/** The offset of the quote that closes the string, or the end of its line when the string was cut short. */
function endOfString(text: string, opening: number): number {
  const quote = text.charCodeAt(opening);
  let offset = opening + 1;
  for (; offset < text.length; offset++) {
    const code = text.charCodeAt(offset);
    if (code === quote || code === 10) break;
    if (code === 92) offset++;
  }
  return Math.min(offset, text.length);
}

function endOfGap(text: string, from: number): number {
  for (let offset = from; ; offset = KEYWORD.lastIndex) {
    BETWEEN_STRINGS.lastIndex = offset;
    BETWEEN_STRINGS.test(text);
    KEYWORD.lastIndex = BETWEEN_STRINGS.lastIndex;
    if (!KEYWORD.test(text)) return BETWEEN_STRINGS.lastIndex;
  }
}

/** A key labels its value, the strings of an array read on, and anything else starts a new paragraph. */
function separatorFor(gap: string, content: string): string {
  const sign = gap.length > 200 ? '' : gap.trim();
  if (sign === ':') return ': ';
  if (sign === ',') return content.includes(' ') ? '\n' : ' ';
  return '\n\n';
}

/** Rewrites the strings from `opening` on, for as long as only JSON stands between them. Returns where it stopped. */
function unwrapValue(text: string, opening: number, rewriter: Rewriter): number {
  let isValue = false;
  rewriter.replace(opening, opening + 1, '\n\n');
  for (let start = opening; ; ) {
    const end = endOfString(text, start);
    const content = text.slice(start + 1, end);
    if (content.includes('\\')) {
      for (const { 0: found, index } of content.matchAll(ESCAPE)) {
        const letter = found.charAt(1);
        const plain = letter === 'u' ? String.fromCharCode(Number.parseInt(found.slice(2), 16)) : ESCAPED[letter];
        rewriter.replace(start + 1 + index, start + 1 + index + found.length, plain ?? letter);
      }
    }
    if (text[end] !== text[start]) return end;
    const next = endOfGap(text, end + 1);
    const gap = text.slice(end + 1, next);
    if ((text[next] !== '"' && text[next] !== "'") || !/[,:{[]/.test(gap)) {
      rewriter.replace(end, end + 1, '\n\n');
      return next;
    }
    const separator: string = isValue ? '\n\n' : separatorFor(gap, content);
    // Numbers stay, since character codes can spell an order.
    if (/\d/.test(gap)) {
      rewriter.replace(end, end + 1, ' ');
      rewriter.replace(next, next + 1, '\n\n');
    } else rewriter.replace(end, next + 1, separator);
    isValue = separator === ': ';
    start = next;
  }
}

function unwrapLayer(text: string): Unwrapped | undefined {
  if (!text.includes('"') && !text.includes("'")) return undefined;
  const rewriter = new Rewriter(text);
  FIRST_STRING.lastIndex = 0;
  for (let match = FIRST_STRING.exec(text); match; match = FIRST_STRING.exec(text)) {
    FIRST_STRING.lastIndex = unwrapValue(text, match.index + match[0].search(/["']/), rewriter);
  }
  return rewriter.finish();
}

/**
 * Turns the JSON in a text into the prose that its strings hold: escapes are resolved, and the quotes around a string
 * do not make it a quotation. The JSON may be cut short or stand among other text, which is why no parser does this.
 */
export function unwrapJson(text: string, layersLeft: number = MOST_LAYERS): Unwrapped {
  const outer = layersLeft > 0 ? unwrapLayer(text) : undefined;
  if (!outer) return { text, toOriginal: unchanged };
  const inner = unwrapJson(outer.text, layersLeft - 1);
  return { text: inner.text, toOriginal: (span) => outer.toOriginal(inner.toOriginal(span)) };
}
