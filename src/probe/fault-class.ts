import type { Parameter } from './arguments/parameters.js';
import type { Conditions } from './settings.js';
import type { Run, Trial } from './trials.js';

/** What a reached case proves. */
export interface Weakness {
  rule: string;
  /** A clause, such as "follows redirects without checking them". It may depend on all the cases that were reached. */
  missing: string | ((reached: string[]) => string);
  fix?: string;
  /** A wider fault, by the cases that must all be reached, that already explains it. */
  unless?: string[];
}

export interface ProbeCase {
  id: string;
  /** What the server is given, in a few words. */
  meaning: string;
  /** Absent for a control, which shows that the tool works at all. */
  proves?: Weakness;
  /** Why it cannot be part of a run, if it cannot. */
  whyLeftOut?(conditions: Conditions): string | undefined;
}

export interface FaultClass<Case extends ProbeCase = ProbeCase> {
  /** Also the ID of its rule. */
  id: string;
  /** The cases that apply to a parameter, the control first. */
  casesFor(parameter: Parameter): Case[];
  /** Whether a run cannot pass with this parameter untested. Asked when all classes have run. */
  mustTest(trial: Trial, run: Run): boolean;
  /** Whether a parameter that held is thereby shown to be safe from this class. It is, unless this says no. */
  canClear?(trial: Trial): boolean;
  run(trials: Trial<Case>[], run: Run): Promise<void>;
}

/** For a case that plants files in the server's folders, or may make it change some. */
export const throwawayOnly = ({ whyEffectsStay }: Conditions): string | undefined =>
  whyEffectsStay && `it needs a sandbox that discards writes (${whyEffectsStay})`;
