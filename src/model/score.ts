import type { Finding } from './report.js';
import { atLeast, SEVERITIES, type Severity } from './severity.js';
import { standing } from './summary.js';

/** The worst finding picks a band. The others only move the score within it, so small findings never add up to more. */
export const SCORE_BANDS: Record<Severity, { floor: number; ceiling: number; weight: number }> = {
  critical: { floor: 9, ceiling: 10, weight: 4 },
  high: { floor: 7, ceiling: 8.9, weight: 2 },
  medium: { floor: 4, ceiling: 6.9, weight: 1 },
  low: { floor: 1, ceiling: 3.9, weight: 0.25 },
  info: { floor: 0, ceiling: 0, weight: 0 },
};

/** The weight of further findings that fills a band. */
const FULL_BAND = 20;

/** Each proven fault counts. Of the findings of any other rule, only the worst does. */
function counted(findings: readonly Finding[]): Finding[] {
  const worst = new Map<string | Finding, Finding>();
  for (const finding of standing(findings)) {
    const key = finding.origin === 'probe' ? finding : finding.rule;
    if (atLeast(finding.severity, worst.get(key)?.severity ?? 'info')) worst.set(key, finding);
  }
  return [...worst.values()];
}

export function scoreOf(findings: readonly Finding[]): number {
  const all = counted(findings);
  const worst = SEVERITIES.find((severity) => all.some((finding) => finding.severity === severity)) ?? 'info';
  const { floor, ceiling, weight } = SCORE_BANDS[worst];
  const others = all.reduce((total, { severity }) => total + SCORE_BANDS[severity].weight, -weight);
  // Proof starts halfway up its band, above the guesses of the same severity.
  const proof = all.some(({ origin, severity }) => origin === 'probe' && severity === worst) ? 0.5 : 0;
  return Math.round(10 * (floor + (ceiling - floor) * Math.min(1, proof + Math.max(0, others) / FULL_BAND))) / 10;
}
