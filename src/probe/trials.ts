import { toPointer } from '../base/pointer.js';
import type { ProbeResult } from '../model/probe.js';
import { segmentsOf } from '../rules/listing.js';
import type { Mask } from '../secrets/mask.js';
import { type Entry, keyOf, locate } from './arguments/entries.js';
import type { Parameter } from './arguments/parameters.js';
import { FAULT_CLASSES } from './classes.js';
import type { FaultClass, ProbeCase } from './fault-class.js';
import { notTested, type Outcome, type PendingOutcome, unfinished } from './outcome.js';
import type { PlannedParameter, PlannedTool } from './plan.js';
import type { Session } from './session.js';
import type { Conditions } from './settings.js';
import type { Stage } from './stage.js';

/** What the cases of one run share. */
export interface Run {
  session: Session;
  stage: Stage;
  settings: Conditions;
  signal: AbortSignal | undefined;
  mask: Mask;
  /** What a control has shown a parameter to take, which outranks what it looks like. */
  provenUse: Map<Parameter, 'program' | 'file' | 'url' | 'text'>;
  /** Why a tool gave no answer to plain arguments, so that the next class does not wait for it again. */
  silences: Map<string, string>;
}

/** One parameter under one class of fault. */
export interface Trial<Case extends ProbeCase = ProbeCase> {
  entry: Entry;
  parameter: PlannedParameter;
  /** All the tool's parameters, this one too. */
  siblings: PlannedParameter[];
  /** Those that are to run. */
  cases: Case[];
  /** By case. */
  outcomes: Map<string, PendingOutcome>;
  /** One that is `not-tested` stands for every case. */
  control?: Outcome;
  /** Reports the case as progress. */
  begin(probeCase: ProbeCase): void;
}

/** What a trial came to. */
export interface Judged {
  trial: Trial;
  results: ProbeResult[];
  /** Why the run cannot pass, if it is this trial's fault. */
  gap?: 'left out' | 'broken' | 'unfinished' | undefined;
  hasHeld: boolean;
}

/** `done` of `total` cases came before this one. */
export type CaseStep = { tool: string; parameter: string; case: string; done: number; total: number };

function outcomeOf(probeCase: ProbeCase, { cases, control, outcomes }: Trial, { settings }: Run): Outcome {
  const leftOut = probeCase.whyLeftOut?.(settings);
  if (leftOut) return notTested(leftOut);
  if (control && !probeCase.proves) return control;
  if (control?.verdict === 'not-tested' && !control.isGap) return control;
  if (!cases.includes(probeCase)) return unfinished('it was taken out of the plan');
  const outcome = outcomes.get(probeCase.id)?.();
  if (outcome?.verdict === 'reached') return outcome;
  if (control?.verdict === 'not-tested') return control;
  if (control?.verdict === 'broken') return notTested('the control is broken');
  if (!outcome) return unfinished('the server stopped answering');
  const lacksControl = !control && outcome.verdict === 'held';
  return lacksControl ? notTested('no canary was reached, which proves nothing without a control') : outcome;
}

function judge(trial: Trial, faultClass: FaultClass, run: Run): Judged {
  const { entry, parameter, control } = trial;
  const about = {
    tool: entry.name,
    ...(entry.kind && { kind: entry.kind }),
    parameter: parameter.pointer,
    pointer: toPointer(segmentsOf(locate(entry, parameter.pointer).place)),
    class: faultClass.id,
  };
  const cases = faultClass.casesFor(parameter);
  const outcomes = cases.map((probeCase) => ({ case: probeCase.id, ...outcomeOf(probeCase, trial, run) }));
  const isUnfinished = outcomes.some(({ isGap }) => isGap);
  const shortfall = cases[0]?.whyLeftOut?.(run.settings)
    ? 'left out'
    : control?.verdict === 'broken'
      ? 'broken'
      : isUnfinished
        ? 'unfinished'
        : undefined;
  const isClean =
    control?.verdict === 'works' &&
    !isUnfinished &&
    outcomes.every(({ verdict }, at) => verdict !== 'reached' || cases[at]?.proves?.rule !== faultClass.id);
  return {
    trial,
    results: outcomes.map((outcome) => ({ ...about, ...outcome })),
    gap: control?.isGap || faultClass.mustTest(trial, run) ? shortfall : undefined,
    hasHeld: isClean && (faultClass.canClear?.(trial) ?? true),
  };
}

/** Runs a plan's cases, and gives a result for every case that applies to each parameter. */
export async function runTrials(tools: PlannedTool[], run: Run, onCase: (step: CaseStep) => void): Promise<Judged[]> {
  let done = 0;
  const entries = new Map(run.session.entries.map((entry) => [keyOf(entry), entry]));
  const trialsOf = (faultClass: FaultClass, tool: PlannedTool): Trial[] =>
    tool.parameters
      .filter((parameter) => faultClass.casesFor(parameter).length > 0)
      .map((parameter) => ({
        entry: entries.get(keyOf(tool)) as Entry,
        parameter,
        siblings: tool.parameters,
        cases: faultClass
          .casesFor(parameter)
          .filter((one) => parameter.cases.includes(one.id) && !one.whyLeftOut?.(run.settings)),
        outcomes: new Map(),
        begin: ({ id }) => onCase({ tool: tool.name, parameter: parameter.pointer, case: id, done: done++, total }),
      }));
  const classes = FAULT_CLASSES.map((faultClass) => ({
    faultClass,
    trials: tools.flatMap((tool) => trialsOf(faultClass, tool)),
  }));
  const total: number = classes.flatMap(({ trials }) => trials.flatMap(({ cases }) => cases)).length;
  for (const { faultClass, trials } of classes) await faultClass.run(trials, run);
  return classes.flatMap(({ faultClass, trials }) => trials.map((trial) => judge(trial, faultClass, run)));
}
