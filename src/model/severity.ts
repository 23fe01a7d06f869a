/** Worst first. */
export const SEVERITIES = ['critical', 'high', 'medium', 'low', 'info'] as const;
export type Severity = (typeof SEVERITIES)[number];

/** In the order that reports show them. */
export const KINDS = ['attack', 'weakness', 'capability'] as const;
export type Kind = (typeof KINDS)[number];

export function atLeast(severity: Severity, threshold: Severity): boolean {
  return SEVERITIES.indexOf(severity) <= SEVERITIES.indexOf(threshold);
}

/** Attacks first, then by severity. */
export function byImportance(a: { kind: Kind; severity: Severity }, b: { kind: Kind; severity: Severity }): number {
  return (
    KINDS.indexOf(a.kind) - KINDS.indexOf(b.kind) || SEVERITIES.indexOf(a.severity) - SEVERITIES.indexOf(b.severity)
  );
}
