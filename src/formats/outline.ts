// What the formats for people have in common, so that they cannot tell different stories.

import { groupBy } from '../base/group.js';
import { clip } from '../base/reveal.js';
import { LISTS } from '../model/catalog.js';
import { packageFacts } from '../model/package-facts.js';
import type { ProbeResult } from '../model/probe.js';
import { isSsrf, labelOf, summaryOf } from '../model/probe-summary.js';
import type { Finding, Location, Report, ServerReport } from '../model/report.js';
import { describeConfinement } from '../model/sandbox.js';
import { SCORE_BANDS } from '../model/score.js';
import { atLeast, KINDS, SEVERITIES } from '../model/severity.js';
import { allFindings, describeCounts, hasGaps, plural, standing } from '../model/summary.js';

export interface Placed {
  finding: Finding;
  /** Absent for a finding about a setup or a file. */
  server?: ServerReport;
}

/** Something that was not read, and so must not be taken as clean. */
export interface Gap {
  subject: string;
  state: string;
  problem: string;
  /** The user asked for it, as with `--no-connect`. */
  isOnRequest: boolean;
  server?: ServerReport;
  location?: Location;
}

export function placedFindings(report: Report): Placed[] {
  return [
    ...report.findings.map((finding) => ({ finding })),
    ...report.servers.flatMap((server) => server.findings.map((finding) => ({ finding, server }))),
  ];
}

/** For formats that may have to cut: what is waived goes first, then what is least severe. */
export function worstFirst({ finding: a }: Placed, { finding: b }: Placed): number {
  return (
    Number(Boolean(a.waived)) - Number(Boolean(b.waived)) ||
    SEVERITIES.indexOf(a.severity) - SEVERITIES.indexOf(b.severity) ||
    KINDS.indexOf(a.kind) - KINDS.indexOf(b.kind)
  );
}

export function byScore(a: ServerReport, b: ServerReport): number {
  return (b.score ?? -1) - (a.score ?? -1);
}

export function stateOf({ status, skipped }: ServerReport): string {
  return skipped ? 'skipped' : status.replace('-', ' ');
}

export function gapsOfServer(server: ServerReport): Gap[] {
  const { name: subject, status, problem, skipped, review, location } = server;
  const gaps: Gap[] = [];
  const add = (state: string, why: string | undefined, isOnRequest: boolean): void => {
    gaps.push({ subject, state, problem: why ?? 'no reason was given', isOnRequest, server, location });
  };
  if (status !== 'audited') add(stateOf(server), problem, Boolean(skipped));
  if (review?.status === 'incomplete') add('review incomplete', review.problem, false);
  return gaps;
}

/** Faults first, then what was left out on request. */
export function gapsOf(report: Report): Gap[] {
  const files = (report.files ?? []).filter(({ status }) => status === 'failed');
  const gaps: Gap[] = [
    ...files.map(({ path, problem = 'no reason was given' }) => ({
      subject: path,
      state: 'unreadable',
      problem,
      isOnRequest: false,
      location: { file: path, line: 1 },
    })),
    ...report.servers.flatMap(gapsOfServer),
  ];
  if (gaps.length === 0 && hasGaps(report)) {
    gaps.push({ subject: 'audit', state: 'empty', problem: 'no server and no config was found', isOnRequest: false });
  }
  return gaps.sort((a, b) => Number(a.isOnRequest) - Number(b.isOnRequest));
}

export function noticesOf({ servers, shard, notices = [] }: Report): string[] {
  const part = shard ? [`this is shard ${shard.index}/${shard.count}: atalaya merge joins the parts`] : [];
  return [
    ...part,
    ...servers.flatMap(({ name, notes = [], confinement }) => {
      const unconfined = confinement && confinement.by !== 'bubblewrap' ? [describeConfinement(confinement)] : [];
      return [...unconfined, ...notes].map((note) => `${name}: ${note}`);
    }),
    ...notices,
  ];
}

/** What a package did, as labelled lines; nothing for another subject. */
export function deedsOf(server: ServerReport): [label: string, lines: string[]][] {
  const facts = server.package ? packageFacts(server.package) : [];
  return facts.map(([label, lines]) => [label, lines.length > 0 ? lines.map((line) => clip(line, 500)) : ['none']]);
}

/** Each parameter's result in each class that every string gets, the proven first. */
export function trialsOf({ probes }: ServerReport): { label: string; result: ProbeResult }[] {
  const trials = groupBy(
    probes.filter((result) => !isSsrf(result)),
    (result) => `${result.class} ${labelOf(result)}`,
  );
  return [...trials.values()]
    .map((cases) => ({ label: labelOf(cases[0]), result: summaryOf(cases) ?? cases[0] }))
    .sort((a, b) => Number(b.result.verdict === 'reached') - Number(a.result.verdict === 'reached'));
}

