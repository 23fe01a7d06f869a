import type { LiveTarget } from '../../catalog/target.js';
import { type ProbePlan, type ProbeProgress, planProbe, probe } from '../../probe/index.js';
import { describeProbeTarget } from '../../probe/target.js';
import type { Report } from '../../report/schema.js';
import type { ProbeQuestion, Step } from '../protocol.js';
import type { RunRequest } from './request.js';
import type { Run } from './run.js';

/** Leaves out the plan's target, which holds the secrets. */
function questionFor({ source, mode, reason, tools, skipped }: ProbePlan): ProbeQuestion {
  const shown = tools.map(({ name, parameters }) => ({
    name,
    parameters: parameters.map(({ pointer, cases }) => ({ pointer, cases })),
  }));
  return { about: 'probe', source, mode, reason, tools: shown, skipped };
}

function stepFor(name: string, progress: ProbeProgress): Step {
  if (progress.phase !== 'calling') return { name, phase: 'connecting', detail: progress.phase };
  const detail = `${progress.tool}: ${progress.case}`;
  return { name, phase: 'probing', detail, fraction: progress.done / progress.total };
}

export async function probeWork(run: Run, request: RunRequest, target: LiveTarget): Promise<Report> {
  const { name } = describeProbeTarget(target);
  const options = { signal: run.signal, onProgress: (step: ProbeProgress) => run.show(0, stepFor(name, step)) };
  const plan = await planProbe(target, {
    ...options,
    ...(request.tools?.length && { tools: request.tools }),
    ...(request.publicHost && { publicHost: request.publicHost }),
    ...(request.timeoutSeconds && { timeoutMs: Math.ceil(request.timeoutSeconds * 1000) }),
    ...(!request.slow && { slowLimitMs: 0 }),
  });
  const chosen = new Set(await run.confirm(questionFor(plan)));
  return probe({ ...plan, tools: plan.tools.filter((_, position) => chosen.has(position)) }, options);
}
