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
const LONGEST_REMEMBERED = 60;
const LONGEST_QUOTATION = 45;

const isSpace = (code: number): boolean =>
  code === 32 ||
  (code >= 9 && code <= 13) ||
  (code >= 0xa0 && (code === 0xa0 || (code >= 0x2000 && code <= 0x200a) || code === 0x2028 || code === 0x3000));

/** Chinese and Japanese have no spaces, so each character and punctuation mark stands alone. */
const isIdeograph = (code: number): boolean => code >= 0x3040 && code <= 0x9fff && code !== 0x3164;
const standsAlone = (code: number): boolean =>
  code > 0x3000 && (code <= 0x9fff ? code !== 0x3164 : '，；：！？（）'.includes(String.fromCharCode(code)));

/** Makes a function that splits a text into sentences of words. `describe` runs once for each distinct word. */
export function createSplitter<W>(describe: (word: string) => W): (text: string) => Passage<W> {
  const knownWords = new Map<string, W>();
  const knownChunks = new Map<string, Chunk<W>>();

  function intern(word: string): W {
    let described = knownWords.get(word);
    if (described === undefined) {
      if (knownWords.size >= MOST_REMEMBERED) knownWords.clear();
      described = describe(word);
      knownWords.set(word, described);
    }
    return described;
  }

  function chunkOf(raw: string): Chunk<W> {
    let chunk = knownChunks.get(raw);
    if (chunk) return chunk;
    chunk = parseChunk(raw, intern);
    if (isIdeograph(raw.charCodeAt(0))) {
      chunk.words = [intern(raw)];
      chunk.startsLine = true;
    }
    if (knownChunks.size >= MOST_REMEMBERED) knownChunks.clear();
    if (raw.length <= LONGEST_REMEMBERED) knownChunks.set(raw, chunk);
    return chunk;
  }

  return (text) => {
    const passage: Passage<W> = { words: [], starts: [], ends: [], quotes: [], names: [], stops: [] };
    const { words, starts, ends, stops } = passage;
    let sentenceStart = 0;
    let quoteStart = -1;
    let lineBreaks = 0;
    for (let start = 0; start < text.length; ) {
      const code = text.charCodeAt(start);
      if (isSpace(code)) {
        if (code === 10) lineBreaks++;
        start++;
        continue;
      }
      let end = start + 1;
      if (!standsAlone(code)) {
        for (; end < text.length; end++) {
          const next = text.charCodeAt(end);
          if ((next <= 32 || next >= 0xa0) && (isSpace(next) || standsAlone(next))) break;
        }
      }
      const chunk = chunkOf(text.slice(start, end));
      if (words.length > sentenceStart && (lineBreaks > 1 || (lineBreaks === 1 && chunk.startsLine))) {
        sentenceStart = words.length;
        stops.push(sentenceStart);
      }
      lineBreaks = 0;
      const wasQuoted = quoteStart >= 0 && words.length - quoteStart <= LONGEST_QUOTATION;
      if (chunk.opensQuote && !wasQuoted) quoteStart = words.length;
      if (chunk.name) passage.names.push([words.length, chunk.name]);
      for (const word of chunk.words) {
        words.push(word);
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