/** Such as "2 servers and 1 skill". */
export function countSubjects(servers: readonly ServerReport[]): string {
  const skills = servers.filter(({ subject }) => subject === 'skill').length;
  const others = skills === 0 || skills < servers.length ? [plural(servers.length - skills, 'server')] : [];
  return [...others, ...(skills > 0 ? [plural(skills, 'skill')] : [])].join(' and ');
}

/** Why a probe that called tools has no verdict, when its control did not work. */
export function causeOfNoVerdict({ servers }: Report): string | undefined {
  const broken = servers
    .flatMap(({ status, probes }) => (status === 'audited' ? [] : probes))
    .find((result) => result.verdict === 'broken' && (result.isGap || isSsrf(result)));
  return (
    broken && `${broken.tool} failed on input that should work${broken.reason ? ` (${clip(broken.reason, 200)})` : ''}`
  );
}

/** The LLM's highest score, where it is `medium` or worse and a band above what the findings give that server. */
export function llmWarningOf({ servers }: Pick<Report, 'servers'>): number | undefined {
  const floors = [SCORE_BANDS.medium, SCORE_BANDS.high].map(({ floor }) => floor);
  const scores = servers.flatMap(({ score, review }) => {
    const opinion = review?.score ?? 0;
    return floors.some((floor) => opinion >= floor && (score ?? 0) < floor) ? opinion : [];
  });
  return scores.sort((a, b) => b - a)[0];
}

function resultOf(report: Report): string {
  const { servers, files = [] } = report;
  const findings = allFindings(report);
  if (standing(findings).length > 0) return describeCounts(findings);
  if (causeOfNoVerdict(report) || servers.some(({ score, probeRun }) => score === null && probeRun))
    return 'inconclusive';
  const waived = findings.length > 0 ? `, ${findings.length} waived` : '';
  if (gapsOf(report).length === 0) return `no findings${waived}`;
  if (servers.some(({ score }) => score !== null)) return `no findings in what was read${waived}`;
  return files.some(({ status }) => status === 'read')
    ? `no server was read; no findings in the files${waived}`
    : 'nothing was read';
}

export function headlineOf(report: Report): string {
  const llmScore = llmWarningOf(report);
  return resultOf(report) + (llmScore === undefined ? '' : `, but a language model rates it ${llmScore} of 10`);
}

export function coverageOf({ servers, files = [] }: Report): string {
  const audited = servers.filter(({ status }) => status === 'audited').length;
  const read = files.filter(({ status }) => status === 'read').length;
  if (servers.length === 0 && read > 0) return `${plural(read, 'file')} read`;
  return `${audited} of ${countSubjects(servers)} audited${read > 0 ? `, ${plural(read, 'file')} read` : ''}`;
}

/** Which lock and config the audit used; empty for a report that does not say. */
export function describeApplied({ applied }: Report): string {
  if (!applied) return '';
  const userPins = applied.userPins ? ` · your pins: ${applied.userPins}` : '';
  return `lock: ${applied.lock ?? 'none'} · config: ${applied.config ?? 'none'}${userPins}`;
}

const MOST_STEPS = 12;

/** The middle of a very deep place is left out, so that output stays in proportion to input. */
export function placeOf({ path, pointer }: Finding): string {
  if (!path) return clip(pointer, 1_000);
  const half = MOST_STEPS / 2;
  return (path.length > MOST_STEPS ? [...path.slice(0, half), '…', ...path.slice(-half)] : path).join(' › ');
}

const NOUNS = { tools: 'tool', prompts: 'prompt', resources: 'resource', resourceTemplates: 'template' };

/** Such as ["3 tools", "1 prompt"]. */
export function listedBy({ catalog }: ServerReport): string[] {
  return LISTS.flatMap((list) => {
    const entries = catalog[list];
    return Array.isArray(entries) && entries.length > 0 ? plural(entries.length, NOUNS[list]) : [];
  });
}

export function describeLocation(location: Location | undefined): string {
  return location ? `${location.file}:${location.line}` : '';
}

/** As in `git diff --word-diff`. */
export function describeDiff(diff: NonNullable<Finding['diff']>): string {
  return diff
    .map(({ change, text }) => (change === 'added' ? `{+${text}+}` : change === 'removed' ? `[-${text}-]` : text))
    .join('');
}

/** An unchanged stretch of a diff, with its middle left out when it is long. */
export function abridge(text: string, kept: number): string {
  return text.length <= 2 * kept + 3 ? text : `${text.slice(0, kept)} … ${text.slice(-kept)}`;
}

/** Worth a block of its own. The other findings are capabilities, which are grouped. */
export function isNotable({ kind, severity, origin }: Finding): boolean {
  return kind !== 'capability' || atLeast(severity, 'high') || origin !== 'rule';
}
