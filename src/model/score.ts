import type { Finding } from './report.js';
import { atLeast, type Severity } from './severity.js';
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
export const FULL_BAND = 20;

export function scoreOf(findings: readonly Finding[]): number {
  let worst: Severity = 'info';
  let total = 0;
  for (const { severity } of standing(findings)) {
    if (atLeast(severity, worst)) worst = severity;
    total += SCORE_BANDS[severity].weight;
  }
  const { floor, ceiling, weight } = SCORE_BANDS[worst];
  return Math.round(10 * (floor + (ceiling - floor) * Math.min(1, (total - weight) / FULL_BAND))) / 10;
}
