import { isObject } from '../../base/object.js';
import { clip } from '../../base/reveal.js';
import { causeOfNoVerdict, llmWarningOf } from '../../formats/outline.js';
import type { Report, ServerReport } from '../../model/report.js';
import { scoreOf } from '../../model/score.js';
import { allFindings, countBySeverity, hasGaps, isUnfinished, standing } from '../../model/summary.js';
import type { AuditSummary } from '../protocol.js';
import { keyOf, sourceKeyOf } from './server-key.js';

/** Findings about a config count even when no server was read, but no findings there is not a score of 0. */
function worstScore(report: Report): number | null {
  const unscored = [report.findings, ...report.servers.flatMap((one) => (one.score === null ? [one.findings] : []))];
  const scores = [
    ...report.servers.flatMap(({ score }) => score ?? []),
    ...unscored.filter((findings) => standing(findings).length > 0).map(scoreOf),
  ];
  return scores.length > 0 ? scores.reduce((a, b) => Math.max(a, b)) : null;
}

/** `audit --probe` has proof too, but only an audit says what it applied. */
export function isProbeOnly({ applied, servers, startedWith }: Report): boolean {
  if (isObject(startedWith)) return startedWith.kind === 'probe';
  return !applied && servers.some((server) => server.probeRun || server.probes.length > 0);
}

/** What tells a server from another of its name. */
export function detailOf({ client, location, source }: ServerReport): string {
  return clip(client ? `${client}, ${location?.file}` : source, 300);
}

/** `fileTime` stands in for the date that the first release's CLI left out. */
export function summarise(id: string, report: Report, fileTime: Date): AuditSummary {
  return {
    id,
    createdAt: (report.createdAt ? new Date(report.createdAt) : fileTime).toISOString(),
    ...(!report.createdAt && { isUndated: true }),
    kind: isProbeOnly(report) ? 'probe' : 'audit',
    inconclusive: causeOfNoVerdict(report),
    llmScore: llmWarningOf(report),
    score: worstScore(report),
    counts: countBySeverity(allFindings(report)),
    hasGaps: hasGaps(report),
    servers: report.servers.map((server) => ({
      name: server.name,
      key: keyOf(server),
      sourceKey: sourceKeyOf(server),
      detail: detailOf(server),
      score: server.score,
      hasGaps: isUnfinished(server),
    })),
  };
}
