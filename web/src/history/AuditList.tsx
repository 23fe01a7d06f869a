import type { ReactNode } from 'react';
import type { AuditSummary } from '../../../src/ui/protocol.js';
import { dayOf, momentOf, timeOf, titleOf } from '../lib/format.js';
import { auditPath, Link } from '../lib/router.js';
import { DeleteButton } from '../parts/DeleteButton.js';
import { Growing } from '../parts/Growing.js';
import { Counts, Score } from '../parts/Severity.js';
import { plain } from '../parts/Text.js';

interface Props {
  audits: readonly AuditSummary[];
  picked: string[];
  onPick(id: string, isPicked: boolean): void;
  onDeleted(): void;
}

function AuditRow({ audit, picked, onPick, onDeleted }: Omit<Props, 'audits'> & { audit: AuditSummary }): ReactNode {
  const { id, createdAt, kind, score, hasGaps, counts } = audit;
  const title = plain(titleOf(audit), 80);
  const label = `${title}, ${momentOf(createdAt)}`;
  return (
    <li>
      <input
        type="checkbox"
        aria-label={`Compare ${label}`}
        checked={picked.includes(id)}
        onChange={(event) => onPick(id, event.target.checked)}
      />
      <Link to={auditPath(id)}>
        <Score score={score} hasGaps={hasGaps} />
        <span className="tags">
          <b className="one-line">
            <bdi>{title}</bdi>
          </b>
          {kind === 'probe' && <span className="tag">probe</span>}
          {hasGaps && <span className="tag">incomplete</span>}
        </span>
        {score === null ? <span className="counts">not read</span> : <Counts counts={counts} />}
        <time dateTime={createdAt}>{timeOf(createdAt)}</time>
      </Link>
      <DeleteButton id={id} label={label} onDeleted={onDeleted} />
    </li>
  );
}

export function AuditList({ audits, ...rest }: Props): ReactNode {
  function byDay(shown: readonly AuditSummary[]): ReactNode {
    const days = new Map<string, AuditSummary[]>();
    for (const audit of shown) {
      const day = dayOf(audit.createdAt);
      if (!days.get(day)?.push(audit)) days.set(day, [audit]);
    }
    return [...days].map(([day, ofDay]) => (
      <section key={day} className="stack tight">
        <h2 className="label">{day}</h2>
        <ul className="panel audits">
          {ofDay.map((audit) => (
            <AuditRow key={audit.id} audit={audit} {...rest} />
          ))}
        </ul>
      </section>
    ));
  }
  return (
    <Growing items={audits} onScroll>
      {byDay}
    </Growing>
  );
}
