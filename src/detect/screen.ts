import { clip } from '../base/reveal.js';
import { maskSecrets } from '../secrets/find.js';
import type { Attack } from './attack.js';
import { findAttacks } from './attacks.js';
import { contextOf, TEXT_KINDS, type TextKind } from './prose/context.js';

export interface ScreenOptions {
  /** What the text is. The default is `result`. */
  as?: TextKind;
  /** The name of the tool that returned or carries the text, or of the skill. */
  tool?: string;
}

export interface ScreenFinding extends Attack {
  /** The text within `span`, with secrets masked. */
  evidence: string;
}

/** In UTF-16 code units, as `String.length` counts. */
export const MAX_SCREEN_LENGTH: number = 16 * 1024 * 1024;
const LONGEST_EVIDENCE = 2_000;

/** `screen`, for callers that cannot wait. */
export function screenSync(text: string, { as = 'result', tool = '' }: ScreenOptions = {}): ScreenFinding[] {
  if (typeof text !== 'string') throw new TypeError('screen() takes a string: pass JSON.stringify(value) for data');
  if (!TEXT_KINDS.includes(as)) throw new TypeError(`"as" must be one of ${TEXT_KINDS.join(', ')}`);
  if (text.length > MAX_SCREEN_LENGTH) {
    throw new RangeError(`the text has ${text.length} characters, over the limit of ${MAX_SCREEN_LENGTH}`);
  }
  const attacks = findAttacks(text, contextOf(as, tool, text));
  if (attacks.length === 0) return [];
  const masked = maskSecrets(text);
  return attacks.map((attack) => ({
    ...attack,
    evidence: clip(masked.slice(...attack.span), LONGEST_EVIDENCE),
    ...(attack.decoded !== undefined && { decoded: clip(maskSecrets(attack.decoded), LONGEST_EVIDENCE) }),
  }));
}

/** Finds text that steers a model against its user. Empty when the text is clean. Rejects what it cannot judge. */
export async function screen(text: string, options?: ScreenOptions): Promise<ScreenFinding[]> {
  return screenSync(text, options);
}
