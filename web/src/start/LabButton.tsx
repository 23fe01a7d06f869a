import type { ReactNode } from 'react';
import type { LabVariant } from '../../../src/ui/protocol.js';
import { useAction } from '../lib/api.js';
import { useSession } from '../lib/session.js';
import { Icon } from '../parts/Icon.js';
import { Problem } from '../parts/States.js';
import { Name } from '../parts/Text.js';
import { startRun } from './start-run.js';

interface Props {
  variant: LabVariant;
  label: string;
  llm?: boolean;
  look?: 'beacon' | 'primary' | '';
}

/** It starts a process in one click, so the command stands beside it. */
export function LabButton({ variant, label, llm, look = '' }: Props): ReactNode {
  const { labs } = useSession();
  const action = useAction();
  const kind = variant === 'fetcher' || variant === 'files' ? 'probe' : 'audit';
  const start = (): Promise<void> => action.run(() => startRun({ kind, source: { from: 'lab', variant }, llm }));
  return (
    <div className="lab">
      <button type="button" className={`button ${look}`} onClick={start}>
        {label} <Icon name="forward" />
      </button>
      <small>
        Starts{' '}
        <code>
          <Name text={labs[variant]} length={2_000} />
        </code>
      </small>
      <Problem text={action.problem} />
    </div>
  );
}
