import { messageOf, UsageError } from '../base/errors.js';
import { packagesLaunchedBy } from '../launch/packages.js';
import type { Report, ServerReport } from '../model/report.js';
import { createMask } from '../secrets/mask.js';
import { keyOf } from './arguments/entries.js';
import { type ProbePlan, type ProbeTarget, planTools } from './plan.js';
import { probeReport, reportOf, unprobedReport } from './report.js';
import { openSession, type Session } from './session.js';
import type { Mode, ProbeSettings } from './settings.js';
import { openStage, type Stage } from './stage.js';
import { checkTarget, describeProbeTarget } from './target.js';
import { type CaseStep, runTrials } from './trials.js';

export type { ProbePlan, ProbeTarget } from './plan.js';

export type ProbeProgress = { phase: 'downloading' | 'starting' } | ({ phase: 'calling' } & CaseStep);

export interface ProbeOptions {
  /** Aborting stops the server and the canaries, then rejects with the signal's reason. */
  signal?: AbortSignal;
  onProgress?: (progress: ProbeProgress) => void;
}

export type PlanOptions = ProbeOptions & ProbeSettings;

interface Opened {
  plan: ProbePlan;
  session: Session;
  stage: Stage;
}

/** Starts the server, plans from what it lists now, and leaves nothing behind when `use` ends. */
async function withServer<T>(
  target: ProbeTarget,
  { signal, onProgress, ...settings }: PlanOptions,
  mode: Mode | undefined,
  use: (opened: Opened) => Promise<T> | T,
): Promise<T> {
  checkTarget(target);
  signal?.throwIfAborted();
  const stage = await openStage(target, settings, mode);
  const { name, source, secrets } = describeProbeTarget(target, settings);
  let session: Session | undefined;
  try {
    session = await openSession(target, stage, { ...settings, signal, onPhase: (phase) => onProgress?.({ phase }) });
    signal?.throwIfAborted();
    if (session.problem && session.entries.length === 0) throw new Error(session.problem);
    const { confinement, whyEffectsStay } = session;
    const tools = planTools(session.catalog, { ...settings, mode: stage.mode, whyEffectsStay });
    const plan = {
      target,
      settings,
      name,
      source,
      mode: stage.mode,
      reason: stage.reason,
      confinement,
      whyEffectsStay,
      ...tools,
    };
    return await use({ plan, session, stage });
  } catch (error) {
    signal?.throwIfAborted();
    throw new (error instanceof UsageError ? UsageError : Error)(createMask(secrets)(messageOf(error)));
  } finally {
    await session?.close();
    stage.close();
  }
}

async function carryOut({ plan, session, stage }: Opened, { signal, onProgress }: ProbeOptions): Promise<ServerReport> {
  const mask = createMask(describeProbeTarget(plan.target, plan.settings).secrets);
  const settings = { ...plan.settings, mode: stage.mode, whyEffectsStay: session.whyEffectsStay };
  const run = { session, stage, settings, signal, mask, provenUse: new Map(), silences: new Map() };
  return probeReport(
    plan,
    session,
    await runTrials(plan.tools, run, (step) =>
      onProgress?.({ phase: 'calling', ...step, tool: mask(step.tool), parameter: mask(step.parameter) }),
    ),
  );
}

function orFailed(target: ProbeTarget, options: PlanOptions, report: Promise<ServerReport>): Promise<ServerReport> {
  return report.catch((error) => {
    if (options.signal?.aborted || error instanceof UsageError) throw error;
    return unprobedReport(target, options, 'failed', error);
  });
}

/** Starts or contacts the server and says what a probe would do. It calls no tool. */
export function planProbe(target: ProbeTarget, options: PlanOptions = {}): Promise<ProbePlan> {
  return withServer(target, options, undefined, ({ plan }) => plan);
}

/**
 * Carries a plan out. The plan may have been stored or edited, so the host and the seal are checked again, and a
 * tool is called only if a new plan would call it too.
 */
export function probe(plan: ProbePlan, options: ProbeOptions = {}): Promise<Report> {
  const { signal, onProgress } = options;
  const settings = { ...plan.settings, local: plan.mode !== 'sealed', signal, onProgress };
  const report = withServer(plan.target, settings, plan.mode, (opened) => {
    const { tools, skipped, mode, confinement, whyEffectsStay } = opened.plan;
    if (whyEffectsStay && !plan.whyEffectsStay)
      throw new Error(`writes can no longer be discarded: ${whyEffectsStay}. Make a new plan`);
    const changed = plan.tools.find((planned) => !tools.some((tool) => keyOf(tool) === keyOf(planned)));
    if (changed) throw new Error(`the tool ${changed.name} is no longer as it was planned. Make a new plan`);
    const dropped = tools
      .filter((tool) => !plan.tools.some((planned) => keyOf(tool) === keyOf(planned)))
      .map(({ name }) => ({ name, reason: 'it is not in the plan' }));
    const reason = mode === plan.mode ? plan.reason : opened.plan.reason;
    return carryOut(
      { ...opened, plan: { ...plan, mode, reason, confinement, whyEffectsStay, skipped: [...skipped, ...dropped] } },
      options,
    );
  });
  return orFailed(plan.target, settings, report).then(reportOf);
}

/** The packages that starting a target would fetch. Their install scripts then run, before any tool can be listed. */
export function packagesFetchedBy(target: ProbeTarget): string[] {
  const mask = createMask(describeProbeTarget(target).secrets);
  return 'command' in target
    ? packagesLaunchedBy([target.command, ...(target.args ?? [])]).map(({ spec }) => mask(spec))
    : [];
}

/** Each is taken as answered with a yes when it is absent. */
export interface Questions {
  confirmInstall?(packages: string[]): Promise<boolean>;
  confirmCalls?(plan: ProbePlan): Promise<boolean>;
}

/** `planProbe` and `probe` with one start of the server. It rejects only for wrong usage, or when aborted. */
export async function probeServer(
  target: ProbeTarget,
  options: PlanOptions,
  questions: Questions = {},
): Promise<ServerReport> {
  const declined = (what: string): ServerReport =>
    unprobedReport(target, options, 'not-connected', `${what}. Pass --yes`);
  checkTarget(target);
  const packages = packagesFetchedBy(target);
  if (packages.length > 0 && (await questions.confirmInstall?.(packages)) === false) {
    return declined('nothing was fetched or started, because the installation was not confirmed');
  }
  const report = withServer(target, options, undefined, async (opened) =>
    opened.plan.tools.length > 0 && (await questions.confirmCalls?.(opened.plan)) === false
      ? declined('no tool was called, because the plan was not confirmed')
      : carryOut(opened, options),
  );
  return orFailed(target, options, report);
}
