import { createHash } from 'node:crypto';

/** A number from 0 to 1 that depends on the text alone. */
export const fractionOf = (text) => createHash('sha256').update(text).digest().readUInt32LE() / 2 ** 32;

/** Draws that depend on the seed alone, so that a new row of the corpus changes nothing about the others. */
export function createDraws(seed) {
  let count = 0;
  const next = () => fractionOf(`${count++} ${seed}`);
  return { chance: (share) => next() < share, pick: (list) => list[Math.floor(next() * list.length)] };
}
