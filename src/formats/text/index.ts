import picocolors from 'picocolors';
import { reveal } from '../../base/reveal.js';
import type { FileReport, Finding, Report, ServerReport } from '../../model/report.js';
import { SCORE_BANDS } from '../../model/score.js';
import { atLeast, SEVERITIES, type Severity } from '../../model/severity.js';
import { allFindings, describeCounts, isUnfinished, plural, standing } from '../../model/summary.js';
import { countSubjects, deedsOf, describeApplied, listedBy, llmWarningOf, noticesOf } from '../outline.js';
import { probeLines } from '../probe-text.js';
import { findingLines } from './findings.js';
import { paint, type Style, wrap } from './style.js';

export interface TextOptions {
  /** Findings below it are only counted. Default `medium`. */
  minSeverity?: Severity;
  color?: boolean;
  width?: number;
}

interface Layout extends Style {
  minSeverity: Severity;
}

const HOW_TO_WAIVE = 'to waive one: {"waivers": [{"fingerprint": "…", "reason": "…"}]} in the file that --config names';

function shown(findings: Finding[], { minSeverity }: Layout): Finding[] {
  return standing(findings).filter(({ severity }) => atLeast(severity, minSeverity));
}

/** Such as "1 critical, 2 medium  (4 low not shown: --min-severity low)". */
function tally(findings: Finding[], layout: Layout): string {
  const hidden = standing(findings).filter(({ severity }) => !atLeast(severity, layout.minSeverity));
  if (hidden.length === 0) return describeCounts(findings);
  const rest = findings.filter(({ severity, waived }) => waived || atLeast(severity, layout.minSeverity));
  const lowest = SEVERITIES.findLast((level) => hidden.some(({ severity }) => severity === level));
  const note = layout.colors.dim(`(${describeCounts(hidden)} not shown: --min-severity ${lowest})`);
  return `${rest.length > 0 ? describeCounts(rest) : `nothing at ${layout.minSeverity} or above`}  ${note}`;
}

/** When it `isLast`, no total follows, so it also counts what was not shown. */
function summaryLine(server: ServerReport, isLast: boolean, layout: Layout): string {
  const { colors } = layout;
  const { score, status, problem, findings } = server;
  const band = SEVERITIES.find((severity) => (score ?? 0) >= SCORE_BANDS[severity].floor) ?? 'info';
  const state = `${status.replace('-', ' ')}: ${reveal(problem ?? '')}`;
  const llmScore = llmWarningOf({ servers: [server] });
  const skipped = server.disabled ? 'switched off; config checked only' : 'config checked only';
  const parts = [
    colors.bold(reveal(server.name)) + (server.client ? colors.dim(` (${reveal(server.client)})`) : ''),
    score !== null && paint(band, `${score}/10`, colors),
    (findings.length > 0 || status === 'audited') && (isLast ? tally(findings, layout) : describeCounts(findings)),
    llmScore !== undefined && colors.yellow(`the LLM rates it ${llmScore}/10`),
    status !== 'audited' && (server.skipped ? colors.dim(skipped) : colors.yellow(state)),
  ];
  return parts.filter(Boolean).join('  ');
}

function reviewLines({ review }: ServerReport, { width }: Layout): string[] {
  if (!review) return [];
  const verdict = review.score === null ? 'no score' : `${review.score}/10`;
  const tokens = `${review.tokens.input} tokens in, ${review.tokens.output} out`;
  const remarks = [
    review.reasoning,
    review.caution && `Caution: ${review.caution}`,
    review.discarded && `Discarded for quoting text that is not there: ${plural(review.discarded, 'finding')}`,
    review.status === 'incomplete' && `The review is incomplete: ${review.problem}`,
  ];
  return [
    reveal(`LLM review by ${review.model}: ${verdict} (${tokens})`),
    ...remarks.flatMap((remark) => (remark ? wrap('  ', reveal(remark), width) : [])),
    '',
  ];
}

