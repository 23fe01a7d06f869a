import path from 'node:path';
import { messageOf } from '../base/errors.js';
import type { Catalog } from '../model/catalog.js';
import type { ProbeResult } from '../model/probe.js';
import type { Report, ServerReport } from '../model/report.js';
import { scoreOf } from '../model/score.js';
import { serverId } from '../model/server-id.js';
import { byImportance } from '../model/severity.js';
import { toListing } from '../rules/listing.js';
import { createMask, maskJson } from '../secrets/mask.js';
import { casesFor } from './classes.js';
import { judgeParameter } from './findings.js';
import type { ProbePlan, ProbeTarget } from './plan.js';
import type { Session } from './session.js';
import { CONTAINER_RECIPE, describeProbeTarget } from './target.js';
import type { CaseResult } from './trials.js';

export function reportOf(server: ServerReport): Report {
  return { version: 1, createdAt: new Date().toISOString(), findings: [], servers: [server] };
}

function identityOf(target: ProbeTarget): Pick<ServerReport, 'id' | 'subject' | 'name' | 'source'> {
  const { name, source } = describeProbeTarget(target);
  const folder = 'command' in target ? path.resolve(target.cwd ?? '') : undefined;
  return { id: serverId(source, folder), subject: 'server', name, source };
}

function problemOf(plan: ProbePlan, session: Session, results: CaseResult[]): string | undefined {
  const named = (some: CaseResult[]): string =>
    [...new Set(some.map(({ tool, parameter }) => `${tool} ${parameter}`))].join(', ');
  if (session.problem) return `its tools could not all be listed: ${session.problem}`;
  const leftOut = plan.skipped.filter(({ isGap }) => isGap).map(({ name, reason }) => `${name} (${reason})`);
  if (leftOut.length > 0) {
    return `not probed: ${leftOut.join(', ')}. --tool NAME calls a tool all the same, and --skip-tool NAME leaves it out on purpose`;
  }
  if (results.length === 0) {
    return `nothing to probe: no parameter takes a URL or a host. Mark one with --tool NAME --args '{"name":"{url}"}'`;
  }
  if (plan.mode === 'local') return `the local mode can prove a fault, but never passes a server (${plan.reason})`;
  const broken = results.filter(({ verdict }) => verdict === 'broken');
  if (broken.length > 0) {
    const advice =
      'An allowlist needs --public-host, other arguments need --args, and --skip-tool leaves out a tool that downloads nothing';
    return `inconclusive: the control is broken for ${named(broken)}. ${advice}`;
  }
  const gaps = results.filter(({ isGap }) => isGap);
  return gaps.length > 0 ? `inconclusive: some cases could not be finished for ${named(gaps)}` : undefined;
}

function notesOf(plan: ProbePlan, results: CaseResult[]): string[] {
  const notes = plan.skipped.map(({ name, reason }) => `${name} was left alone: ${reason}`);
  if (results.length === 0) return notes;
  const limit =
    plan.mode === 'local'
      ? `the sealed mode tests every case; it needs Linux and a command to start. ${CONTAINER_RECIPE}`
      : 'not covered: URLs that a tool takes from data, such as a page, a file or an API answer';
  return [...notes, limit];
}

export function probeReport(plan: ProbePlan, session: Session, results: CaseResult[]): ServerReport {
  const { catalog, transport, protocolVersion } = session;
  const { name, secrets } = describeProbeTarget(plan.target, plan.settings);
  const mask = createMask(secrets);
  const subject = { name, catalog, mask, origin: 'probe' } as const;
  const listed = new Map(toListing(catalog).tools.map((tool) => [tool.name, tool]));
  const judged = plan.tools.flatMap((tool) =>
    tool.parameters.flatMap((parameter) => {
      const own = results.filter((result) => result.tool === tool.name && result.parameter === parameter.pointer);
      const item = listed.get(tool.name);
      return item ? judgeParameter(item, parameter, own, subject) : [];
    }),
  );
  const findings = judged.flatMap((outcome) => outcome.findings);
  const problem = judged.flatMap(({ problems }) => problems)[0] ?? problemOf(plan, session, results);
  const cases = plan.tools.flatMap(({ parameters }) => parameters.flatMap(casesFor));
  return {
    ...identityOf(plan.target),
    transport,
    status: problem ? 'incomplete' : 'audited',
    ...(problem && { problem: mask(problem) }),
    ...(protocolVersion && { protocolVersion }),
    score: problem && findings.length === 0 ? null : scoreOf(findings),
    catalog: maskJson(catalog, mask) as Catalog,
    findings: findings.sort(byImportance),
    probes: results.map(({ isGap, ...result }) => maskJson(result, mask) as ProbeResult),
    probeRun: {
      mode: plan.mode,
      notes: notesOf(plan, results).map((note) => mask(note)),
      cases: Object.fromEntries(cases.map(({ id, meaning }) => [id, meaning])),
    },
  };
}

/** For a server that could not be started, or that the user chose not to probe. */
export function unprobedReport(target: ProbeTarget, status: 'failed' | 'not-connected', cause: unknown): ServerReport {
  const transport = 'url' in target ? 'http' : 'stdio';
  const problem = createMask(describeProbeTarget(target).secrets)(messageOf(cause));
  return { ...identityOf(target), transport, status, problem, score: null, catalog: {}, findings: [], probes: [] };
}
