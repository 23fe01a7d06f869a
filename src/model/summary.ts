import type { Finding, Report, ServerReport } from './report.js';
import { SEVERITIES, type Severity } from './severity.js';

export function allFindings(report: Report): Finding[] {
  return [...report.findings, ...report.servers.flatMap((server) => server.findings)];
}

/** The findings that count: those without a waiver. */
export function standing(findings: readonly Finding[]): Finding[] {
  return findings.filter((finding) => !finding.waived);
}

export function countBySeverity(findings: readonly Finding[]): Record<Severity, number> {
  const counts = { critical: 0, high: 0, medium: 0, low: 0, info: 0 };
  for (const finding of standing(findings)) counts[finding.severity]++;
  return counts;
}

/** Such as "1 critical, 2 medium, 1 waived". */
export function describeCounts(findings: readonly Finding[]): string {
  const counts = countBySeverity(findings);
  const parts = SEVERITIES.filter((severity) => counts[severity]).map((severity) => `${counts[severity]} ${severity}`);
  const waived = findings.length - standing(findings).length;
  if (waived) parts.push(`${waived} waived`);
  return parts.join(', ') || 'no findings';
}

export function isUnfinished(server: ServerReport): boolean {
  return (server.status !== 'audited' && !server.skipped) || server.review?.status === 'incomplete';
}

/** Whether something could not be read or tested, so that the report may not be taken as clean. */
export function hasGaps(report: Report): boolean {
  const files = report.files ?? [];
  // A shard may be dealt no subject.
  const nothingRead = !report.shard && report.servers.length === 0 && !files.some((file) => file.status === 'read');
  return nothingRead || report.servers.some(isUnfinished) || files.some((file) => file.status === 'failed');
}

export function plural(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? '' : 's'}`;
}
