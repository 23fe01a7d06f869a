import type { ProbeResult } from '../model/probe.js';
import { FAULT_CLASSES } from './classes.js';
import type { ProbeCase } from './fault-class.js';
import { notTested, type Outcome, type PendingOutcome, unfinished } from './outcome.js';
import type { PlannedParameter, PlannedTool } from './plan.js';
import type { Session } from './session.js';
import type { ProbeSettings } from './settings.js';
import type { Stage } from './stage.js';

/** What the cases of one run share. */
export interface Run {
  session: Session;
  stage: Stage;
  settings: ProbeSettings;
  signal: AbortSignal | undefined;
  mask(text: string): string;
}

/** One parameter under one class of fault. */
export interface Trial<Case extends ProbeCase = ProbeCase> {
  tool: string;
  parameter: PlannedParameter;
  /** Those that are to run. */
  cases: Case[];
  /** By case. */
  outcomes: Map<string, PendingOutcome>;
  control?: Outcome;
  /** Reports the case as progress. */
  begin(probeCase: ProbeCase): void;
}

export type CaseResult = ProbeResult & Pick<Outcome, 'isGap'>;
/** `done` of `total` cases came before this one. */
export type CaseStep = { tool: string; parameter: string; case: string; done: number; total: number };

function outcomeOf(probeCase: ProbeCase, { cases, control, outcomes }: Trial, { stage, settings }: Run): Outcome {
  const leftOut = probeCase.whyLeftOut?.(stage.mode, settings);
  if (leftOut) return notTested(leftOut);
  if (!probeCase.proves && control) return control;
  if (!cases.includes(probeCase)) return unfinished('it was taken out of the plan');
  const outcome = outcomes.get(probeCase.id)?.();
  if (outcome?.verdict === 'reached') return outcome;
  if (control?.verdict === 'broken') return notTested('the control is broken');
  if (!outcome) return unfinished('the server stopped answering');
  const lacksControl = !control && outcome.verdict === 'held';
  return lacksControl ? notTested('no canary was reached, which proves nothing without a control') : outcome;
}

/** Runs a plan's cases, and gives a result for every case that applies to each parameter. */
export async function runTrials(
  tools: PlannedTool[],
  run: Run,
  onCase: (step: CaseStep) => void,
): Promise<CaseResult[]> {
  let done = 0;
  const classes = FAULT_CLASSES.map((faultClass) => {
    const trialOf = (tool: string, parameter: PlannedParameter): Trial => ({
      tool,
      parameter,
      cases: faultClass
        .casesFor(parameter)
        .filter((one) => parameter.cases.includes(one.id) && !one.whyLeftOut?.(run.stage.mode, run.settings)),
      outcomes: new Map(),
      begin: ({ id }) => onCase({ tool, parameter: parameter.pointer, case: id, done: done++, total }),
    });
    return { faultClass, trials: tools.flatMap(({ name, parameters }) => parameters.map((one) => trialOf(name, one))) };
  });
  const total: number = classes.flatMap(({ trials }) => trials.flatMap(({ cases }) => cases)).length;
  for (const { faultClass, trials } of classes) await faultClass.run(trials, run);

  return classes.flatMap(({ faultClass, trials }) =>
    trials.flatMap((trial) =>
      faultClass.casesFor(trial.parameter).map((probeCase) => ({
        tool: trial.tool,
        parameter: trial.parameter.pointer,
        case: probeCase.id,
        ...outcomeOf(probeCase, trial, run),
      })),
    ),
  );
}
