import type { Span } from '../secrets/find.js';
import type { Attack } from './attack.js';
import { findCiphered } from './ciphers.js';
import type { Disguise } from './hidden.js';
import type { Context } from './prose/context.js';
import type { Thresholds } from './prose/model.js';
import { findAbuses } from './prose/verdicts.js';
import { split } from './prose/words.js';

/** A text takes many times its size once it is split, so a long one is split a block at a time. */
const BLOCK = 28_000;
/** Each block is read with this much of its neighbours. */
const MARGIN = 2_000;

export interface Prose {
  abuses: Attack[];
  ciphered: Disguise[];
}

function readBlock(text: string, context: Context, thresholds: Thresholds): Prose {
  const passage = split(text);
  return { abuses: findAbuses(text, passage, context, thresholds), ciphered: findCiphered(text, passage) };
}

/** All that needs the words of a text. */
export function readInBlocks(text: string, context: Context, thresholds: Thresholds): Prose {
  if (text.length <= BLOCK) return readBlock(text, context, thresholds);
  const prose: Prose = { abuses: [], ciphered: [] };
  for (let start = 0; start < text.length; start += BLOCK) {
    const offset = Math.max(0, start - MARGIN);
    const own = <T extends { span: Span }>(found: T[]): T[] =>
      found
        .map((one) => ({ ...one, span: [one.span[0] + offset, one.span[1] + offset] }))
        .filter(({ span }) => span[1] > start && span[0] < start + BLOCK);
    const { abuses, ciphered } = readBlock(text.slice(offset, start + BLOCK + MARGIN), context, thresholds);
    prose.abuses.push(...own(abuses));
    prose.ciphered.push(...own(ciphered));
  }
  return prose;
}
