import type { ReactNode } from 'react';
import { SEVERITIES, type Severity } from '../../../src/model/severity.js';
import { numberOf, toneOf } from '../lib/format.js';

/** Four rising bars, so that severity does not rest on colour alone. */
export function Bars({ severity }: { severity: Severity }): ReactNode {
  const lit = 4 - SEVERITIES.indexOf(severity);
  return (
    <svg className="bars" data-tone={severity} viewBox="0 0 15 12" aria-hidden="true">
      {[0, 1, 2, 3].map((bar) => (
        <rect key={bar} x={bar * 4} y={9 - bar * 3} width="3" height={3 + bar * 3} opacity={bar < lit ? 1 : 0.22} />
      ))}
    </svg>
  );
}

export function SeverityLabel({ severity }: { severity: Severity }): ReactNode {
  return (
    <span className="severity" data-tone={severity}>
      <Bars severity={severity} />
      {severity}
    </span>
  );
}

export function Score({ score, hasGaps }: { score: number | null | undefined; hasGaps?: boolean }): ReactNode {
  return (
    <span className="score" data-tone={toneOf(score, hasGaps)}>
      <span className="unseen">{typeof score === 'number' ? 'score ' : 'no score '}</span>
      {score?.toFixed(1) ?? '–'}
    </span>
  );
}

export function Counts({ counts }: { counts: Record<Severity, number> }): ReactNode {
  const present = SEVERITIES.filter((severity) => counts[severity] > 0);
  return (
    <span className="counts">
      {present.length === 0 && 'no findings'}
      {present.map((severity) => (
        <span key={severity}>
          <b data-tone={severity}>{numberOf(counts[severity])}</b> {severity}{' '}
        </span>
      ))}
    </span>
  );
}
