import { type Catalog, isObject } from '../model/catalog.js';

export const MAX_BYTES = 64 * 1024 * 1024;
export const MAX_TOOLS = 10_000;
export const MAX_PAGES = 1_000;
export const MAX_DEPTH = 200;

export const TOO_LARGE = 'is over the limit of 64 MiB';
export const TOO_MANY_TOOLS = 'lists more than the limit of 10,000 tools, so the rest were not read';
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

/** Trims a catalog to the limits in place, so that the part within them can still be judged. Returns the problems. */
export function trimToLimits(catalog: Catalog): string[] {
  const problems: string[] = [];
  if (catalog.tools?.splice(MAX_TOOLS).length) problems.push(`it ${TOO_MANY_TOOLS}`);
  if (cutBelowDepth(catalog)) problems.push(`it ${TOO_DEEP}`);
  return problems;
}
