import type { ProbeResult } from './probe.js';

export const isSsrf = (result: ProbeResult): boolean => (result.class ?? 'ssrf') === 'ssrf';

/** Holds a server's text. */
export const labelOf = ({ kind, tool, parameter }: ProbeResult): string =>
  `${kind ? `${kind} ` : ''}${tool} ${parameter}`;

/** The one result that stands for a parameter's cases in one class. Their control comes first. */
export function summaryOf(results: ProbeResult[]): ProbeResult | undefined {
  const [control] = results;
  const cases = control?.verdict === 'works' ? results.slice(1) : [];
  const summary =
    results.find(({ verdict }) => verdict === 'reached') ??
    cases.find(({ isGap }) => isGap) ??
    cases.find(({ verdict }) => verdict === 'held') ??
    cases[0] ??
    control;
  return summary?.verdict === 'broken' ? { ...summary, verdict: 'not-tested' } : summary;
}
