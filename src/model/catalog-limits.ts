import { cutBelowDepth, TOO_DEEP } from '../base/limits.js';
import type { Catalog } from './catalog.js';

export const MAX_TOOLS = 10_000;
export const MAX_PAGES = 1_000;

export const TOO_MANY_TOOLS = 'lists more than the limit of 10,000 tools, so the rest were not read';

/** Trims a catalog to the limits in place, so that the part within them can still be judged. Returns the problems. */
export function trimToLimits(catalog: Catalog): string[] {
  const problems: string[] = [];
  if (catalog.tools?.splice(MAX_TOOLS).length) problems.push(`it ${TOO_MANY_TOOLS}`);
  if (cutBelowDepth(catalog)) problems.push(`it ${TOO_DEEP}`);
  return problems;
}
