import type { ReactNode } from 'react';
import type { HistoryListing } from '../../../src/ui/protocol.js';
import { useLoad } from '../lib/api.js';
import { dateOf, isInDoubt, titleOf } from '../lib/format.js';
import { auditPath, Link } from '../lib/router.js';
import { Score } from '../parts/Severity.js';
import { Name } from '../parts/Text.js';

const SHOWN = 5;

export function Recent(): ReactNode {
  const audits = useLoad<HistoryListing>('/audits').data?.audits;
  return (
    <section>
      <div className="section-head">
        <h2>Recent</h2>
        {audits && audits.length > 0 && <Link to="/history">All history</Link>}
      </div>
      {audits?.length === 0 && (
        <p className="muted">
          Nothing yet. Every audit is kept on this machine, so that you can compare it with the next.
        </p>
      )}
      <ul className="recent">
        {audits?.slice(0, SHOWN).map((audit) => (
          <li key={audit.id}>
            <Link to={auditPath(audit.id)}>
              <Score score={audit.score} hasGaps={isInDoubt(audit)} />
              <b className="one-line">
                <Name text={titleOf(audit)} />
              </b>
              <small>
                {audit.kind === 'probe' && 'Probe, '}
                {dateOf(audit)}
              </small>
            </Link>
          </li>
        ))}
      </ul>
    </section>
  );
}
