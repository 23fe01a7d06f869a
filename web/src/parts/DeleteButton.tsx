import { type ReactNode, useState } from 'react';
import { api } from '../lib/api.js';
import { auditPath } from '../lib/router.js';
import { Dialog } from './Dialog.js';
import { Icon } from './Icon.js';

interface Props {
  id: string;
  /** Says which audit it is, already safe to show. */
  label: string;
  onDeleted(): void;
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
      {isAsking && (
        <Dialog
          title="Delete this audit?"
          yes="Delete"
          no="Keep it"
          look="danger"
          onYes={() => api(auditPath(props.id), { method: 'DELETE' }).then(props.onDeleted)}
          onClose={() => setAsking(false)}
        >
          <p>
            The report of <b>{props.label}</b> will be removed from this machine. That cannot be undone.
          </p>
        </Dialog>
      )}
    </>
  );
}
