import { clip, reveal } from '../base/reveal.js';
import type { Report, ServerReport } from '../model/report.js';
import { describeDiff, gapsOf, type Placed, placedFindings, placeOf, worstFirst } from './outline.js';

const COLUMNS = [
  'server',
  'status',
  'severity',
  'kind',
  'rule',
  'place',
  'message',
  'evidence',
  'decoded',
  'diff',
  'fix',
  'owasp',
  'file',
  'line',
  'origin',
  'waiver',
  'client',
  'source',
  'score',
  'pointer',
  'fingerprint',
] as const;

type Row = Partial<Record<(typeof COLUMNS)[number], string | number | null>>;

/** Excel's own limit is 32,767, and escaping adds to it. */
const LONGEST_CELL = 16_000;

/** Where the list separator is a semicolon, as in Spain, a spreadsheet starts a new cell after each one. */
const FORMULA_START = /(^|;)(?=[\s"]*[=+\-@＝＋－＠])/g;

function cell(value: Row[keyof Row]): string {
  const text = clip(reveal(String(value ?? '')), LONGEST_CELL).replace(FORMULA_START, "$1'");
  return /[",;]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
}

function aboutServer(server: ServerReport | undefined): Row {
  return { server: server?.name, client: server?.client, source: server?.source, score: server?.score };
}

function findingRow({ finding, server }: Placed): Row {
  const { severity, kind, rule, message, evidence, decoded, diff, fix, origin, waived, pointer, fingerprint } = finding;
  const location = finding.location ?? server?.location;
  return {
    ...aboutServer(server),
    ...{ severity, kind, rule, message, evidence, decoded, fix, origin, pointer, fingerprint },
    status: waived ? 'waived' : 'open',
    place: placeOf(finding),
    diff: diff && describeDiff(diff),
    owasp: finding.owasp.join(' '),
    file: location?.file,
    line: location?.line,
    waiver: waived?.reason,
  };
}

/** A row for each finding, for each thing that was not read, and for each clean server. */
export function renderCsv(report: Report): string {
  const rows: Row[] = [
    ...placedFindings(report).sort(worstFirst).map(findingRow),
    ...gapsOf(report).map(({ server, state, problem, location }) => ({
      ...aboutServer(server),
      status: 'not-read',
      message: `${state}: ${problem}`,
      file: location?.file,
      line: location?.line,
    })),
    ...report.servers
      .filter(({ status, findings }) => status === 'audited' && findings.length === 0)
      .map((server) => ({ ...aboutServer(server), status: 'clean' })),
  ];
  const lines = [COLUMNS.join(','), ...rows.map((row) => COLUMNS.map((column) => cell(row[column])).join(','))];
  // Without the byte order mark, Excel takes UTF-8 for a legacy code page.
  return `\ufeff${lines.join('\r\n')}\r\n`;
}
