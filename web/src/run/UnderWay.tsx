import type { ReactNode } from 'react';
import type { RunView } from '../../../src/ui/protocol.js';
import { useLive } from '../lib/api.js';
import { Link } from '../lib/router.js';
import { Name } from '../parts/Text.js';

/** The way back to each audit or probe that has not ended. */
export function UnderWay(): ReactNode {
  const runs = useLive<RunView[]>('/runs', (some) => some.length > 0).data ?? [];
  if (runs.length === 0) return null;
  return (
    <nav className="under-way" aria-label="Under way">
      <div className="wrap">
        {runs.map(({ id, kind, state, title }) => (
          <Link key={id} to={`/runs/${id}`}>
            <i className={state === 'asking' ? 'spinner idle' : 'spinner'} />
            <span className="one-line">
              {kind === 'probe' ? 'Probe' : 'Audit'} of <Name text={title} length={60} />{' '}
              {state === 'asking' ? 'waits for your answer' : 'is running'}
            </span>
          </Link>
        ))}
      </div>
    </nav>
  );
}
