import type { ReactNode } from 'react';
import { groupBy } from '../../../src/base/group.js';
import type { AuditSummary } from '../../../src/ui/protocol.js';
import { dateOf, dayOf, isInDoubt, timeOf, titleOf } from '../lib/format.js';
import { auditPath, Link } from '../lib/router.js';
import { DeleteButton } from '../parts/DeleteButton.js';
import { Growing } from '../parts/Growing.js';
import { Counts, Score } from '../parts/Severity.js';
import { plain } from '../parts/Text.js';

interface Props {
  audits: readonly AuditSummary[];
  /** By each server's key. */
  labels: Map<string, string>;
  picked: string[];
  onPick(id: string, isPicked: boolean): void;
  onDeleted(): void;
}

function AuditRow({
  audit,
  labels,
  picked,
  onPick,
  onDeleted,
}: Omit<Props, 'audits'> & { audit: AuditSummary }): ReactNode {
  const { id, createdAt, kind, score, hasGaps, counts } = audit;
  const title = plain((audit.servers.length === 1 && labels.get(audit.servers[0]?.key ?? '')) || titleOf(audit), 80);
  const label = `${title}, ${dateOf(audit)}`;
  return (
    <li>
      <input
        type="checkbox"
        aria-label={`Compare ${label}`}
        checked={picked.includes(id)}
        onChange={(event) => onPick(id, event.target.checked)}
      />
      <Link to={auditPath(id)}>
        <Score score={score} hasGaps={isInDoubt(audit)} />
        <span className="tags">
          <b className="one-line">
            <bdi>{title}</bdi>
          </b>
          {kind === 'probe' && <span className="tag">probe</span>}
          {hasGaps && <span className="tag">incomplete</span>}
          {audit.llmScore !== undefined && <span className="tag llm">LLM: {audit.llmScore} of 10</span>}
        </span>
        {score === null ? (
          <span className="counts">{kind === 'probe' ? 'inconclusive' : 'not read'}</span>
        ) : (
          <Counts counts={counts} />
        )}
        <time dateTime={createdAt}>{!audit.isUndated && timeOf(createdAt)}</time>
      </Link>
      <DeleteButton id={id} label={label} onDeleted={onDeleted} />
    </li>
  );
}

export function AuditList({ audits, ...rest }: Props): ReactNode {
  function byDay(shown: readonly AuditSummary[]): ReactNode {
    const days = groupBy(shown, (audit) =>
      audit.isUndated ? 'Date unknown, from an earlier release' : dayOf(audit.createdAt),
    );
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
