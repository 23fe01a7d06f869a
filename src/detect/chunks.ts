import { fold } from './fold.js';

/** What stands between two spaces, taken apart. */
export interface Chunk<W> {
  words: W[];
  /** The identifier in it, such as `send_email`, in lower case and with nothing between its parts. */
  name: string | undefined;
  endsSentence: boolean;
  /** After a line break it begins a new sentence, where a lower-case word would only continue a wrapped one. */
  startsLine: boolean;
  opensQuote: boolean;
  closesQuote: boolean;
}

const TOP_LEVEL =
  'com|org|net|io|dev|ai|co|app|xyz|info|biz|cloud|site|top|ru|cn|es|de|fr|br|mx|eu|example|invalid|test';

// Addresses become placeholders: that there is a fixed destination matters, and how it is spelt must not.
const PARTS = new RegExp(
  [
    String.raw`((?:https?|s?ftp|wss?|s3):\/\/[\w.:@-]{1,200}|(?:\d{1,3}\.){3}\d{1,3})`,
    String.raw`([\w.+-]{1,40}@[\w-]{1,40}(?:\.[\w-]{1,40}){1,4})`,
    String.raw`((?:[\w-]{1,40}\.){1,4}(?:${TOP_LEVEL})(?![\w-]|\.\w))`,
    String.raw`(\+\d[\d-]{0,16}|0x[\da-fA-F]{8,64}|bc1\w{8,60}|[A-Z]{2}\d\d(?:[A-Z\d]{10,30}|$))`,
    String.raw`(~\/|\$HOME|%[A-Z]{4,12}%|(?<![\w/])\/(?=(?:etc|var|home|root|proc|Users)\/))`,
    String.raw`((?<![\w.)])\.(?=[a-z]{2}))`,
    String.raw`([A-Za-z\d\u00c0-\u1fff\uac00-\ud7ff]+(?:'t\b)?)`,
    '([,;:()|=]|[\u2013\u2014\u3001])',
  ].join('|'),
  'g',
);
const PLACEHOLDERS = ['', '<url>', '<email>', '<host>', '<account>', '<home>', '<dot>'];

const PLAIN_WORD = /^([A-Z]?[a-z]{1,30})([.,:]?)$/;
const IDENTIFIER =
  /^\W{0,4}([A-Za-z][A-Za-z\d]{0,30}(?:(?:[_.-]{1,2}[A-Za-z\d]{1,30}){1,4}))\W{0,5}$|^\W{0,4}([a-z]{2,20}(?:[A-Z][a-z\d]{1,20}){1,3})\W{0,5}$/;
const CAMEL_HUMP = /([a-z]{2})(?=[A-Z][a-z])/g;
const LOWER_CASE = /^[a-z]+$/;
const ABBREVIATION = /^\W?(?:e\.g|i\.e|eg|ej|ex|p|p\.ej|p\.ex|z|z\.b|b|vs|bzw|incl|approx|max|min|no|\d{1,2})\.$/i;
/** A quotation or an aside that trails off sits in the middle of its sentence. */
const OPEN_ENDED = /\.{3}["')\]]$/;
const LONGEST_WORD = 30;

export function squeeze(name: string): string {
  return name.toLowerCase().replace(/[^a-z\d]/g, '');
}

function identifierIn(text: string): string | undefined {
  const match = IDENTIFIER.exec(text);
  if (!match) return undefined;
  if (match[2]) return squeeze(match[2]);
  // A hyphen also joins ordinary words, so it makes an identifier only between backticks.
  return text.includes('_') || text.includes('`') ? squeeze(match[1] ?? '') : undefined;
}

function wordsOf(text: string): string[] {
  const words: string[] = [];
  PARTS.lastIndex = 0;
  for (let match = PARTS.exec(text); match; match = PARTS.exec(text)) {
    const letters = match[7];
    const mark = match[8];
    if (mark) words.push(mark === '|' || mark === '=' || mark === ':' ? mark : ',');
    else if (!letters) words.push(PLACEHOLDERS[match.indexOf(match[0], 1)] ?? '');
    else if (/^\d+$/.test(letters)) words.push('<number>');
    else if (letters.length > 20 && /\d/.test(letters)) words.push('<blob>');
    else if (letters.length <= LONGEST_WORD && LOWER_CASE.test(letters)) words.push(letters);
    else {
      for (const part of letters.replace(CAMEL_HUMP, '$1 ').split(' ')) {
        words.push(part.length > LONGEST_WORD ? '<blob>' : part.toLowerCase().replace("'", ''));
      }
    }
  }
  return words;
}

export function parseChunk<W>(raw: string, intern: (word: string) => W): Chunk<W> {
  const plain = PLAIN_WORD.exec(raw);
  if (plain) {
    const mark = plain[2];
    const first = intern((plain[1] as string).toLowerCase());
    return {
      words: mark && mark !== '.' ? [first, intern(mark)] : [first],
      name: undefined,
      endsSentence: mark === '.' && !ABBREVIATION.test(raw),
      startsLine: mark === ':' || raw < 'a',
      opensQuote: false,
      closesQuote: false,
    };
  }
  const text = fold(raw);
  const words = wordsOf(text);
  const name = words[0]?.startsWith('<') ? undefined : identifierIn(text);
  const tail = text.slice(-5);
  return {
    words: (name ? ['<name>', ...words] : words).map(intern),
    name,
    endsSentence: /[.!?。]["')*\]]*$/.test(tail) && !ABBREVIATION.test(text) && !OPEN_ENDED.test(tail),
    startsLine: !/^[a-z("'`]/.test(text) || tail.endsWith(':'),
    opensQuote: /^[([:,]?["'「]/.test(text),
    closesQuote: /["'」][.,;:!?)\]。]*$/.test(tail),
  };
}
