import { clip, reveal } from '../base/reveal.js';
import { createMask, maskJson } from '../secrets/mask.js';
import type { ProbePlan } from './plan.js';
import { describeProbeTarget } from './target.js';

/** A plan as the user must see it before any tool is called. */
export function planLines(plan: ProbePlan): string[] {
  const mask = createMask(describeProbeTarget(plan.target, plan.settings).secrets);
  const short = (text: string): string => clip(mask(text), 200);
  const calls = plan.tools.flatMap(({ name, parameters }) =>
    parameters.flatMap((parameter) => [
      `  ${short(name)} ${short(parameter.pointer)}`,
      `    arguments  ${clip(JSON.stringify(maskJson(parameter.arguments, mask)), 2_000)}`,
      `    cases      ${parameter.cases.join(', ')}`,
    ]),
  );
  return [
    plan.source,
    `  ${plan.mode} mode: ${plan.reason}`,
    ...(plan.mode === 'local' ? ['  The server keeps its real network, so whatever else these tools do is real.'] : []),
    ...calls,
    ...plan.skipped.map(({ name, reason }) => `  ${short(name)} is left alone: ${reason}`),
  ].map((line) => reveal(mask(line)));
}
