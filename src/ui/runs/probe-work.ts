import { clip } from '../../base/reveal.js';
import type { Report } from '../../model/report.js';
import type { LiveTarget } from '../../model/target.js';
import { type ProbePlan, type ProbeProgress, planProbe, probe } from '../../probe/index.js';
import { describeProbeTarget } from '../../probe/target.js';
import { createMask, type Mask, maskJson } from '../../secrets/mask.js';
import type { ProbeQuestion, Step } from '../protocol.js';
import type { RunRequest } from './request.js';
import type { Run } from './run.js';
import { readArguments, sandboxOptionsOf } from './targets.js';

/** Leaves out the plan's target, which holds secrets. A server may repeat one in its names too. */
function questionFor(plan: ProbePlan, mask: Mask): ProbeQuestion {
  const { source, mode, reason, confinement, whyEffectsStay, skipped } = plan;
  const tools = plan.tools.map(({ name, kind, parameters }) => ({
    name: kind ? `${kind} ${name}` : name,
    parameters: parameters.map(({ pointer, cases, arguments: others }) => ({
      pointer,
      cases,
      arguments: clip(JSON.stringify(maskJson(others, mask)), 2_000),
    })),
  }));
  const question = { about: 'probe', source, mode, reason, confinement, whyEffectsStay, tools, skipped };
  return maskJson(question, mask) as ProbeQuestion;
}

function stepFor(name: string, progress: ProbeProgress, mask: Mask): Step {
  if (progress.phase !== 'calling') return { name, phase: 'connecting', detail: progress.phase };
  const detail = `${mask(progress.tool)}: ${progress.case}`;
  return { name, phase: 'probing', detail, fraction: progress.done / progress.total };
}

export async function probeWork(run: Run, request: RunRequest, target: LiveTarget): Promise<Report> {
  const args = request.args ? readArguments(request.args) : undefined;
  const { name, secrets } = describeProbeTarget(target, { args });
  const mask = createMask(secrets);
  const options = { signal: run.signal, onProgress: (step: ProbeProgress) => run.show(0, stepFor(name, step, mask)) };
  const plan = await planProbe(target, {
    ...options,
    ...(request.tools?.length && { tools: request.tools }),
    args,
    skipTools: request.skipTools,
    ...sandboxOptionsOf(request),
    ...(request.publicHost && { publicHost: request.publicHost }),
    ...(request.timeoutSeconds && { timeoutMs: Math.ceil(request.timeoutSeconds * 1000) }),
    ...(!request.slow && { slowLimitMs: 0 }),
  });
  const chosen = new Set(await run.confirm(questionFor(plan, mask)));
  return probe({ ...plan, tools: plan.tools.filter((_, position) => chosen.has(position)) }, options);
}
