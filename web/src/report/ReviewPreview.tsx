import { type ReactNode, useState } from 'react';
import type { ReviewRequest } from '../../../src/ui/protocol.js';
import { useAction, useLoad } from '../lib/api.js';
import { counted } from '../lib/format.js';
import { auditPath } from '../lib/router.js';
import { useSession } from '../lib/session.js';
import { Advice } from '../parts/Advice.js';
import { inOrder } from '../parts/in-order.js';
import { Problem } from '../parts/States.js';
import { FullText, plain } from '../parts/Text.js';
import { startRun } from '../start/start-run.js';
import type { View } from './entries.js';

function Requests({ id, position }: { id: string; position: number }): ReactNode {
  const { data: requests = [], problem } = useLoad<ReviewRequest[]>(`${auditPath(id)}/review-preview/${position}`);
  return (
    <>
      <Problem text={problem} />
      {inOrder(requests, ({ user }, at) => (
        <figure className="specimen">
          <figcaption>
            Request {at + 1} of {requests.length}, {counted(user.length, 'character')}
          </figcaption>
          <div className="specimen-text json">
            <FullText text={user} />
          </div>
        </figure>
      ))}
      {requests[0] && (
        <details className="fold">
          <summary>Our instructions, which go with each request</summary>
          <div className="specimen specimen-text json">
            <FullText text={requests[0].system} />
          </div>
        </details>
      )}
    </>
  );
}

/** The exact text that a review sends, to read before sending it. */
export function ReviewPreview({ view: { id, report, labels } }: { view: View }): ReactNode {
  const { reviewer } = useSession();
  const action = useAction();
  const read = [...report.servers.keys()].filter((position) => report.servers[position]?.score !== null);
  const [position, setPosition] = useState(read[0] ?? 0);
  const send = (): Promise<void> => action.run(() => startRun({ kind: 'audit', source: { from: 'history', id } }));
  return (
    <section className="stack">
      <div className="section-head">
        <h3 className="display">What goes to the LLM</h3>
        {read.length > 1 && (
          <select aria-label="Server" value={position} onChange={({ target }) => setPosition(Number(target.value))}>
            {read.map((at) => (
              <option key={at} value={at}>
                {plain(labels[at] ?? '', 60)}
              </option>
            ))}
          </select>
        )}
      </div>
      {'problem' in reviewer ? (
        <p className="muted">
          <Advice text={reviewer.problem} />
        </p>
      ) : (
        <div className="actions">
          <button type="button" className="button primary" aria-busy={action.isBusy} onClick={send}>
            Send {read.length > 1 ? `all ${read.length} servers` : 'it'} for review
          </button>
          <small>
            To <code>{reviewer.model}</code> at <code>{reviewer.endpoint}</code>. No server is started.
          </small>
        </div>
      )}
      <Problem text={action.problem} />
      <Requests id={id} position={position} />
    </section>
  );
}
