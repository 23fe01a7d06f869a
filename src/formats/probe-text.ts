import type picocolors from 'picocolors';
import { groupBy } from '../base/group.js';
import { clip, reveal } from '../base/reveal.js';
import type { ProbeResult } from '../model/probe.js';
import { isSsrf, labelOf, summaryOf } from '../model/probe-summary.js';
import type { ServerReport } from '../model/report.js';

type Colors = ReturnType<typeof picocolors.createColors>;

/** More columns would wrap in a terminal, so further parameters get a matrix of their own. */
const COLUMNS = 3;
const LONGEST_HEADING = 26;
const LONGEST_LABEL = 48;
const MOST_LABELS = 6;

function wordsFor(result: ProbeResult | undefined): string {
  if (!result) return '-';
  if (result.verdict === 'not-tested') return 'not tested';
  if (result.blind === undefined) return result.verdict;
  return result.blind ? 'reached, blind' : 'reached, read';
}

function paint(text: string, result: ProbeResult | undefined, colors: Colors): string {
  if (result?.verdict === 'reached') return colors.red(text);
  if (result?.verdict === 'broken') return colors.yellow(text);
  return result?.verdict === 'held' || result?.verdict === 'works' ? colors.green(text) : colors.dim(text);
}

function matrix(columns: ProbeResult[][], colors: Colors): string[] {
  // The longest column comes first, because it has the cases in their order.
  const longestFirst = columns.toSorted((a, b) => b.length - a.length);
  const cases = [...new Set(longestFirst.flat().map((result) => result.case))];
  const heading = (key: 'tool' | 'parameter'): string[] =>
    columns.map(([first]) =>
      clip(reveal(`${(key === 'tool' && first?.kind?.concat(' ')) || ''}${first?.[key] ?? ''}`), LONGEST_HEADING),
    );
  const [tools, parameters] = [heading('tool'), heading('parameter')];
  const width = Math.max('reached, blind'.length, ...[...tools, ...parameters].map((text) => text.length));
  const caseWidth = Math.max(...cases.map((name) => reveal(name).length));
  const pad = (text: string, at: number): string => (at < columns.length - 1 ? text.padEnd(width) : text);
  const row = (first: string, cells: string[]): string => `  ${[first.padEnd(caseWidth), ...cells].join('  ')}`;
  return [
    colors.bold(row('', tools.map(pad))),
    row('', parameters.map(pad)),
    ...cases.map((name) => {
      const results = columns.map((column) => column.find((result) => result.case === name));
      const cells = results.map((result, at) => paint(pad(wordsFor(result), at), result, colors));
      return row(reveal(name), cells);
    }),
    '',
  ];
}

/** One line for each reason, however many cases share it. */
function reasons(results: ProbeResult[], columnCount: number): string[] {
  const explained = results.filter((result) => result.reason !== undefined);
  return [...groupBy(explained, (result) => `${result.verdict} ${result.reason}`).values()].map((group) => {
    const first = group[0] as ProbeResult;
    const cases = [...new Set(group.map((result) => reveal(result.case)))];
    const labels = [...new Set(group.map(labelOf))].map(reveal);
    const what = cases.length > 3 ? `${cases.length} cases` : cases.join(', ');
    const more = labels.length > MOST_LABELS ? ` and ${labels.length - MOST_LABELS} more` : '';
    const where = labels.length < columnCount ? ` of ${labels.slice(0, MOST_LABELS).join(', ')}${more}` : '';
    return `${wordsFor(first)}: ${what}${where}: ${reveal(first.reason ?? '')}`;
  });
}

/** Every string gets these classes, so each parameter has one line, with a column for each class. */
function table(results: ProbeResult[], colors: Colors): string[] {
  if (results.length === 0) return [];
  const classes = [...new Set(results.map((result) => result.class))];
  const rows = [...groupBy(results, labelOf)].map(([label, own]) => [clip(reveal(label), LONGEST_LABEL), own] as const);
  const labelWidth = Math.max(...rows.map(([label]) => label.length));
  const pad = (text: string, at: number): string => (at < classes.length - 1 ? text.padEnd(LONGEST_HEADING) : text);
  const line = (label: string, cells: string[]): string => `  ${[label.padEnd(labelWidth), ...cells].join('  ')}`;
  const cellsOf = (own: ProbeResult[]): string[] =>
    classes.map((name, at) => {
      const summary = summaryOf(own.filter((result) => result.class === name));
      const words = summary?.verdict === 'reached' ? `reached: ${reveal(summary.case)}` : wordsFor(summary);
      return paint(pad(words, at), summary, colors);
    });
  return [
    colors.bold(
      line(
        '',
        classes.map((name, at) => pad(reveal(name ?? ''), at)),
      ),
    ),
    ...rows.map(([label, own]) => line(label, cellsOf(own))),
    '',
  ];
}

/** Why the table has no verdict, or only part of one. What follows from a broken control or a proof goes unsaid. */
function tableReasons(results: ProbeResult[]): string[] {
  const trials = [...groupBy(results, (result) => `${result.class} ${labelOf(result)}`).values()];
  const unexplained = trials.flatMap((cases): ProbeResult[] => {
    const [control] = cases;
    if (!control || cases.some(({ verdict }) => verdict === 'reached')) return [];
    return control.verdict === 'works' ? cases : [{ ...control, verdict: 'not-tested', case: control.class ?? '' }];
  });
  return reasons(unexplained, new Set(results.map(labelOf)).size);
}

/** What each parameter came to, then the reasons and what the run does not cover. */
export function probeLines(server: ServerReport, colors: Colors): string[] {
  const [ssrf, others] = [server.probes.filter(isSsrf), server.probes.filter((result) => !isSsrf(result))];
  const columns = [...groupBy(ssrf, labelOf).values()];
  const lines = table(others, colors);
  for (let at = 0; at < columns.length; at += COLUMNS) lines.push(...matrix(columns.slice(at, at + COLUMNS), colors));
  const legend = ssrf.some((result) => result.blind !== undefined)
    ? ["read: the canary's secret came back in the answer; blind: it did not"]
    : [];
  const notes = [
    ...legend,
    ...tableReasons(others),
    ...reasons(ssrf, columns.length),
    ...(server.probeRun?.notes.map(reveal) ?? []),
  ];
  return [...lines, ...notes.map((note) => `  ${colors.dim('=')} ${note}`)];
}
