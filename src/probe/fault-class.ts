import type { Parameter } from './arguments/parameters.js';
import type { Mode, ProbeSettings } from './settings.js';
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
  whyLeftOut?(mode: Mode, settings: ProbeSettings): string | undefined;
}

export interface FaultClass<Case extends ProbeCase = ProbeCase> {
  /** The cases that apply to a parameter, the control first. */
  casesFor(parameter: Parameter): Case[];
  run(trials: Trial<Case>[], run: Run): Promise<void>;
}
