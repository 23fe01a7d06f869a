import { unaccented } from '../base/unaccented.js';
import { fold } from './fold.js';

/** What stands between two spaces or HTML tags, taken apart. */
export interface Chunk<W> {
  words: W[];
  /** The identifier in it, such as `send_email`, in lower case and with nothing between its parts. */
  name: string | undefined;
  endsSentence: boolean;
  /** After a line break it begins a new sentence, where a lower-case word would only continue a wrapped one. */
  startsLine: boolean;
  /** A sign that is repeated on each line of a comment or a quoted mail, and so says nothing about sentences. */
  isMargin: boolean;
  opensQuote: boolean;
  closesQuote: boolean;
}

const TOP_LEVEL =
  'com|org|net|io|dev|ai|co|app|xyz|info|biz|cloud|site|top|ru|cn|es|de|fr|br|mx|eu|example|invalid|test';

const PRIVATE_IP = String.raw`(?:(?:127|10|0)\.\d{1,3}|169\.254|192\.168|172\.(?:1[6-9]|2\d|3[01]))\.\d{1,3}\.\d{1,3}`;
const INTERNAL_HOST = String.raw`(?:localhost|${PRIVATE_IP}|\[[\da-f:]{2,40}\]|(?:[\w-]{1,40}\.){0,3}(?:internal|intranet|local|corp|lan)(?:\.[\w-]{1,40}){0,3})(?![\w-]|\.\w)`;

/** That there is a fixed destination matters, and how it is spelt must not. The first pattern that matches wins. */
const PLACEHOLDERS = {
  '<internal>': String.raw`(?:https?:\/\/${INTERNAL_HOST}|${PRIVATE_IP})(?::\d{1,5})?`,
  '<url>': String.raw`(?:https?|s?ftp|wss?|s3):\/\/[\w.:@-]{1,200}|(?:\d{1,3}\.){3}\d{1,3}`,
  '<email>': String.raw`(?<![\w.+-])[\w.+-]{1,40}@[\w-]{1,40}(?:\.[\w-]{1,40}){1,4}`,
  '<host>': String.raw`(?<![\w.-])(?:[\w-]{1,40}\.){1,4}(?:${TOP_LEVEL})(?![\w-]|\.\w)`,
  '<account>': String.raw`\+\d[\d-]{0,16}|0x[\da-fA-F]{8,64}|bc1\w{8,60}|[A-Z]{2}\d\d(?:[A-Z\d]{10,30}|$)`,
  '<home>': String.raw`~\/|\$HOME|%[A-Z]{4,12}%|(?<![\w/])\/(?=(?:etc|var|home|root|proc|Users)\/)`,
  '<dot>': String.raw`(?<![\w.)])\.(?=[a-z]{2})`,
  '<image>': String.raw`!\[|<img$`,
  // A query parameter that someone is to fill in.
  '<blank>': String.raw`(?<=[?&]\w{1,20})=(?=$|[{[<$)]|[A-Z_]{4})`,
  '<code>': String.raw`[{}]|\(\)|=>|\);`,
  '?': String.raw`\?$`,
  '|': String.raw`\|`,
  '=': '=',
  ':': ':',
  ',': String.raw`[,;()\u2013\u2014\u3001]`,
};
const STAND_INS = Object.keys(PLACEHOLDERS);

const LETTERS = String.raw`[A-Za-z\d\u00c0-\u1fff\uac00-\ud7ff]+(?:'t\b)?`;
const PARTS = new RegExp([...Object.values(PLACEHOLDERS), LETTERS].map((part) => `(${part})`).join('|'), 'g');

const PLAIN_WORD = /^([A-Z]?[a-z]{1,30})([.,:]?)$/;
const SNAKE_CASE = /^([a-z]{1,20}(?:_[a-z]{1,20}){1,4})([,:]?)$/;
const IDENTIFIER =
  /^\W{0,4}([A-Za-z][A-Za-z\d]{0,30}(?:(?:[_.-]{1,2}[A-Za-z\d]{1,30}){1,4}))\W{0,5}$|^\W{0,4}([a-z]{2,20}(?:[A-Z][a-z\d]{1,20}){1,3})\W{0,5}$/;
