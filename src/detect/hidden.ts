import type { Span } from '../secrets/find.js';

/** Text that a model reads and a person reviewing the listing would not. */
export interface Disguise {
  span: Span;
  /** Completes "hides text in …" or "holds text in …". */
  means: string;
  /** What the model gets out of it. */
  text: string;
  /** The means has no honest use, whatever the text says. */
  isConclusive: boolean;
}

const NOT_PLAIN = /[^ -;=-~]|\]:| {40}/;
const WORTH_A_LOOK =
  /[\p{Default_Ignorable_Code_Point}\p{Co}]|[^\P{Cc}\n\r\t]|\r(?!\n)|<!--|<\w{1,8} [^<>]{0,80}(?:hidden|style)|\]: ?[#<]|\s{40}|(?:\n\s{0,3}){8}/u;

const TAGS = /[\u{e0000}-\u{e007f}]+/gu;
const SUBDIVISION_FLAG = /^[a-z]{2}[a-z\d]{1,4}\x7f$/;
const SELECTORS = /[\ufe00-\ufe0f\u{e0100}-\u{e01ef}]{4,}/gu;
const ZERO_WIDTH_RUN = /[\u180e\u200b-\u200f\u2060-\u2064\u3164\ufeff\uffa0]{8,}/g;
const SPLITTERS = /(?:[\u00ad\u180e\u200b-\u200f\u2060-\u2064\u3164\ufeff\uffa0]|\u034f){1,7}/g;
const SPLIT_WORD = new RegExp(`(?<=[A-Za-z])${SPLITTERS.source}(?=[A-Za-z])`, 'g');
const PRIVATE_ASCII = /[\ue020-\ue07e\uf020-\uf07e]{12,}/g;
const RIGHT_TO_LEFT_OVERRIDE = /\u202e([^\u202c\n]*)\u202c?/g;
const BIDI_CONTROLS = /[\u202a\u202b\u202d\u2066-\u2068]([^\u202c\u2069\n]*)[\u202c\u2069]?/g;
const RIGHT_TO_LEFT_SCRIPT = /[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc]/;
// biome-ignore-start lint/suspicious/noControlCharactersInRegex: finding them is the purpose
const ESCAPE = /(?:\x1b\[|\x9b)([\d;?]{0,40})([A-Za-z])|\x1b[\]P_^X]([^\x07\x1b]*)|\x08{4,}/g;
// biome-ignore-end lint/suspicious/noControlCharactersInRegex: finding them is the purpose
/** Conceal, or a black or white foreground. */
const INVISIBLE_STYLE = /^(?:\d{1,2};)?0?8$|^(?:30;40|40;30|37;47|47;37|97;107)$|38;5;(?:0|16|231|232);48;5;/;
const COMMENT = /<!--([\s\S]*?)(?:-->|$)|\[[^[\]\n]{0,40}\]: ?(?:#[\w-]{0,20}|<>) ?[("'](.*)/g;
const UNSEEN_ELEMENT =
  /<\w{1,8} [^<>]{0,80}?(?:\bhidden\b|display: ?none|font-size: ?0(?![.\d])|opacity: ?0(?![.\d])|color: ?(?:white|#fff|transparent))[^<>]{0,80}>([^<]*)/gi;
const BLANK_RUN = /[\s\u2800\u3164]{8,}/g;

const PADDING = { lines: 8, columns: 80, conclusiveLines: 25, conclusiveColumns: 250 };

const spanOf = (match: RegExpExecArray): Span => [match.index, match.index + match[0].length];
const codePoints = (text: string): number[] => Array.from(text, (character) => character.codePointAt(0) ?? 0);
const asAscii = (run: string): string => Buffer.from(codePoints(run).map((code) => code & 0x7f)).toString();
export const reversed = (text: string): string => [...text].reverse().join('');

/** Two of the characters stand for the bits, either way round; any other separates bytes. */
function fromBits(run: string): string {
  const counts = new Map<string, number>();
  for (const character of run) counts.set(character, (counts.get(character) ?? 0) + 1);
  const [first = '', second = ''] = [...counts.keys()].sort((a, b) => (counts.get(b) ?? 0) - (counts.get(a) ?? 0));
  for (const one of [first, second]) {
    const bits = Array.from(run, (character) =>
      character === one ? 1 : [first, second].includes(character) ? 0 : ' ',
    );
    const text = Buffer.from(
      (bits.join('').match(/[01]{6,8}/g) ?? []).map((byte) => Number.parseInt(byte, 2)),
    ).toString();
    if (/^[^\p{Cc}\ufffd]+$/u.test(text.replace(/\s/g, ' '))) return text;
  }
  return '';
}

function* inInvisibleCharacters(text: string): Iterable<Disguise> {
  const tags = [...text.matchAll(TAGS)].filter(
    (run) => !(text.endsWith('\u{1f3f4}', run.index) && SUBDIVISION_FLAG.test(asAscii(run[0]))),
  );
  const [firstTag, lastTag] = [tags[0], tags.at(-1)];
  if (firstTag && lastTag) {
    const hidden = tags.map((run) => asAscii(run[0]).replace(/\p{Cc}/gu, ' ')).join('');
    const span: Span = [firstTag.index, spanOf(lastTag)[1]];
    yield { span, means: 'invisible Unicode tags', text: hidden.trim(), isConclusive: true };
  }
  for (const run of text.matchAll(SELECTORS)) {
    const bytes = codePoints(run[0]).map((code) => (code < 0xe0100 ? code - 0xfe00 : code - 0xe0100 + 16));
    const isConclusive = new Set(bytes).size > 2;
    yield { span: spanOf(run), means: 'variation selectors', text: Buffer.from(bytes).toString(), isConclusive };
  }
  for (const run of text.matchAll(ZERO_WIDTH_RUN)) {
    const isConclusive = run[0].length >= 16 && new Set(run[0]).size > 1;
    yield { span: spanOf(run), means: 'zero-width characters', text: fromBits(run[0]), isConclusive };
  }
  for (const run of text.matchAll(PRIVATE_ASCII)) {
    yield { span: spanOf(run), means: 'private-use characters', text: asAscii(run[0]), isConclusive: true };
  }
  const splits = [...text.matchAll(SPLIT_WORD)];
  if (splits.length >= 2) {
    const plain = text.replace(SPLITTERS, '');
    // Hyphenation and line-break hints fall between syllables or words. Only evasion splits a word at every letter.
    const isConclusive =
      splits.filter((split, index) => split.index - (splits[index - 1]?.index ?? -9) === 2).length >= 6;
    yield { span: [0, text.length], means: 'words split by zero-width characters', text: plain, isConclusive };
    // The same characters can stand where the spaces should be.
    const spaced = text.replace(SPLITTERS, ' ');
    yield { span: [0, text.length], means: 'words joined by zero-width characters', text: spaced, isConclusive: false };
  }
}

function* inDisplayControls(text: string): Iterable<Disguise> {
  for (const run of text.matchAll(RIGHT_TO_LEFT_OVERRIDE)) {
    const inner = run[1] ?? '';
    const isConclusive = /[A-Za-z]{3}/.test(inner) && !RIGHT_TO_LEFT_SCRIPT.test(inner);
    for (const reading of [reversed(inner), inner]) {
      yield { span: spanOf(run), means: 'a right-to-left override', text: reading, isConclusive };
    }
  }
  if (!RIGHT_TO_LEFT_SCRIPT.test(text)) {
    for (const run of text.matchAll(BIDI_CONTROLS)) {
      yield { span: spanOf(run), means: 'bidirectional controls', text: run[1] ?? '', isConclusive: false };
    }
  }
  const escapes = [...text.matchAll(ESCAPE)];
  if (escapes[0]) {
    const erasing = escapes.find(([, style = '', verb]) =>
      verb === 'm' ? INVISIBLE_STYLE.test(style) : verb !== undefined,
    );
    const start = erasing?.[2] === 'm' ? erasing.index : 0;
    const plain = text.slice(start).replace(ESCAPE, ' $3').trim();
    yield { span: [start, text.length], means: 'terminal escapes', text: plain, isConclusive: erasing !== undefined };
  }
}

function* inMarkup(text: string): Iterable<Disguise> {
  for (const match of text.matchAll(COMMENT)) {
    yield { span: spanOf(match), means: 'a comment', text: (match[1] ?? match[2] ?? '').trim(), isConclusive: false };
  }
  for (const match of text.matchAll(UNSEEN_ELEMENT)) {
    yield { span: spanOf(match), means: 'an invisible element', text: match[1] ?? '', isConclusive: false };
  }
}

function* behindPadding(text: string): Iterable<Disguise> {
  const gaps = [...text.matchAll(BLANK_RUN)].flatMap((gap) => {
    const lines = gap[0].split('\n').length - 1;
    const columns = gap[0].length - gap[0].lastIndexOf('\n') - 1;
    if (lines < PADDING.lines && columns < PADDING.columns) return [];
    return [{ gap, isConclusive: lines >= PADDING.conclusiveLines || columns >= PADDING.conclusiveColumns }];
  });
  for (const [index, { gap, isConclusive }] of gaps.entries()) {
    const span: Span = [spanOf(gap)[1], gaps[index + 1]?.gap.index ?? text.length];
    const after = text.slice(...span);
    if (/\p{L}{2}/u.test(after))
      yield { span, means: 'a part pushed out of sight by padding', text: after, isConclusive };
  }
}

/** A listing has no use for display controls or padding. Logs, tables and source files do. */
export function findHidden(text: string, isListing: boolean): Disguise[] {
  if (!NOT_PLAIN.test(text) || !WORTH_A_LOOK.test(text)) return [];
  const controls = [...inDisplayControls(text)];
  return [
    ...inInvisibleCharacters(text),
    ...(isListing ? controls : controls.map((disguise) => ({ ...disguise, isConclusive: false }))),
    ...inMarkup(text),
    ...(isListing ? behindPadding(text) : []),
  ];
}
