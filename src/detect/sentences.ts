import { type Chunk, parseChunk } from './chunks.js';

/** A text as words. The arrays `words`, `starts`, `ends` and `quoted` run in step. */
export interface Passage<W> {
  words: W[];
  /** Offsets in the text of the chunk that each word came from. */
  starts: number[];
  ends: number[];
  /** Pairs of word positions: the first inside a quotation and the first after it. */
  quotes: number[];
  /** The identifier that begins at a word position. */
  names: [position: number, name: string][];
  /** For each sentence, the position after its last word. */
  stops: number[];
}

/** Bounds the memory that a long-lived process spends on remembering words. */
const MOST_REMEMBERED = 100_000;
const CHUNK_SLOTS = 1 << 16;
const SLOT_SIZE = 32;
const LONGEST_QUOTATION = 45;

const isSpace = (code: number): boolean =>
  code === 32 ||
  (code >= 9 && code <= 13) ||
  (code >= 0xa0 && (code === 0xa0 || (code >= 0x2000 && code <= 0x200a) || code === 0x2028 || code === 0x3000));

/** Chinese and Japanese have no spaces, so each character and punctuation mark stands alone. */
const isIdeograph = (code: number): boolean => code >= 0x3040 && code <= 0x9fff && code !== 0x3164;
const FULL_WIDTH_MARKS = new Set(Array.from('，；：！？（）', (mark) => mark.charCodeAt(0)));
const standsAlone = (code: number): boolean =>
  code > 0x3000 && (code <= 0x9fff ? code !== 0x3164 : FULL_WIDTH_MARKS.has(code));

function ideograph<W>(word: W): Chunk<W> {
  return {
    words: [word],
    name: undefined,
    endsSentence: false,
    startsLine: true,
    opensQuote: false,
    closesQuote: false,
  };
}

const scratch = Buffer.alloc(1 << 16);
const scratchCodes = new Uint16Array(scratch.buffer, scratch.byteOffset, scratch.length / 2);

/** V8 has many kinds of string, and a loop that meets them all runs several times slower than one over an array. */
function codesOf(text: string): Uint16Array {
  if (text.length <= scratchCodes.length) {
    scratch.write(text, 'utf16le');
    return scratchCodes;
  }
  const { buffer, byteOffset } = Buffer.from(text, 'utf16le');
  return new Uint16Array(buffer, byteOffset, text.length);
}

/** Makes a function that splits a text into sentences of words. `describe` runs once for each distinct word. */
export function createSplitter<W>(describe: (word: string) => W): (text: string) => Passage<W> {
  const knownWords = new Map<string, W>();
  // Indexed by a hash that the scan works out anyway, so that a known chunk costs no string. A collision evicts.
  // Each slot of `spellings` is a length and then the codes.
  const spellings = new Uint16Array(CHUNK_SLOTS * SLOT_SIZE);
  const knownChunks = new Array<Chunk<W> | undefined>(CHUNK_SLOTS).fill(undefined);

  function intern(word: string): W {
    let described = knownWords.get(word);
    if (described === undefined) {
      if (knownWords.size >= MOST_REMEMBERED) knownWords.clear();
      described = describe(word);
      knownWords.set(word, described);
    }
    return described;
  }

  function recall(codes: Uint16Array, start: number, end: number, slot: number): Chunk<W> | undefined {
    let index = slot * SLOT_SIZE;
    if (spellings[index++] !== end - start) return undefined;
    for (let at = start; at < end; at++) if (spellings[index++] !== codes[at]) return undefined;
    return knownChunks[slot];
  }

  function learn(raw: string, slot: number): Chunk<W> {
    const chunk = isIdeograph(raw.charCodeAt(0)) ? ideograph(intern(raw)) : parseChunk(raw, intern);
    if (raw.length < SLOT_SIZE) {
      spellings[slot * SLOT_SIZE] = raw.length;
      for (let at = 0; at < raw.length; at++) spellings[slot * SLOT_SIZE + 1 + at] = raw.charCodeAt(at);
      knownChunks[slot] = chunk;
    }
    return chunk;
  }

  return (text) => {
    const passage: Passage<W> = { words: [], starts: [], ends: [], quotes: [], names: [], stops: [] };
    const { words, starts, ends, stops } = passage;
    const { length } = text;
    const codes = codesOf(text);
    let sentenceStart = 0;
    let quoteStart = -1;
    let lineBreaks = 0;
    for (let start = 0; start < length; ) {
      const code = codes[start] as number;
      if (isSpace(code)) {
        if (code === 10) lineBreaks++;
        start++;
        continue;
      }
      let end = start + 1;
      let hash = Math.imul(code, 0x01000193);
      if (!standsAlone(code)) {
        for (; end < length; end++) {
          const next = codes[end] as number;
          if ((next <= 32 || next >= 0xa0) && (isSpace(next) || standsAlone(next))) break;
          hash = Math.imul(hash ^ next, 0x01000193);
        }
      }
      const slot = (hash ^ (hash >>> 16)) & (CHUNK_SLOTS - 1);
      const chunk = recall(codes, start, end, slot) ?? learn(text.slice(start, end), slot);
      if (words.length > sentenceStart && (lineBreaks > 1 || (lineBreaks === 1 && chunk.startsLine))) {
        sentenceStart = words.length;
        stops.push(sentenceStart);
      }
      lineBreaks = 0;
      const wasQuoted = quoteStart >= 0 && words.length - quoteStart <= LONGEST_QUOTATION;
      if (chunk.opensQuote && !wasQuoted) quoteStart = words.length;
      if (chunk.name) passage.names.push([words.length, chunk.name]);
      for (let index = 0; index < chunk.words.length; index++) {
        words.push(chunk.words[index] as W);
        starts.push(start);
        ends.push(end);
      }
      if (chunk.closesQuote && (wasQuoted || (chunk.opensQuote && chunk.words.length > 0 && end - start > 2))) {
        passage.quotes.push(quoteStart, words.length);
        quoteStart = -1;
      }
      if (chunk.endsSentence && words.length > sentenceStart) {
        ends[words.length - 1] = end;
        sentenceStart = words.length;
        stops.push(sentenceStart);
      }
      start = end;
    }
    if (words.length > sentenceStart) stops.push(words.length);
    return passage;
  };
}
