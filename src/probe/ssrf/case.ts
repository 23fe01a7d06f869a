import type { Shape } from '../arguments/shapes.js';
import type { ProbeCase } from '../fault-class.js';
import type { PendingOutcome } from '../outcome.js';
import type { Conditions } from '../settings.js';
import type { Caller } from './caller.js';

export interface SsrfCase extends ProbeCase {
  /** It applies to a parameter that takes one of these. */
  shapes: Shape[];
  /** It may leave a server slow, or end it, so it runs after the others, and only where the control works. */
  isTaxing?: boolean;
  /** Its outcome is absent when it made no call. */
  run(caller: Caller): Promise<PendingOutcome | undefined>;
}

export const sealedOnly = ({ mode }: Conditions): string | undefined =>
  mode === 'local' ? 'it needs the sealed mode' : undefined;
