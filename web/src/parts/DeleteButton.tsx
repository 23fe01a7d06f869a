import { type ReactNode, useEffect, useId, useRef, useState } from 'react';
import { api, useAction } from '../lib/api.js';
import { auditPath } from '../lib/router.js';
import { Icon } from './Icon.js';
import { Problem } from './States.js';

interface Props {
  id: string;
  /** Says which audit it is, already safe to show. */
  label: string;
  onDeleted(): void;
}

function Confirmation({ id, label, onDeleted, onClose }: Props & { onClose(): void }): ReactNode {
  const dialog = useRef<HTMLDialogElement>(null);
  const heading = useId();
  const action = useAction();
  useEffect(() => dialog.current?.showModal(), []);
  const remove = (): Promise<void> => action.run(() => api(auditPath(id), { method: 'DELETE' }).then(onDeleted));
  return (
    <dialog ref={dialog} aria-labelledby={heading} onClose={onClose}>
      <div className="stack">
        <h2 id={heading}>Delete this audit?</h2>
        <p>
          The report of <b>{label}</b> will be removed from this machine. That cannot be undone.
        </p>
        <Problem text={action.problem} />
        <div className="actions">
          <button type="button" className="button" onClick={() => dialog.current?.close()}>
            Keep it
          </button>
          <button type="button" className="button danger" onClick={remove}>
            Delete
          </button>
        </div>
      </div>
    </dialog>
  );
}

export function DeleteButton(props: Props): ReactNode {
  const [isAsking, setAsking] = useState(false);
  return (
    <>
      <button
        type="button"
        className="icon-button"
        aria-label={`Delete ${props.label}`}
        onClick={() => setAsking(true)}
      >
        <Icon name="trash" />
      </button>
      {isAsking && <Confirmation {...props} onClose={() => setAsking(false)} />}
    </>
  );
}
