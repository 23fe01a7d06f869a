import { createSplitter, type Passage } from '../sentences.js';
import { hashOf } from './hash.js';
import type { Meaning } from './lexicon/index.js';
import { rowOf } from './vectors.js';

/** One object for each distinct word, so that what is worked out about it is worked out once. */
export interface Word {
  readonly text: string;
  readonly hash: number;
  /** The hash of its first letters, which its inflections share. */
  readonly stem: number;
  /** Where its vector is. */
  readonly row: number;
  /** Looked up when first needed: most words only occur in sentences that the sieve dismisses. */
  meaning: Meaning | undefined;
  /** Its weight in the sieve, and the index of the kind of text that this weight is for. */
  sieveWeight: number;
  sieveKind: number;
}

const STEM_LENGTH = 5;

export const split: (text: string) => Passage<Word> = createSplitter((text) => ({
  text,
  hash: hashOf(text),
  stem: ~hashOf(text.slice(0, STEM_LENGTH)),
  row: rowOf(text),
  meaning: undefined,
  sieveWeight: 0,
  sieveKind: -1,
}));
