import type { ReactNode } from 'react';
import { textAt } from '../../../src/base/pointer.js';
import { describeReason, type Held, idOf, isChange, obstacleTo, valuesOf } from '../../../src/model/held.js';
import type { HeldSummary } from '../../../src/ui/protocol.js';
import { api, useAction, useLoad } from '../lib/api.js';
import { momentOf } from '../lib/format.js';
import { Growing } from '../parts/Growing.js';
import { inOrder } from '../parts/in-order.js';
import { Problem } from '../parts/States.js';
import { FullText, Message, Name, plain } from '../parts/Text.js';
import { Specimen } from '../report/FindingDetail.js';

/** The evidence, and then all that the model would read: an approval lets in more than the marked words. */
function Contents({ held: { part, catalog, findings } }: { held: Held }): ReactNode {
  const whole = part ? valuesOf(catalog, part)[0] : catalog.texts;
  return (
    <>
      <Growing items={findings}>
        {(shown) =>
          inOrder(shown, (finding) => (
            <Specimen
              finding={finding}
              text={textAt(catalog, finding)}
              context={
                <span data-tone={finding.kind === 'attack' ? finding.severity : 'info'}>
                  <Name text={finding.message} />
                </span>
              }
            />
          ))
        }
      </Growing>
      {whole !== undefined && (
        <details className="fold" open={findings.length === 0}>
          <summary>All of it, as JSON</summary>
          <div className="specimen specimen-text json">
            <FullText text={JSON.stringify(whole, null, 2)} />
          </div>
        </details>
      )}
    </>
  );
}

function HeldCard({ summary, onDecided }: { summary: HeldSummary; onDecided(): Promise<void> }): ReactNode {
  const { digest, server, noun, subject, heldAt, problem, keptOut } = summary;
  const { data: held, problem: unread } = useLoad<Held>(`/protection/held/${digest}`);
  const action = useAction();
  const decide = (decision: string): Promise<void> =>
    action.run(() => api(`/protection/held/${digest}`, { method: 'POST', body: { decision } }).then(onDecided));
  const obstacle = held && obstacleTo(held);
  const isRoutine = held && isChange(held) && !held.findings.some(({ kind }) => kind === 'attack');
  return (
    <article className="panel held stack" data-urgent={!keptOut} aria-label={plain(`${server}: ${noun} ${subject}`)}>
      <header className="section-head">
        <h3>
          <Name text={server} length={80} /> <span className="muted">{noun}</span>{' '}
          <code>
            <Name text={subject} length={120} />
          </code>
        </h3>
        <small>
          {momentOf(heldAt)} · ID {idOf(summary)}
        </small>
      </header>
      <p>
        <Message text={`held because ${describeReason(summary)}${problem ? `: ${problem}` : ''}`} />{' '}
        {obstacle && <Message text={obstacle} />}
      </p>
      {held && <Contents held={held} />}
      <Problem text={action.problem ?? unread} />
      {held && (
        <div className="actions">
          {!obstacle && (
            <button type="button" className={isRoutine ? 'button primary' : 'button'} onClick={() => decide('approve')}>
              {isRoutine ? 'Approve' : 'Approve anyway'}
            </button>
          )}
          {!keptOut && (
            <button
              type="button"
              className={isRoutine ? 'button' : 'button primary'}
              onClick={() => decide('keep-out')}
            >
              Keep it out
            </button>
          )}
        </div>
      )}
    </article>
  );
}

export function HeldList({ held, onDecided }: { held: HeldSummary[]; onDecided(): Promise<void> }): ReactNode {
  // Oldest first, so that a newcomer never takes the place of the button that the user is about to press.
  const inTurn = held.toSorted((a, b) => a.heldAt.localeCompare(b.heldAt) || a.digest.localeCompare(b.digest));
  const [waiting = [], keptOut = []] = [false, true].map((state) => inTurn.filter((one) => one.keptOut === state));
  const cards = (shown: readonly HeldSummary[]): ReactNode =>
    shown.map((summary) => <HeldCard key={summary.digest} summary={summary} onDecided={onDecided} />);
  return (
    <section className="stack">
      <h2 className="display">Held for you to decide</h2>
      <p className="muted" role="status">
        {waiting.length === 0
          ? 'Nothing is waiting. A changed tool or a planted order stops here, before the model reads it.'
          : `${waiting.length} waiting. A connected client hears of your decision at once.`}
      </p>
      <Growing items={waiting}>{cards}</Growing>
      {keptOut.length > 0 && (
        <details className="fold">
          <summary>{keptOut.length} kept out</summary>
          <div className="stack">
            <Growing items={keptOut}>{cards}</Growing>
          </div>
        </details>
      )}
    </section>
  );
}