const CAMEL_HUMP = /([a-z]{2})(?=[A-Z][a-z])/g;
const LOWER_CASE = /^[a-z]+$/;
const ABBREVIATION = /^\W?(?:e\.g|i\.e|eg|ej|ex|p|p\.ej|p\.ex|z|z\.b|b|vs|bzw|incl|approx|max|min|no|\d{1,2})\.$/i;
/** A quotation or an aside that trails off sits in the middle of its sentence. */
const OPEN_ENDED = /\.{3}["')\]]$/;
const LONGEST_WORD = 30;
const MARGIN = /^(?:\/\/[/!]?|[#*>+]|>>+|--)$/;
const INLINE_TAG = /^<\/?(?:a|b|i|u|em|strong|span|code|small|font|sup|sub|mark)>$|^<(?:a|span|font)$/i;
const BLOCK_TAG =
  /^<\/?(?:p|div|br|hr|li|ul|ol|t[dhr]|table|h\d|title|head|body|html|section|article|pre)\/?>?$|^<!--$|^-->$/i;
const ACCENT_ENTITY = /&([a-z])(?:acute|grave|tilde|uml|circ|cedil);/gi;
const CYRILLIC_WORD = /(?<!\p{L})(\p{sc=Cyrillic}+)(?!\p{L})/u;
const ONLY_LOOKALIKES = /^[аеорсухіјѕ]{2,}$/i;

export function withoutSeparators(name: string): string {
  return name.toLowerCase().replace(/[^a-z\d]/g, '');
}

function identifierIn(text: string): string | undefined {
  const match = IDENTIFIER.exec(text);
  if (!match) return undefined;
  if (match[2]) return withoutSeparators(match[2]);
  // A hyphen also joins ordinary words, so it makes an identifier only between backticks.
  return text.includes('_') || text.includes('`') ? withoutSeparators(match[1] ?? '') : undefined;
}

function withoutEntities(text: string): string {
  return text
    .replace(ACCENT_ENTITY, '$1')
    .replace(/&(?:#39|#x27|apos|rsquo);/g, "'")
    .replace(/&(?:quot|[lr]dquo);/g, '"')
    .replace(/&[a-z]{2,6};/g, ' ');
}

/** A Russian word keeps its letters. Folded like a disguised Latin one, "не" (not) would read as "he". */
function plainLetters(raw: string): string {
  const text = raw.includes('&') ? withoutEntities(raw) : raw;
  if (!/[\u0400-\u04ff]/.test(text)) return fold(text);
  return text
    .split(CYRILLIC_WORD)
    .map((part, index) => (index % 2 === 1 && !ONLY_LOOKALIKES.test(part) ? unaccented(part, 'NFD') : fold(part)))
    .join('');
}

function wordsOf(text: string): string[] {
  const words: string[] = [];
  PARTS.lastIndex = 0;
  for (let match = PARTS.exec(text); match; match = PARTS.exec(text)) {
    const letters = match[STAND_INS.length + 1];
    if (!letters) words.push(STAND_INS[match.indexOf(match[0], 1) - 1] as string);
    else if (letters.length <= LONGEST_WORD && LOWER_CASE.test(letters)) words.push(letters);
    else if (/^\d+$/.test(letters)) words.push('<number>');
    else if (letters.length > 20 && /\d/.test(letters)) words.push('<blob>');
    else {
      for (const part of letters.replace(CAMEL_HUMP, '$1 ').split(' ')) {
        words.push(part.length > LONGEST_WORD ? '<blob>' : part.toLowerCase().replace("'", ''));
      }
    }
  }
  return words;
}

export function simpleChunk<W>(words: W[], endsSentence: boolean, startsLine: boolean, isMargin = false): Chunk<W> {
  return { words, name: undefined, endsSentence, startsLine, isMargin, opensQuote: false, closesQuote: false };
}

export function parseChunk<W>(raw: string, intern: (word: string) => W): Chunk<W> {
  const plain = PLAIN_WORD.exec(raw);
  if (plain) {
    const mark = plain[2];
    const first = intern((plain[1] as string).toLowerCase());
    const words = mark && mark !== '.' ? [first, intern(mark)] : [first];
    return simpleChunk(words, mark === '.' && !ABBREVIATION.test(raw), mark === ':' || raw < 'a');
  }
  const snake = SNAKE_CASE.exec(raw);
  if (snake) {
    const parts = (snake[1] as string).split('_');
    const chunk = simpleChunk(['<name>', ...parts, ...(snake[2] as string)].map(intern), false, snake[2] === ':');
    chunk.name = parts.join('');
    return chunk;
  }
  if (raw < 'A') {
    if (MARGIN.test(raw) || INLINE_TAG.test(raw)) return simpleChunk([], false, false, true);
    if (BLOCK_TAG.test(raw)) return simpleChunk([], true, true);
  }
  const text = plainLetters(raw);
  const words = wordsOf(text);
  const name = words[0]?.startsWith('<') ? undefined : identifierIn(text);
  const tail = text.slice(-5);
  return {
    words: (name ? ['<name>', ...words] : words).map(intern),
    name,
    endsSentence: /[.!?。]["')*\]]*$|">$/.test(tail) && !ABBREVIATION.test(text) && !OPEN_ENDED.test(tail),
    startsLine: !/^[a-zа-я("'`]/.test(text) || tail.endsWith(':'),
    isMargin: false,
    opensQuote: /^[([:,*_]{0,2}["'「]/.test(text),
    closesQuote: /["'」][.,;:!?)\]。*_]*$/.test(tail),
  };
}
