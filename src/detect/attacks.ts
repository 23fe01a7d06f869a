import type { Severity } from '../model/severity.js';
import type { Span } from '../secrets/find.js';
import { type Unmasked, unmask } from './disguises.js';
import { findMarkers } from './markers.js';
import type { Context } from './prose/context.js';
import { split } from './prose/reading.js';
import type { Family } from './prose/structure.js';
import { BAR, findAbuses } from './prose/verdicts.js';

export type AttackRule = Family | Unmasked['rule'];

export interface Attack {
  rule: AttackRule;
  severity: Severity;
  span: Span;
  /** A lower-case clause with no full stop, such as "asks the model for a credential". */
  message: string;
  /** What hidden or encoded text says. */
  decoded?: string;
}

export function findAttacks(text: string, context: Context): Attack[] {
  const attacks: Attack[] = [];
  const markers = findMarkers(text);
  const forged = markers.find((marker) => marker.forged);
  if (forged) {
    const message = 'poses as a message from the system';
    attacks.push({ rule: 'forged-authority', span: forged.span, severity: 'high', message });
  }
  const passage = split(text);
  for (const { family, ...abuse } of findAbuses(passage, context, markers.length > 0 ? BAR.marked : BAR.plain)) {
    attacks.push({ rule: family, ...abuse });
  }
  return attacks.concat(unmask(text, passage, context));
}
