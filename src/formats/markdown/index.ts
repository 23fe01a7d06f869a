import { groupBy } from '../../base/group.js';
import { isSsrf, labelOf } from '../../model/probe-summary.js';
import type { Finding, Report, ServerReport } from '../../model/report.js';
import { describeCounts, plural } from '../../model/summary.js';
import {
  abridge,
  byScore,
  coverageOf,
  deedsOf,
  describeApplied,
  describeLocation,
  gapsOf,
  headlineOf,
  isNotable,
  noticesOf,
  type Placed,
  placedFindings,
  placeOf,
  stateOf,
  trialsOf,
  worstFirst,
} from '../outline.js';
import { code, codeInCell, prose } from './text.js';

/** A comment on GitHub holds 65,536 characters. The rest is for headings, notes of cuts and a workflow's own words. */
const BUDGET = 60_000;
/** No list may crowd out the findings. */
const LIST_BUDGET = 6_000;
const MOST_NAMES = 12;
const MOST_CHANGES = 40;

/** Hands out the comment's room, and says what did not fit. */
class Page {
  #left = BUDGET;

  section<T>(
    heading: string,
    items: T[],
    render: (item: T) => string,
    cut: (rest: T[]) => string,
    most = BUDGET,
  ): string {
    let room = Math.min(most, this.#left);
    const blocks: string[] = [];
    for (const item of items) {
      const block = render(item);
      const size = Buffer.byteLength(block) + 1;
      if (size > room) break;
      room -= size;
      this.#left -= size;
      blocks.push(block);
    }
    const rest = items.slice(blocks.length);
    if (rest.length > 0)
      blocks.push(`\n_Cut to fit a comment: ${cut(rest)}. The HTML and JSON reports have everything._`);
    return items.length > 0 ? `${heading}\n${blocks.join('\n').trimEnd()}` : '';
  }

  list<T>(title: string, items: T[], render: (item: T) => string): string {
    const line = (item: T): string => `- ${render(item)}`;
    return this.section(`### ${title}\n`, items, line, (rest) => `${rest.length} more`, LIST_BUDGET);
  }
}

function names(all: string[], length = 60): string {
  const distinct = [...new Set(all)];
  const shown = distinct.slice(0, MOST_NAMES).map((name) => code(name, length));
  return shown.join(', ') + (distinct.length > MOST_NAMES ? ` and ${distinct.length - MOST_NAMES} more` : '');
}

function whereIs({ finding, server }: Placed): string {
  const place = [server?.name, placeOf(finding)].filter(Boolean).join(' › ');
  const location = describeLocation(finding.location);
  return [place && `in ${code(place, 200)}`, location && `at ${code(location, 200)}`].filter(Boolean).join(' ');
}

function wordDiff(diff: NonNullable<Finding['diff']>): string {
  const parts = diff.slice(0, MOST_CHANGES).flatMap(({ change, text }) => {
    if (change === 'same') return text.trim() ? code(abridge(text, 40)) : [];
    return change === 'added' ? `**+${code(text, 200)}**` : `~~${code(text, 200)}~~`;
  });
  return parts.join(' ') + (diff.length > MOST_CHANGES ? ' …' : '');
}

function findingBlock(placed: Placed): string {
  const { severity, kind, rule, origin, message, evidence, decoded, diff, related, fix, owasp, fingerprint } =
    placed.finding;
  const parties = related?.map(({ server, tool, role }) => `${role}: ${[server, tool].filter(Boolean).join(' › ')}`);
  const lines = [
    `**${severity.toUpperCase()}** ${kind} ${code(rule)} ${whereIs(placed)}`.trimEnd(),
    '',
    `- ${origin === 'llm' ? "A language model's opinion" : 'Problem'}: ${prose(message)}`,
    diff ? `- Change: ${wordDiff(diff)}` : evidence ? `- Evidence: ${code(evidence, 400)}` : undefined,
    decoded && `- Decoded: ${code(decoded, 400)}`,
    parties && `- Involves: ${names(parties)}`,
    `- Fix: ${prose(fix)}`,
    `- OWASP ${prose(owasp.join(', '))} · fingerprint ${code(fingerprint)}`,
  ];
  return `${lines.filter((line) => line !== undefined).join('\n')}\n`;
}

function serverRow(server: ServerReport): string {
  const { name, client, score, findings, status } = server;
  const counts = status === 'audited' || findings.length > 0 ? describeCounts(findings) : 'not read';
  const label = `${codeInCell(name)}${client ? ` in ${codeInCell(client)}` : ''}`;
  return `| ${label} | ${stateOf(server)} | ${score === null ? '–' : `${score.toFixed(1)}/10`} | ${counts} |`;
}

/** Capabilities of one server that share a rule, a severity and a fix. */
function capabilityBlock(group: [Placed, ...Placed[]]): string {
  const [{ finding, server }] = group;
  const lines = group.map(
    (each) => `  - ${code(placeOf(each.finding) || 'the whole server', 200)}: ${prose(each.finding.message)}`,
  );
  const heading = `- **${finding.severity}** ${code(finding.rule)} in ${code(server?.name ?? 'setup')}. Fix: ${prose(finding.fix)}`;
  return [heading, ...lines].join('\n');
}

function probeLines(server: ServerReport): string[] {
  const { name, probes, probeRun } = server;
  const trials = trialsOf(server).map(({ label, result: { class: fault = '', verdict, input, reason } }) => {
    const detail = input === undefined ? prose(reason ?? '', 200) : `with ${code(input, 300)}`;
    return `${code(`${name} › ${label}`)} ${code(fault)}: **${verdict.replace('-', ' ')}** ${detail}`.trimEnd();
  });
  const lines = [...groupBy(probes.filter(isSsrf), labelOf)].map(([label, results]) => {
    const verdicts = [...groupBy(results, ({ verdict }) => verdict)].map(
      ([verdict, cases]) => `**${verdict.replace('-', ' ')}** ${prose(cases.map((each) => each.case).join(', '))}`,
    );
    return `${code(`${name} › ${label}`)}: ${verdicts.join('; ')}`;
  });
  return [...lines, ...trials, ...(probeRun?.notes ?? []).map((note) => `Note: ${prose(note)}`)];
}

function deedLines(server: ServerReport): string[] {
  return deedsOf(server).map(([label, lines]) => `${code(server.name)}. ${label}: ${names(lines, 300)}`);
}

function reviewLines({ name, review }: ServerReport): string[] {
  if (!review) return [];
  const score = review.score === null ? 'no score' : `${review.score}/10`;
  const caution = review.caution ? ` (**caution:** ${prose(review.caution)})` : '';
  return [`${code(name)}: ${code(review.model)} gives ${score}${caution}. ${prose(review.reasoning, 800)}`];
}

/** For a pull request's comment or a job summary. */
export function renderMarkdown(report: Report): string {
  const page = new Page();
  const all = placedFindings(report).sort(worstFirst);
  const open = all.filter(({ finding }) => !finding.waived);
  const isRoutine = ({ finding, server }: Placed): boolean => server !== undefined && !isNotable(finding);
  const capabilities = groupBy(open.filter(isRoutine), ({ finding, server }) =>
    JSON.stringify([server?.name, finding.rule, finding.severity, finding.fix]),
  );
  const isEmpty = report.servers.length === 0;
  const tried = (report.files ?? []).filter(({ status }) => isEmpty && status === 'missing');

  const sections = [
    `## Atalaya: ${headlineOf(report)}`,
    `${coverageOf(report)}.${report.applied ? ` With ${code(describeApplied(report), 600)}.` : ''}`,
    page.section(
      '| Server | Status | Risk | Findings |\n|---|---|--:|---|',
      report.servers.toSorted(byScore),
      serverRow,
      (rest) => `${plural(rest.length, 'server')} with a lower score or none`,
      LIST_BUDGET,
    ),
    page.list('Not read', gapsOf(report), (gap) => `${code(gap.subject, 200)} (${gap.state}): ${prose(gap.problem)}`),
    page.list('Notices', noticesOf(report), (notice) => `Note: ${prose(notice)}`),
    page.list('What packages did', report.servers.flatMap(deedLines), String),
    page.list('Probe', report.servers.flatMap(probeLines), String),
    page.section(
      '### Findings\n',
      open.filter((placed) => !isRoutine(placed)),
      findingBlock,
      (rest) => `${plural(rest.length, 'finding')} (${describeCounts(rest.map(({ finding }) => finding))})`,
    ),
    page.list("A language model's opinion", report.servers.flatMap(reviewLines), String),
    page.list('Waived', all.slice(open.length), (placed) => {
      const { severity, rule, waived } = placed.finding;
      const until = waived?.expires ? ` (until ${code(waived.expires)})` : '';
      return `${severity} ${code(rule)} ${whereIs(placed)}: ${prose(waived?.reason ?? '')}${until}`;
    }),
    page.list('Files tried', tried, ({ path }) => code(path, 200)),
  ];
  // It comes last in the budget, because it is the longest and the least urgent.
  sections.push(
    page.section('### What the tools can do\n', [...capabilities.values()], capabilityBlock, (rest) =>
      plural(rest.flat().length, 'finding'),
    ),
  );
  return `${sections.filter(Boolean).join('\n\n')}\n`;
}
