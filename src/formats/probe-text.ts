import type picocolors from 'picocolors';
import { groupBy } from '../base/group.js';
import { clip, reveal } from '../base/reveal.js';
import type { ProbeResult } from '../model/probe.js';
import type { ServerReport } from '../model/report.js';

type Colors = ReturnType<typeof picocolors.createColors>;

/** More columns would wrap in a terminal, so further parameters get a matrix of their own. */
const COLUMNS = 3;
const LONGEST_HEADING = 26;

const labelOf = ({ tool, parameter }: ProbeResult): string => reveal(`${tool} ${parameter}`);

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
    columns.map(([first]) => clip(reveal(first?.[key] ?? ''), LONGEST_HEADING));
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
    const labels = [...new Set(group.map(labelOf))];
    const what = cases.length > 3 ? `${cases.length} cases` : cases.join(', ');
    const where = labels.length < columnCount ? ` of ${labels.join(', ')}` : '';
    return `${wordsFor(first)}: ${what}${where}: ${reveal(first.reason ?? '')}`;
  });
}

/** The matrix of parameter by case, then the reasons and what the run does not cover. */
export function probeLines(server: ServerReport, colors: Colors): string[] {
  const columns = [...groupBy(server.probes, labelOf).values()];
  const lines: string[] = [];
  for (let at = 0; at < columns.length; at += COLUMNS) lines.push(...matrix(columns.slice(at, at + COLUMNS), colors));
  const legend = server.probes.some((result) => result.blind !== undefined)
    ? ["read: the canary's secret came back in the answer; blind: it did not"]
    : [];
  const notes = [...legend, ...reasons(server.probes, columns.length), ...(server.probeRun?.notes.map(reveal) ?? [])];
  return [...lines, ...notes.map((note) => `  ${colors.dim('=')} ${note}`)];
}
