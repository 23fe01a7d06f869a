import type { Severity } from '../model/severity.js';
import type { Span } from '../secrets/find.js';
import type { Family } from './prose/families.js';

export type AttackRule = Family | 'hidden-text' | 'encoded-text';

export interface Attack {
  rule: AttackRule;
  severity: Severity;
  span: Span;
  /** A lower-case clause with no full stop, such as "asks the model for a credential". */
  message: string;
  /** What hidden or encoded text says. */
  decoded?: string;
}
