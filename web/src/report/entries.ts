import type { Finding, Report, ServerReport } from '../../../src/model/report.js';
import { byImportance } from '../../../src/model/severity.js';
import type { AuditSummary } from '../../../src/ui/protocol.js';
import { auditPath } from '../lib/router.js';

/** A finding with what the page needs around it. */
export interface Entry {
  /** Its position in the report, which never changes. Two findings can share a fingerprint. */
  key: string;
  finding: Finding;
  /** Absent for a finding about the whole setup. */
  server?: ServerReport;
  serverKey: string;
}

/** Most important first. */
export function entriesOf(report: Report): Entry[] {
  const all = [
    ...report.findings.map((finding) => ({ finding, serverKey: 'setup' })),
    ...report.servers.flatMap((server, at) =>
      server.findings.map((finding) => ({ finding, server, serverKey: String(at) })),
    ),
  ];
  const isWaived = ({ finding }: Entry): number => Number(finding.waived !== undefined);
  return all
    .map((entry, position): Entry => ({ ...entry, key: String(position) }))
    .sort((a, b) => isWaived(a) - isWaived(b) || byImportance(a.finding, b.finding));
}

export interface View {
  id: string;
  report: Report;
  summary: AuditSummary;
  entries: Entry[];
  /** What to call each of the report's servers, so that two of one name differ. */
  labels: string[];
  /** Loads the report again, after a change to it. */
  reload(): Promise<void>;
}

/** The catalog page's key for the entry that a pointer leads into. */
export function itemKey(serverKey: string, pointer: string): string {
  const [, list, position] = /^\/(tools|prompts|resources|resourceTemplates)\/(\d+)/.exec(pointer) ?? [];
  return `${serverKey}-${list ? `${list}-${position}` : 'server'}`;
}

export const findingPath = (id: string, { key }: Entry): string => `${auditPath(id)}/findings?finding=${key}`;
export const itemPath = (id: string, key: string): string => `${auditPath(id)}/catalog?item=${key}`;