function serverLines(server: ServerReport, layout: Layout): string[] {
  const { colors } = layout;
  const deeds = deedsOf(server).flatMap(([label, lines]) =>
    lines.flatMap((line) => wrap('  ', reveal(`${label}: ${line}`), layout.width)),
  );
  const body = [
    ...(deeds.length > 0 ? [...deeds, ''] : []),
    ...(server.probes.length > 0 ? [...probeLines(server, colors), ''] : []),
    ...findingLines(shown(server.findings, layout), server, layout),
    ...reviewLines(server, layout),
  ];
  if (body.length === 0) return [];
  const facts = [
    server.source,
    server.transport !== 'file' && server.transport,
    server.subject === 'skill' && 'skill',
    server.confinement?.by === 'bubblewrap' && 'sandboxed',
    server.protocolVersion,
    listedBy(server).join(', '),
  ];
  return [colors.bold(`── ${reveal(server.name)}`), colors.dim(reveal(facts.filter(Boolean).join(' · '))), '', ...body];
}

/** The places where nothing was found are spelt out only when the user may be wondering why. */
function fileLines(files: FileReport[], showsMissing: boolean, { colors }: Layout): string[] {
  const missing = files.filter(({ status }) => status === 'missing').length;
  const lines = files
    .filter(({ status }) => showsMissing || status !== 'missing')
    .map(({ path, client, status, problem }) => {
      const line = reveal(
        `${status.padEnd(7)}  ${path}${client ? ` (${client})` : ''}${problem ? `: ${problem}` : ''}`,
      );
      return status === 'failed' ? colors.yellow(line) : colors.dim(line);
    });
  if (missing > 0 && !showsMissing) {
    lines.push(colors.dim(`tried    ${plural(missing, 'more place')} with no config (--min-severity info lists them)`));
  }
  return lines.length > 0 ? [...lines, ''] : [];
}

/** A file that belongs to no client, such as saved EC2 settings, was never expected to name a server. */
function subjectOf({ servers, findings, files = [] }: Report): string {
  if (servers.length > 0) return countSubjects(servers);
  const read = files.filter(({ status }) => status === 'read');
  const wasJudged = findings.length > 0 || read.some(({ client }) => client === undefined);
  return wasJudged ? `${plural(read.length, 'file')} read` : 'No servers were found';
}

function totalLine(report: Report, layout: Layout): string {
  const { servers, files = [] } = report;
  const gaps = servers.filter(isUnfinished).length + files.filter(({ status }) => status === 'failed').length;
  const findings = allFindings(report);
  const isVoid =
    findings.length === 0 && (gaps > 0 || !(servers.length || files.some(({ status }) => status === 'read')));
  const parts = [
    layout.colors.bold(subjectOf(report)),
    !isVoid && tally(findings, layout),
    gaps > 0 && layout.colors.yellow(`${gaps} not fully checked`),
  ];
  return parts.filter(Boolean).join('  ');
}

export function renderText(
  report: Report,
  { minSeverity = 'medium', color = false, width = 100 }: TextOptions,
): string {
  const layout: Layout = { colors: picocolors.createColors(color), width, minSeverity, fixesShown: new Map() };
  const { servers, files = [] } = report;
  const needsTotal = servers.length !== 1 || report.findings.length > 0;
  const ofServers = servers.flatMap((server) => serverLines(server, layout));
  const general = findingLines(shown(report.findings, layout), undefined, layout);
  const lines = [
    ...fileLines(files, minSeverity === 'info' || servers.length === 0, layout),
    ...ofServers,
    ...(general.length > 0 ? [layout.colors.bold('── the setup as a whole'), '', ...general] : []),
    ...(shown(allFindings(report), layout).length > 0 ? [layout.colors.dim(HOW_TO_WAIVE)] : []),
    ...(report.applied ? [layout.colors.dim(reveal(describeApplied(report)))] : []),
    ...noticesOf(report).map((notice) => layout.colors.yellow(`note: ${reveal(notice)}`)),
    ...servers.map((server) => summaryLine(server, !needsTotal, layout)),
    ...(needsTotal ? [totalLine(report, layout)] : []),
  ];
  return `${lines.join('\n')}\n`;
}
