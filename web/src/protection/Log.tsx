import type { ReactNode } from 'react';
import type { LogEntry } from '../../../src/model/held.js';
import { momentOf, secondOf, type Tone } from '../lib/format.js';
import { Growing } from '../parts/Growing.js';
import { inOrder } from '../parts/in-order.js';
import { Name } from '../parts/Text.js';

const TONES = new Map<string, Tone>([
  ['held', 'critical'],
  ['refused', 'high'],
  ['warned', 'medium'],
  ['approved', 'clear'],
]);

function Line({ entry: { time, server, method, decision, subject, reason } }: { entry: LogEntry }): ReactNode {
  const isDated = !Number.isNaN(Date.parse(time));
  return (
    <li>
      <b data-tone={TONES.get(decision) ?? 'info'}>
        <Name text={decision.replace('-', ' ')} length={20} />
      </b>
      <code className="one-line">
        <Name text={[server, subject].filter(Boolean).join(' › ')} />
      </code>
      <small title={isDated ? momentOf(time) : undefined}>{isDated && secondOf(time)}</small>
      <small className="log-note">
        <Name text={[method === 'USER' ? 'by you' : method, reason].filter(Boolean).join(': ')} />
      </small>
    </li>
  );
}

export function Log({ log }: { log: LogEntry[] }): ReactNode {
  return (
    <aside className="stack" aria-label="Recent calls and decisions">
      <h2 className="display">Recent calls and decisions</h2>
      <p className="muted">
        {log.length === 0 ? 'Nothing yet. ' : 'Live, newest first. '}The log holds no arguments or results.
      </p>
      <Growing items={log}>
        {(shown) =>
          shown.length > 0 && (
            <ol className="panel log">
              {inOrder(shown, (entry) => (
                <Line entry={entry} />
              ))}
            </ol>
          )
        }
      </Growing>
    </aside>
  );
}
