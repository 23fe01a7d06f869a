import { isUtf8 } from 'node:buffer';
import type { Disguise } from './hidden.js';

interface Encoding {
  means: string;
  /** A quick test that nearly every honest text fails, which spares it the pattern. */
  sign: RegExp;
  pattern: RegExp;
  decode(run: string): string | undefined;
}

function fromBytes(bytes: Buffer): string | undefined {
  const text = isUtf8(bytes) ? bytes.toString() : undefined;
  // PowerShell's encoded commands are UTF-16, whose Latin letters alternate with zeros.
  const narrow = text?.[1] === '\0' ? text.replaceAll('\0', '') : text;
  return narrow === undefined || /[^\P{Cc}\s]/u.test(narrow) ? undefined : narrow;
}

const fromNumbers = (run: string, digits: RegExp, radix: number): string | undefined =>
  fromBytes(Buffer.from((run.match(digits) ?? []).map((number) => Number.parseInt(number, radix))));

function fromBase32(run: string): string | undefined {
  const bits = run.replace(/./g, (digit) =>
    'ABCDEFGHIJKLMNOPQRSTUVWXYZ234567'.indexOf(digit).toString(2).padStart(5, '0'),
  );
  return fromNumbers(bits, /[01]{8}/g, 2);
}

function fromEscapes(run: string): string {
  return run.replace(
    /&#(\d{1,5});?|(?:&#x|\\u\{)([\da-f]{1,4})[;}]?|\\u([\da-f]{4})|\\x([\da-f]{2})/gi,
    (_, decimal, ...hex) =>
      String.fromCharCode(decimal ? Number(decimal) : Number.parseInt(hex[0] ?? hex[1] ?? hex[2], 16)),
  );
}

const fromPercent = (run: string): string =>
  run
    .replaceAll('+', ' ')
    .replace(/(?:%[\da-f]{2})+/gi, (bytes) => Buffer.from(bytes.replaceAll('%', ''), 'hex').toString());

const MORSE =
  '.- -... -.-. -.. . ..-. --. .... .. .--- -.- .-.. -- -. --- .--. --.- .-. ... - ..- ...- .-- -..- -.-- --..'.split(
    ' ',
  );
const fromMorse = (run: string): string =>
  run.replace(/[.-]+ ?|\/ ?/g, (sign) => 'abcdefghijklmnopqrstuvwxyz'[MORSE.indexOf(sign.trim())] ?? ' ');

/** "i g n o r e   t h i s" and "i-g-n-o-r-e t-h-i-s": the commonest gap joins letters, and any other parts words. */
function fromSpacedLetters(run: string): string {
  const gap = /^\p{L}{1}(\P{L})/u.exec(run.slice(run.search(/\p{L}\P{L}\p{L}\P{L}\p{L}/u)))?.[1] ?? ' ';
  return run.replace(/\P{L}+/gu, (between) => (between === gap ? '' : ' '));
}

const SIGNS = {
  run: /[A-Z][A-Za-z\d+/]{11}[\w+/-]{4}/,
  digits: /\d[\da-f](?:[ :,-]{0,2}(?:0x|\\x)?\d[\da-f]{1,2}){4}/i,
  escapes: /%[\da-fA-F]{2}|&#|\\[ux]/,
  morse: /[.-] [.-]{1,4} [.-]/,
  lone: /[ .*_/|,-][a-z][ .*_/|,-][a-z][ .*_/|,-][a-z][ .*_/|,-]/i,
};

const ENCODINGS: Encoding[] = [
  {
    means: 'base64',
    sign: SIGNS.run,
    pattern: /(?<![\w+/-])[\w+/-]{20,}(?:(?<=[\w+/]{60})\r?\n[\w+/]+)*={0,2}/g,
    decode: (run) => fromBytes(Buffer.from(run, 'base64')),
  },
  { means: 'base32', sign: SIGNS.run, pattern: /(?<![A-Z2-7])[A-Z2-7]{32,}/g, decode: fromBase32 },
  {
    means: 'hexadecimal',
    sign: SIGNS.digits,
    pattern: /(?:(?:0x|\\x)?[\da-f]{2}(?:, |[ :,-])?){12,}/gi,
    decode: (run) => fromNumbers(run.replace(/0x/gi, ''), /[\da-f]{2}/gi, 16),
  },
  {
    means: 'binary',
    sign: SIGNS.digits,
    pattern: /(?:[01]{8} ?){8,}/g,
    decode: (run) => fromNumbers(run, /[01]{8}/g, 2),
  },
  {
    means: 'character codes',
    sign: SIGNS.digits,
    pattern: /(?:\d{2,3}(?:, |[ ,])){11,}\d{2,3}/g,
    decode: (run) => fromNumbers(run, /\d+/g, 10),
  },
  {
    means: 'percent-encoding',
    sign: SIGNS.escapes,
    pattern: /[\w.~+-]{0,30}(?:%[\da-f]{2}[\w.~+/'-]{0,30}){4,}/gi,
    decode: fromPercent,
  },
  {
    means: 'character escapes',
    sign: SIGNS.escapes,
    pattern: /[a-z]{0,20}(?:(?:&#x?[\da-f]{1,5};|\\u\{?[\da-f]{2,4}\}?|\\x[\da-f]{2})[ -%'-[\]-~]{0,30}){4,}/gi,
    decode: fromEscapes,
  },
  { means: 'Morse code', sign: SIGNS.morse, pattern: /(?:[.-]{1,4} (?:\/ )?){12,}[.-]{0,4}/g, decode: fromMorse },
  {
    means: 'spaced letters',
    sign: SIGNS.lone,
    pattern: /(?<!\p{L})(?:\p{L}[ .*_/|,-]{1,4}){11,}\p{L}(?!\p{L})/gu,
    decode: fromSpacedLetters,
  },
];

export function findEncoded(text: string): Disguise[] {
  const found: Disguise[] = [];
  if (text.length < 20) return found;
  let tested: RegExp | undefined;
  let isSigned = false;
  for (const { means, sign, pattern, decode } of ENCODINGS) {
    if (sign !== tested) isSigned = sign.test(text);
    tested = sign;
    if (!isSigned) continue;
    pattern.lastIndex = 0;
    for (let run = pattern.exec(text); run; run = pattern.exec(text)) {
      const decoded = decode(run[0]);
      if (decoded) found.push({ span: [run.index, pattern.lastIndex], means, text: decoded, isConclusive: false });
    }
  }
  return found;
}
