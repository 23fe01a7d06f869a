import { isObject } from './object.js';

export const MAX_BYTES = 64 * 1024 * 1024;
export const MAX_DEPTH = 200;

export const TOO_LARGE = 'is over the limit of 64 MiB';
export const TOO_DEEP = `is nested deeper than the limit of ${MAX_DEPTH} levels, so what lies below was not read`;

/** Replaces, in place, whatever lies below the depth limit with null, and says whether there was any. */
export function cutBelowDepth(value: unknown, levelsLeft: number = MAX_DEPTH): boolean {
  if (!isObject(value) && !Array.isArray(value)) return false;
  const members = value as Record<string, unknown>;
  let wasCut = false;
  for (const key in members) {
    const member = members[key];
    if (typeof member !== 'object' || member === null) continue;
    if (levelsLeft === 1) members[key] = null;
    if (levelsLeft === 1 || cutBelowDepth(member, levelsLeft - 1)) wasCut = true;
  }
  return wasCut;
}
