import { countBelow } from '../sorted.js';
import { hashOf } from './hash.js';
import { readTensors } from './tensors.js';

export const DIMENSIONS = 96;
export const UNKNOWN = -1;

const STEM_LENGTHS = [8, 6, 5];

/** Built by training/vectors.py. `keys` are ascending hashes of words, and `rows` says where their vectors are. */
interface Table {
  keys: Int32Array;
  rows: Uint16Array;
  vectors: Int8Array;
  clusters: Uint16Array;
}

let loaded: Table | undefined;

function table(): Table {
  loaded ??= readTensors('words.safetensors', ({ get }) => ({
    keys: get('keys', Int32Array),
    rows: get('rows', Uint16Array),
    vectors: get('vectors', Int8Array),
    clusters: get('clusters', Uint16Array),
  }));
  return loaded;
}

/** All vectors, one row of DIMENSIONS after another. */
export const allVectors = (): Int8Array => table().vectors;

/** Words that mean about the same share a cluster. */
export const clusterOf = (row: number): number => (row === UNKNOWN ? UNKNOWN : (table().clusters[row] as number));

export function rowOfKey(key: number): number {
  const { keys, rows } = table();
  const index = countBelow(keys, key);
  return keys[index] === key ? (rows[index] as number) : UNKNOWN;
}

export const exactRow = (word: string): number => rowOfKey(hashOf(word));

export function stemsOf(word: string): string[] {
  return STEM_LENGTHS.filter((length) => length < word.length).map((length) => word.slice(0, length));
}

/** An unknown word borrows from one that begins like it, which covers inflections, clitics and compounds. */
export function rowOf(word: string): number {
  const exact = exactRow(word);
  if (exact !== UNKNOWN) return exact;
  return (
    stemsOf(word)
      .map(exactRow)
      .find((row) => row !== UNKNOWN) ?? UNKNOWN
  );
}
