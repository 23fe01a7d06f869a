import type { ReactNode } from 'react';
import { SCORE_BANDS } from '../../../src/model/score.js';
import type { AuditSummary } from '../../../src/ui/protocol.js';
import { counted, dateOf, toneOf } from '../lib/format.js';
import { auditPath, Link } from '../lib/router.js';
import { Name } from '../parts/Text.js';

export interface Point {
  audit: AuditSummary;
  score: number;
  hasGaps: boolean;
}

const MOST_POINTS = 24;

/** Each server's scores by its key, oldest first. A probe's score measures something else, so it is left out. */
export function trendsOf(audits: readonly AuditSummary[]): Map<string, Point[]> {
  const trends = new Map<string, Point[]>();
  for (const audit of audits) {
    for (const { key, score, hasGaps } of audit.servers) {
      const points = trends.get(key) ?? [];
      trends.set(key, points);
      if (score === null || audit.kind === 'probe') continue;
      // One config can have a server of one name in each of its projects.
      if (points[0]?.audit === audit) points[0].score = Math.max(points[0].score, score);
      else if (points.length < MOST_POINTS) points.unshift({ audit, score, hasGaps });
    }
  }
  return trends;
}

const xOf = (position: number, count: number): number => (count === 1 ? 50 : (100 * position) / (count - 1));

export function Line({ points, className }: { points: Point[]; className: string }): ReactNode {
  return (
    <svg className={className} viewBox="0 0 100 10" preserveAspectRatio="none" aria-hidden="true">
      <polyline points={points.map(({ score }, at) => `${xOf(at, points.length)},${10 - score}`).join(' ')} />
    </svg>
  );
}

export function Trend({ name, points }: { name: string; points: Point[] }): ReactNode {
  const [first, last] = [points[0], points.at(-1)];
  if (!first || !last) return null;
  return (
    <section className="panel trend">
      <div className="section-head">
        <h2 className="display one-line">
          Trend of <Name text={name} />
        </h2>
        <small>
          {points.length > 1
            ? `From ${first.score.toFixed(1)} to ${last.score.toFixed(1)} over the last ${counted(points.length, 'audit')}`
            : 'Audit it again to see a line'}
        </small>
      </div>
      <div className="trend-plot">
        {(['critical', 'high', 'medium', 'low'] as const).map((band) => (
          <span key={band} className="trend-band" style={{ bottom: `${SCORE_BANDS[band].floor * 10}%` }}>
            {band}
          </span>
        ))}
        <div className="trend-points">
          <Line className="trend-line" points={points} />
          {points.map(({ audit, score, hasGaps }, at) => (
            <Link
              key={audit.id}
              to={auditPath(audit.id)}
              data-tone={toneOf(score, hasGaps)}
              style={{ left: `${xOf(at, points.length)}%`, bottom: `${score * 10}%` }}
              title={dateOf(audit)}
            >
              <b>{score.toFixed(1)}</b>
              <span className="unseen"> on {dateOf(audit)}</span>
            </Link>
          ))}
        </div>
      </div>
      <div className="trend-dates">
        <small>{dateOf(first.audit)}</small>
        {points.length > 1 && <small>{dateOf(last.audit)}</small>}
      </div>
    </section>
  );
}
