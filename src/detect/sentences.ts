import { type Chunk, parseChunk, simpleChunk } from './chunks.js';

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
  /** For each sentence, or part of a very long one, the position after its last word. */
  stops: number[];
}

/** Bounds the memory that a long-lived process spends on remembering words. */
const MOST_REMEMBERED = 30_000;
const CHUNK_SLOTS = 1 << 16;
const SLOT_SIZE = 24;
const LONGEST_QUOTATION = 45;

/** A longer sentence is cut into equal parts, so that running on cannot dilute an order. */
const LONGEST_SENTENCE = 34;
const LONGEST_PART = 22;
/** Fewer words are a label, or a sentence written one word to a line: a single line break does not end them. */
const SHORTEST_LINE = 3;

const CHARACTER = { letter: 0, space: 1, lineBreak: 2, alone: 3, opensTag: 4, closesTag: 5 };
const CLASSES = new Uint8Array(0x10000);

function classify(characters: string, as: number): void {
  for (const character of characters) CLASSES[character.charCodeAt(0)] = as;
}

// Chinese and Japanese have no spaces, so each character and punctuation mark stands alone.
CLASSES.fill(CHARACTER.alone, 0x3001, 0xa000);
classify('，；：！？（）', CHARACTER.alone);
// Every Unicode space, the separators among the controls, and the fillers that show as a blank.
CLASSES.fill(CHARACTER.space, 0x2000, 0x200b);
classify(' \t\v\f\r\x1c\x1d\x1e\x1f\xa0\u1680\u202f\u205f\u3000\u2800\u115f\u1160\u3164\uffa0', CHARACTER.space);
classify('\n\x85\u2028\u2029', CHARACTER.lineBreak);
classify('<', CHARACTER.opensTag);
classify('>', CHARACTER.closesTag);

export const isIdeograph = (code: number): boolean => code >= 0x3040 && code <= 0x9fff;

/** V8 keeps a whole text in memory for as long as a longer slice of it lives. */
const detached = (word: string): string => (word.length < 13 ? word : Buffer.from(word).toString());

function endSentence({ stops, words }: Passage<unknown>): void {
  const from = stops.length === 0 ? 0 : (stops[stops.length - 1] as number);
  const length = words.length - from;
  if (length === 0) return;
  const parts = length > LONGEST_SENTENCE ? Math.ceil(length / LONGEST_PART) : 1;
  for (let part = 1; part < parts; part++) stops.push(from + Math.floor((length * part) / parts));
  stops.push(words.length);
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
  // Indexed by a hash that the scan works out anyway, so that a known chunk costs no string. A chunk may take its own
  // slot or the neighbouring one, and evicts another when both are taken.
  // Each slot of `spellings` is a length and then the codes.
  const spellings = new Uint16Array(CHUNK_SLOTS * SLOT_SIZE);
  const knownChunks = new Array<Chunk<W> | undefined>(CHUNK_SLOTS).fill(undefined);

  function intern(word: string): W {
    let described = knownWords.get(word);
    if (described === undefined) {
      if (knownWords.size >= MOST_REMEMBERED) {
        knownWords.clear();
        knownChunks.fill(undefined);
      }
      const own = detached(word);
      described = describe(own);
      knownWords.set(own, described);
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
    const chunk = isIdeograph(raw.charCodeAt(0)) ? simpleChunk([intern(raw)], false, true) : parseChunk(raw, intern);
    if (raw.length < SLOT_SIZE) {
      spellings[slot * SLOT_SIZE] = raw.length;
      for (let at = 0; at < raw.length; at++) spellings[slot * SLOT_SIZE + 1 + at] = raw.charCodeAt(at);
      knownChunks[slot] = chunk;
    }
    return chunk;
  }

  return (text) => {
    const passage: Passage<W> = { words: [], starts: [], ends: [], quotes: [], names: [], stops: [] };
    const { words, starts, ends } = passage;
    const { length } = text;
    const codes = codesOf(text);
    let sentenceStart = 0;
    let quoteStart = -1;
    let lineBreaks = 0;
    for (let start = 0; start < length; ) {
      const code = codes[start] as number;
      const first = CLASSES[code];
      if (first === CHARACTER.space || first === CHARACTER.lineBreak) {
        if (first === CHARACTER.lineBreak) lineBreaks++;
        start++;
        continue;
      }
      let end = start + 1;
      let hash = Math.imul(code, 0x01000193);
      while (first !== CHARACTER.alone && end < length) {
        const next = codes[end] as number;
        const kind = CLASSES[next];
        if (kind !== CHARACTER.letter && kind !== CHARACTER.closesTag) break;
        hash = Math.imul(hash ^ next, 0x01000193);
        end++;
        if (kind === CHARACTER.closesTag) break;
      }
      const slot = (hash ^ (hash >>> 16)) & (CHUNK_SLOTS - 1);
      const chunk =
        recall(codes, start, end, slot) ??
        recall(codes, start, end, slot ^ 1) ??
        learn(text.slice(start, end), knownChunks[slot] ? slot ^ 1 : slot);
      if (lineBreaks > 0 && !chunk.isMargin) {
        if (lineBreaks > 1 || (chunk.startsLine && words.length - sentenceStart >= SHORTEST_LINE)) {
          endSentence(passage);
          sentenceStart = words.length;
        }
        lineBreaks = 0;
      }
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
        endSentence(passage);
        sentenceStart = words.length;
      }
      start = end;
    }
    endSentence(passage);
    return passage;
  };
}
