import path from 'node:path';
import { messageOf } from '../base/errors.js';
import { groupBy } from '../base/group.js';
import type { ProbeRun } from '../model/probe.js';
import type { Report, ServerReport } from '../model/report.js';
import { scoreOf } from '../model/score.js';
import { serverId } from '../model/server-id.js';
import { byImportance } from '../model/severity.js';
import { createMask, maskJson } from '../secrets/mask.js';
import { casesFor } from './classes.js';
import { findingsOf } from './findings.js';
import type { ProbePlan, ProbeTarget } from './plan.js';
import type { Session } from './session.js';
import type { ProbeSettings } from './settings.js';
import { CONTAINER_RECIPE, describeProbeTarget } from './target.js';
import type { Judged } from './trials.js';

const MOST_NAMED = 10;

export function reportOf(server: ServerReport): Report {
  return { version: 1, createdAt: new Date().toISOString(), findings: [], servers: [server] };
}

function identityOf(
  target: ProbeTarget,
  settings: ProbeSettings,
): Pick<ServerReport, 'id' | 'subject' | 'name' | 'source'> {
  const { name, source } = describeProbeTarget(target, settings);
  const folder = 'command' in target ? path.resolve(target.cwd ?? '') : undefined;
  return { id: serverId(source, folder), subject: 'server', name, source };
}

const labelsOf = (judged: Judged[]): string => {
  const labels = [...new Set(judged.map(({ trial }) => `${trial.entry.name} ${trial.parameter.pointer}`))];
  return (
    labels.slice(0, MOST_NAMED).join(', ') +
    (labels.length > MOST_NAMED ? ` and ${labels.length - MOST_NAMED} more` : '')
  );
};

function problemOf(plan: ProbePlan, session: Session, judged: Judged[]): string | undefined {
  const withGap = (gap: Judged['gap']): string => labelsOf(judged.filter((one) => one.gap === gap));
  if (session.problem) return `its tools could not all be listed: ${session.problem}`;
  const leftOut = plan.skipped.filter(({ isGap }) => isGap).map(({ name, reason }) => `${name} (${reason})`);
  if (leftOut.length > 0) {
    const cause = plan.whyEffectsStay
      ? `Its effects cannot be thrown away (${plan.whyEffectsStay}); --tool NAME calls it all the same. `
      : '';
    return `not probed: ${leftOut.join(', ')}. ${cause}--skip-tool NAME leaves a tool out on purpose`;
  }
  if (judged.length === 0)
    return plan.settings.amongOthers ? undefined : 'nothing to probe: no parameter takes a string';
  if (plan.mode === 'local') return `the local mode can prove a fault, but never passes a server (${plan.reason})`;
  if (withGap('broken')) {
    const takesUrl = judged.some(({ gap, trial }) => gap === 'broken' && trial.parameter.takes.length > 0);
    const advice = `${takesUrl ? 'An allowlist needs --public-host. ' : ''}Give other arguments with --args, or leave a tool that cannot work offline out with --skip-tool`;
    return `inconclusive: the control is broken for ${withGap('broken')}. ${advice}`;
  }
  if (withGap('left out'))
    return `not probed: ${withGap('left out')}, for want of a sandbox that discards writes (${plan.whyEffectsStay})`;
  return withGap('unfinished')
    ? `inconclusive: some cases could not be finished for ${withGap('unfinished')}`
    : undefined;
}

function notesOf(plan: ProbePlan, judged: Judged[]): string[] {
  const notes = plan.skipped.map(({ name, reason }) => `${name} was left alone: ${reason}`);
  if (judged.length === 0) return notes;
  const limit =
    plan.mode === 'local'
      ? `the sealed mode tests every case; it needs Linux and a command to start. ${CONTAINER_RECIPE}`
      : 'not covered: faults that take several calls, and URLs that a tool takes from data that it does not download';
  return [...notes, limit];
}

/** Several parameters can share a place in the catalog, and all of them must have held. */
function heldIn(judged: Judged[]): ProbeRun['held'] {
  const places = groupBy(judged, ({ results: [first] }) => `${first?.class} ${first?.pointer}`);
  return [...places.values()].flatMap((alike) => {
    const { pointer = '', class: faultClass = '' } = alike[0]?.results[0] ?? {};
    return alike.every(({ hasHeld }) => hasHeld) ? [{ pointer, class: faultClass }] : [];
  });
}

export function probeReport(plan: ProbePlan, session: Session, judged: Judged[]): ServerReport {
  const { catalog, transport, protocolVersion, confinement } = session;
  const { name, secrets } = describeProbeTarget(plan.target, plan.settings);
  const mask = createMask(secrets);
  const masked = <T>(value: T): T => maskJson(value, mask) as T;
  const outcomes = judged.map((one) => findingsOf(one, { name, catalog, mask, origin: 'probe' }));
  const findings = outcomes.flatMap((outcome) => outcome.findings);
  const problem = outcomes.flatMap(({ problems }) => problems)[0] ?? problemOf(plan, session, judged);
  const cases = plan.tools.flatMap(({ parameters }) => parameters.flatMap(casesFor));
  return {
    ...identityOf(plan.target, plan.settings),
    transport,
    status: problem ? 'incomplete' : 'audited',
    ...(problem && { problem: mask(problem) }),
    ...(protocolVersion && { protocolVersion }),
    ...(confinement && { confinement: masked(confinement) }),
    score: problem && findings.length === 0 ? null : scoreOf(findings),
    catalog: masked(catalog),
    findings: findings.sort(byImportance),
    probes: masked(judged.flatMap(({ results }) => results)),
    probeRun: {
      mode: plan.mode,
      notes: masked(notesOf(plan, judged)),
      held: masked(heldIn(judged)),
      cases: Object.fromEntries(cases.map(({ id, meaning }) => [id, meaning])),
    },
  };
}

/** For a server that could not be started, or that the user chose not to probe. */
export function unprobedReport(
  target: ProbeTarget,
  settings: ProbeSettings,
  status: 'failed' | 'not-connected',
  cause: unknown,
): ServerReport {
  const transport = 'url' in target ? 'http' : 'stdio';
  const problem = createMask(describeProbeTarget(target, settings).secrets)(messageOf(cause));
  return {
    ...identityOf(target, settings),
    transport,
    status,
    problem,
    score: null,
    catalog: {},
    findings: [],
    probes: [],
  };
}
