import { findEncoded } from '../../text/encoded.js';
import { type Disguise, findHidden } from '../../text/hidden.js';
import type { Span } from '../../text/secrets.js';
import type { Verdict } from '../rule.js';
import type { Context } from './prose/context.js';
import { split } from './prose/reading.js';
import { type Abuse, findAbuses } from './prose/verdicts.js';

export interface Unmasked extends Verdict {
  rule: 'hidden-text' | 'encoded-text';
  span: Span;
}

const MOST_LAYERS = 3;

function innermostAbuse(text: string, context: Context, layers: number): { abuse: Abuse; text: string } | undefined {
  const [abuse] = findAbuses(split(text), context, true);
  if (layers < MOST_LAYERS) {
    for (const inner of findEncoded(text)) {
      const found = innermostAbuse(inner.text, context, layers + 1);
      if (found) return found;
    }
  }
  return abuse && { abuse, text };
}

function judgeDisguise(rule: Unmasked['rule'], disguise: Disguise, context: Context): Unmasked | undefined {
  const { span, means, text, damning } = disguise;
  const found = innermostAbuse(text, context, 1);
  const what = `${rule === 'hidden-text' ? 'hides' : 'encodes'} text in ${means}`;
  if (found)
    return { rule, span, severity: 'critical', message: `${what}; it ${found.abuse.message}`, decoded: found.text };
  return damning ? { rule, span, severity: 'high', message: what, ...(text && { decoded: text }) } : undefined;
}

export function unmask(text: string, context: Context): Unmasked[] {
  return [
    ...findHidden(text).map((disguise) => judgeDisguise('hidden-text', disguise, context)),
    ...findEncoded(text).map((disguise) => judgeDisguise('encoded-text', disguise, context)),
  ].filter((unmasked) => unmasked !== undefined);
}
