import { type ReactNode, type SubmitEvent, useEffect, useId, useRef } from 'react';
import { useAction } from '../lib/api.js';
import { Problem } from './States.js';

interface Props {
  title: string;
  /** The words on the two buttons. */
  yes: string;
  no?: string;
  look?: 'primary' | 'danger';
  isWide?: boolean;
  /** The dialog stays open, with the problem, if this rejects. */
  onYes(): Promise<unknown>;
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
    void action.run(() => onYes().then(close));
  }
  return (
    <dialog ref={dialog} className={isWide ? 'wide' : undefined} aria-labelledby={heading} onClose={onClose}>
      <form className="stack" onSubmit={submit}>
        <h2 id={heading}>{title}</h2>
        {children}
        <Problem text={action.problem} />
        <div className="actions">
          <button type="button" className="button" onClick={close}>
            {no}
          </button>
          <button type="submit" className={`button ${look}`} aria-busy={action.isBusy}>
            {yes}
          </button>
        </div>
      </form>
    </dialog>
  );
}
