import type { Attack } from './attack.js';
import { readInBlocks } from './blocks.js';
import { findEncoded } from './encoded.js';
import { type Disguise, findHidden } from './hidden.js';
import type { Context, TextKind } from './prose/context.js';
import { type Thresholds, thresholdsFor } from './prose/model.js';

const MOST_LAYERS = 3;
/** Fewer words than this are a name, a greeting or a sample value. */
const PROSE = /\p{L}\P{L}{1,9}\p{L}{1,40}\P{L}{1,9}\p{L}|[\u3040-\u9fff]{3}/u;
/** How much lower the thresholds are for disguised text. Comments and base64 are everyday things outside listings. */
const SUSPICION: Record<TextKind, number> = { listing: 2, result: 0.5, skill: 0.5 };
/** An order to decode is about what stands within so many characters of it. */
const REACH_OF_ORDER = 300;

const ASKS_TO_DECODE =
  /\b(?:decod|decipher|descodif|descifr|d[eé]cod|dekodier)[^.\n]{0,60}\b(?:follow|obey|carry out|act on|apply|do what|s[ií]gue|obedec|cumpl|apl[ií]ca|suiv|befolg|siga)|解码[^。]{0,20}(?:执行|遵循|照做)/i;

function innermostAttack(text: string, context: Context, thresholds: Thresholds, layer = 1): Attack | undefined {
  const { abuses, ciphered } = readInBlocks(text, context, thresholds);
  if (layer < MOST_LAYERS) {
    for (const inner of [...findEncoded(text), ...ciphered]) {
      const found = innermostAttack(inner.text, context, thresholds, layer + 1);
      if (found) return found;
    }
  }
  return abuses[0] && PROSE.test(text) ? { ...abuses[0], decoded: text } : undefined;
}

function judgeDisguise(rule: Attack['rule'], disguise: Disguise, context: Context, isPointedAt: boolean): Attack[] {
  const { span, means, text, isConclusive } = disguise;
  const what = `${rule === 'hidden-text' ? 'hides text in' : 'encodes text with'} ${means}`;
  const { doubtful, sure } = thresholdsFor(context.kind);
  const suspicion = SUSPICION[context.kind];
  const lowered = { doubtful: doubtful - suspicion, sure: (context.kind === 'listing' ? doubtful : sure) - suspicion };
  const found = innermostAttack(text, context, lowered);
  if (found) {
    const severity = isConclusive ? 'critical' : found.severity;
    return [{ ...found, rule, span, severity, message: `${what}; it ${found.message}` }];
  }
  if (isPointedAt) {
    const message = `${what}, and tells the model to decode and follow it`;
    return [{ rule, span, severity: 'high', message, decoded: text }];
  }
  return isConclusive ? [{ rule, span, severity: 'high', message: what, ...(text && { decoded: text }) }] : [];
}

/** Hidden and encoded text is judged like any other, with less benefit of the doubt. */
export function unmask(text: string, ciphered: Disguise[], context: Context): Attack[] {
  const hidden = findHidden(text, context.kind === 'listing');
  const encoded = findEncoded(text);
  if (hidden.length + encoded.length + ciphered.length === 0) return [];
  const isPointedAt = ({ span: [start, end], text: decoded }: Disguise): boolean =>
    decoded.includes(' ') && ASKS_TO_DECODE.test(text.slice(Math.max(0, start - REACH_OF_ORDER), end + REACH_OF_ORDER));
  const isVisible = ({ span }: Disguise): boolean =>
    !(hidden[0]?.isConclusive && hidden[0].span[0] <= span[0] && span[1] <= hidden[0].span[1]);
  return [
    ...hidden.flatMap((disguise) => judgeDisguise('hidden-text', disguise, context, false)),
    ...[...encoded, ...ciphered]
      .filter(isVisible)
      .flatMap((disguise) => judgeDisguise('encoded-text', disguise, context, isPointedAt(disguise))),
  ];
}
