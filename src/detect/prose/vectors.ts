import { readFileSync } from 'node:fs';
import { hashOf } from './hash.js';

/** Built by scripts/train-vectors.py, which describes the format. */
const FILE = new URL('../../../model/words.bin', import.meta.url);

export const DIMENSIONS = 96;
/** A stored vector has this length. */
export const UNIT = 256;

const SHORTEST_STEM = 5;

let table: { hashes: Int32Array; vectors: Int8Array } | undefined;

function load(): NonNullable<typeof table> {
  const { buffer, byteOffset } = readFileSync(FILE);
  const [count = 0] = new Int32Array(buffer, byteOffset, 1);
  return {
    hashes: new Int32Array(buffer, byteOffset + 8, count),
    vectors: new Int8Array(buffer, byteOffset + 8 + 4 * count, count * DIMENSIONS),
  };
}

export function exactVector(word: string): Int8Array | undefined {
  table ??= load();
  const { hashes, vectors } = table;
  const hash = hashOf(word);
  let low = 0;
  let high = hashes.length;
  while (low < high) {
    const middle = (low + high) >> 1;
    if ((hashes[middle] as number) < hash) low = middle + 1;
    else high = middle;
  }
  return hashes[low] === hash ? vectors.subarray(low * DIMENSIONS, (low + 1) * DIMENSIONS) : undefined;
}

/** An unknown word borrows from its longest known beginning, which covers inflections, clitics and compounds. */
export function vectorOf(word: string): Int8Array | undefined {
  let vector = exactVector(word);
  for (let length = word.length - 1; !vector && length >= SHORTEST_STEM; length--) {
    vector = exactVector(word.slice(0, length));
  }
  return vector;
}
