import type { ReactNode } from 'react';
import type { ServerReport } from '../../../src/model/report.js';
import type { Review } from '../../../src/model/review.js';
import { numberOf } from '../lib/format.js';
import { Link } from '../lib/router.js';
import { Growing } from '../parts/Growing.js';
import { inOrder } from '../parts/in-order.js';
import { Score } from '../parts/Severity.js';
import { Notice } from '../parts/States.js';
import { FullText, Message, Name } from '../parts/Text.js';
import { findingPath, type View } from './entries.js';
import { FindingRow } from './FindingRow.js';
import { ReviewPreview } from './ReviewPreview.js';

function ServerReview({ view, server, review }: { view: View; server: ServerReport; review: Review }): ReactNode {
  const comments = new Map(review.comments.map(({ fingerprint, comment }) => [fingerprint, comment]));
  const touched = view.entries.filter(
    (entry) => entry.server === server && (entry.finding.origin === 'llm' || comments.has(entry.finding.fingerprint)),
  );
  return (
    <section className="panel review">
      <div className="stack">
        <h3 className="display">
          The model's opinion of <Name text={server.name} />
        </h3>
        {review.caution && (
          <Notice>
            <Message text={`Caution: ${review.caution}`} />
          </Notice>
        )}
        {review.reasoning && (
          <blockquote>
            <FullText text={review.reasoning} />
          </blockquote>
        )}
        {touched.length > 0 && <h4 className="label">Its findings and comments</h4>}
        <Growing items={touched}>
          {(shown) => (
            <ul className="rows boxed">
              {shown.map((entry) => (
                <li key={entry.key}>
                  <Link to={findingPath(view.id, entry)}>
                    <FindingRow finding={entry.finding} />
                    <span className="row-comment">
                      <Name text={comments.get(entry.finding.fingerprint) ?? entry.finding.message} length={600} />
                    </span>
                  </Link>
                </li>
              ))}
            </ul>
          )}
        </Growing>
      </div>
      <dl className="explained">
        <dt>Its own score</dt>
        <dd>
          <Score score={review.score} hasGaps={review.status === 'incomplete'} />
        </dd>
        <dt>Status</dt>
        <dd>
          <Message text={review.problem ? `Incomplete: ${review.problem}` : 'Complete'} />
        </dd>
        <dt>Model</dt>
        <dd>
          <code>
            <Name text={review.model} />
          </code>
        </dd>
        <dt>Tokens</dt>
        <dd>
          {numberOf(review.tokens.input)} in, {numberOf(review.tokens.output)} out
        </dd>
      </dl>
    </section>
  );
}

export function ReviewTab({ view }: { view: View }): ReactNode {
  return (
    <>
      <p className="muted">
        The text that the model read may have been written to fool it, so it can add findings but never remove or lower
        a rule's.
      </p>
      <Growing items={view.report.servers.filter(({ review }) => review)}>
        {(shown) =>
          inOrder(
            shown,
            (server) => server.review && <ServerReview view={view} server={server} review={server.review} />,
          )
        }
      </Growing>
      <ReviewPreview view={view} />
    </>
  );
}
