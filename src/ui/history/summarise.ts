import type { Report } from '../../model/report.js';
import { scoreOf } from '../../model/score.js';
import { allFindings, countBySeverity, hasGaps, isUnfinished, standing } from '../../model/summary.js';
import type { AuditSummary } from '../protocol.js';

/** Findings about a config count even when no server was read, but no findings there is not a score of 0. */
function worstScore(report: Report): number | null {
  const unscored = [report.findings, ...report.servers.flatMap((one) => (one.score === null ? [one.findings] : []))];
  const scores = [
    ...report.servers.flatMap(({ score }) => score ?? []),
    ...unscored.filter((findings) => standing(findings).length > 0).map(scoreOf),
  ];
  return scores.length > 0 ? scores.reduce((a, b) => Math.max(a, b)) : null;
}

/** `fileTime` dates a report that the CLI wrote and the user copied in. */
export function summarise(id: string, report: Report, fileTime: Date): AuditSummary {
  return {
    id,
    createdAt: (report.createdAt ? new Date(report.createdAt) : fileTime).toISOString(),
    kind: report.servers.some((server) => server.probeRun || server.probes.length > 0) ? 'probe' : 'audit',
    score: worstScore(report),
    counts: countBySeverity(allFindings(report)),
    hasGaps: hasGaps(report),
    servers: report.servers.map((server) => ({
      name: server.name,
      score: server.score,
      hasGaps: isUnfinished(server),
    })),
  };
}
