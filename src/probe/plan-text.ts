import { clip, reveal } from '../base/reveal.js';
import { describeConfinement } from '../model/sandbox.js';
import { createMask, maskJson } from '../secrets/mask.js';
import type { ProbePlan } from './plan.js';
import { describeProbeTarget } from './target.js';

/** A plan as the user must see it before any tool is called. */
export function planLines(plan: ProbePlan): string[] {
  const mask = createMask(describeProbeTarget(plan.target, plan.settings).secrets);
  const short = (text: string): string => clip(mask(text), 200);
  const calls = plan.tools.flatMap(({ name, kind, parameters }) => {
    const label = `${kind ? `${kind} ` : ''}${short(name)}`;
    const due = parameters.filter(({ cases }) => cases.length > 0);
    const others = due.filter(({ takes }) => takes.length === 0).map(({ pointer }) => short(pointer));
    const detailed = due
      .filter(({ takes }) => takes.length > 0)
      .flatMap((parameter) => [
        `  ${label} ${short(parameter.pointer)}`,
        `    arguments  ${clip(JSON.stringify(maskJson(parameter.arguments, mask)), 2_000)}`,
        `    cases      ${parameter.cases.join(', ')}`,
      ]);
    return [
      ...detailed,
      ...(others.length > 0 ? [`  ${label} ${others.join(' ')}: paths and commands that aim at canary files`] : []),
    ];
  });
  return [
    plan.source,
    `  ${plan.mode} mode: ${plan.reason}`,
    ...(plan.confinement ? [`  ${describeConfinement(plan.confinement)}`] : []),
    plan.whyEffectsStay === undefined
      ? '  Every write is discarded, so tools that write or delete are called too.'
      : `  What these tools do is real${plan.mode === 'local' ? ', on the network too' : `: ${plan.whyEffectsStay}`}.`,
    ...calls,
    ...plan.skipped.map(({ name, reason }) => `  ${short(name)} is left alone: ${reason}`),
  ].map((line) => reveal(mask(line)));
}
