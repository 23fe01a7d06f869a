import { type ComponentProps, type ReactNode, useId, useState } from 'react';
import { setQuery, useAddress } from '../lib/router.js';
import type { Draft, EditDraft } from './draft.js';

// Spell checkers and form history would keep or send what is typed here.
const PRIVATE = { autoComplete: 'off', autoCapitalize: 'off', autoCorrect: 'off', spellCheck: false } as const;

type FieldProps = Pick<ComponentProps<'input'>, 'placeholder' | 'required' | 'type' | 'min' | 'max'> & {
  label: string;
  hint?: string;
  lines?: number;
  value: string;
  onEdit(value: string): void;
};

export function Field({ label, hint, lines, onEdit, ...rest }: FieldProps): ReactNode {
  const id = useId();
  const shared = { ...PRIVATE, ...rest, id, 'aria-describedby': hint && `${id}-hint` };
  return (
    <div className="field">
      <label htmlFor={id}>{label}</label>
      {lines ? (
        <textarea {...shared} rows={lines} onChange={(event) => onEdit(event.target.value)} />
      ) : (
        <input {...shared} onChange={(event) => onEdit(event.target.value)} />
      )}
      {hint && <small id={`${id}-hint`}>{hint}</small>}
    </div>
  );
}

interface SwitchProps {
  label: string;
  isOn: boolean;
  disabled?: boolean;
  onSwitch(isOn: boolean): void;
  children: ReactNode;
}

export function Switch({ label, isOn, disabled, onSwitch, children }: SwitchProps): ReactNode {
  const id = useId();
  return (
    <div className="switch">
      <input
        id={id}
        type="checkbox"
        role="switch"
        checked={isOn}
        aria-checked={isOn}
        aria-describedby={`${id}-hint`}
        disabled={disabled}
        onChange={(event) => onSwitch(event.target.checked)}
      />
      <label htmlFor={id}>{label}</label>
      <small id={`${id}-hint`}>{children}</small>
    </div>
  );
}

/** The kind of target, which the address holds. */
export function useSourceChoice<T extends string>(labels: Record<T, string>): [T, ReactNode] {
  const kinds = Object.keys(labels) as T[];
  const wanted = useAddress().searchParams.get('from');
  const chosen = kinds.find((kind) => kind === wanted) ?? (kinds[0] as T);
  const chooser = (
    <fieldset className="segments">
      <legend className="unseen">Where the server is</legend>
      {kinds.map((kind) => (
        <label key={kind}>
          <input type="radio" name="from" checked={kind === chosen} onChange={() => setQuery({ from: kind })} />
          {labels[kind]}
        </label>
      ))}
    </fieldset>
  );
  return [chosen, chooser];
}

interface DraftProps {
  from: string;
  draft: Draft;
  edit: EditDraft;
}

export function LiveFields({ from, draft, edit, exampleUrl }: DraftProps & { exampleUrl: string }): ReactNode {
  const bind = (key: 'command' | 'env' | 'url' | 'headers'): Pick<FieldProps, 'value' | 'onEdit'> => ({
    value: draft[key],
    onEdit: (value) => edit({ [key]: value }),
  });
  const hint = 'One a line. They go to this server only, and are never stored.';
  return from === 'command' ? (
    <>
      <Field label="Command that starts the server" placeholder="node build/server.js" required {...bind('command')} />
      <Field label="Environment variables" lines={2} placeholder="NAME=value" hint={hint} {...bind('env')} />
    </>
  ) : (
    <>
      <Field label="Server URL" placeholder={exampleUrl} required {...bind('url')} />
      <Field label="Headers" lines={2} placeholder="Authorization: Bearer …" hint={hint} {...bind('headers')} />
    </>
  );
}

export function MoreOptions({ from, draft, edit, children }: DraftProps & { children?: ReactNode }): ReactNode {
  const isLive = from === 'command' || from === 'url';
  const [wasFilled] = useState(isLive && draft.name + draft.cwd !== '');
  return (
    <details className="fold" open={wasFilled}>
      <summary>More options</summary>
      <div className="field-grid">
        {isLive && (
          <Field
            label="Name"
            hint="Audits of one name form a trend."
            value={draft.name}
            onEdit={(name) => edit({ name })}
          />
        )}
        <Field
          label="Timeout in seconds"
          hint="A first download can be slow."
          type="number"
          min={1}
          max={3_600}
          placeholder="60"
          value={draft.timeout}
          onEdit={(timeout) => edit({ timeout })}
        />
        {from === 'command' && (
          <Field
            label="Working folder"
            hint="Else where the UI was started."
            value={draft.cwd}
            onEdit={(cwd) => edit({ cwd })}
          />
        )}
        {children}
      </div>
    </details>
  );
}
