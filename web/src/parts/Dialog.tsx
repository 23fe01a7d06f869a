import { type ReactNode, type SubmitEvent, useEffect, useId, useRef } from 'react';
import { createPortal } from 'react-dom';
import { useAction } from '../lib/api.js';
import { Problem } from './States.js';

interface Props {
  title: string;
  /** The words on the two buttons. With no `yes`, it only informs. */
  yes?: string;
  no?: string;
  look?: 'primary' | 'danger';
  isWide?: boolean;
  /** It should take the dialog away. If it rejects, the dialog shows the problem. */
  onYes?(): Promise<unknown>;
  onClose(): void;
  children: ReactNode;
}

/** Asks before something is changed. */
export function Dialog({
  title,
  yes,
  no = 'Cancel',
  look = 'primary',
  isWide,
  onYes,
  onClose,
  children,
}: Props): ReactNode {
  const dialog = useRef<HTMLDialogElement>(null);
  const heading = useId();
  const action = useAction();
  useEffect(() => dialog.current?.showModal(), []);
  const close = (): void => dialog.current?.close();
  function submit(event: SubmitEvent): void {
    event.preventDefault();
    if (onYes) void action.run(onYes);
  }
  // Outside the page's panes, which a narrower window may hide while it is open.
  return createPortal(
    <dialog ref={dialog} className={isWide ? 'wide' : undefined} aria-labelledby={heading} onClose={onClose}>
      <form className="stack" onSubmit={submit}>
        <h2 id={heading}>{title}</h2>
        {children}
        <Problem text={action.problem} />
        <div className="actions">
          <button type="button" className="button" onClick={close}>
            {no}
          </button>
          {yes && (
            <button type="submit" className={`button ${look}`} aria-busy={action.isBusy}>
              {yes}
            </button>
          )}
        </div>
      </form>
    </dialog>,
    document.body,
  );
}
