import { type ComponentProps, type ReactNode, type RefObject, useEffect, useId, useRef, useState } from 'react';
import { setQuery, useAddress } from '../lib/router.js';
import { Notice } from '../parts/States.js';
import { bind, editDraft, useDraft } from './draft.js';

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
  children?: ReactNode;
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

/** Says why the form holds asterisks, or has lost its secrets. */
export function SecretsNotice({ from }: { from: string }): ReactNode {
  const draft = useDraft();
  const { command, env, url, headers, words, placeholders } = draft;
  const fields = { command: [command, env], url: [url, headers], package: [words, env] }[from] ?? [placeholders];
  const setAside = draft.setAside?.[from === 'url' ? 'headers' : 'env'];
  if ([...fields, draft.args].some((text) => text.includes('***'))) {
    return <Notice>Secrets are never stored. Type each key again in place of its asterisks.</Notice>;
  }
  if (!setAside || !['url', 'command', 'package'].includes(from)) return null;
  return (
    <Notice tone="info">
      The {from === 'url' ? 'headers' : 'variables'} were for another server, so they were cleared.{' '}
      <button type="button" className="link" onClick={() => editDraft({ ...draft.setAside, setAside: undefined })}>
        Put them back
      </button>
    </Notice>
  );
}

/** A form that the user was sent to, by a drop or by "Run again", comes into view. */
export function useFormInView(): RefObject<HTMLFormElement | null> {
  const form = useRef<HTMLFormElement>(null);
  useEffect(() => {
    if (history.state?.isAgain) form.current?.scrollIntoView({ block: 'nearest' });
  }, []);
  return form;
}

export function LiveFields({ from, exampleUrl }: { from: string; exampleUrl: string }): ReactNode {
  useDraft();
  const hint = 'One a line. They go to this server only, and are never stored.';
  if (from === 'package') {
    return (
      <>
        <Field
          label="Package"
          placeholder="npm:notes-server@1.4.2"
          hint="npm:NAME@VERSION, pypi:NAME==VERSION, or the path of an archive."
          required
          {...bind('spec')}
        />
        <Field label="Arguments" lines={1} hint="One a line, if it needs any to start." {...bind('words')} />
        <Field
          label="Environment variables"
          lines={2}
          placeholder="NAME=value"
          hint="One a line. Its code is unvetted, so give it made-up values."
          {...bind('env')}
        />
      </>
    );
  }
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

export function MoreOptions({ from, children }: { from: string; children?: ReactNode }): ReactNode {
  const { name, cwd, timeout, placeholders, tools, skipTools, args, publicHost, read, write, noSandbox } = useDraft();
  const isLive = from === 'command' || from === 'url';
  const [wasFilled] = useState(
    [name, cwd, timeout, placeholders, tools, skipTools, args, publicHost, read, write, noSandbox].some(Boolean),
  );
  return (
    // A browser cannot point at an invalid field while it is folded away.
    <details
      className="fold"
      open={wasFilled}
      onInvalid={({ currentTarget }) => currentTarget.setAttribute('open', '')}
    >
      <summary>More options</summary>
      <div className="field-grid">
        {isLive && <Field label="Name" hint="Audits of one name form a trend." {...bind('name')} />}
        <Field
          label="Timeout in seconds"
          hint="A first download can be slow."
          type="number"
          min={1}
          max={3_600}
          placeholder="60"
          {...bind('timeout')}
        />
        {from === 'command' && <Field label="Working folder" hint="Else where the UI was started." {...bind('cwd')} />}
        {children}
        {from !== 'url' && from !== 'package' && (
          <>
            <Field label="May also read" lines={1} hint="Paths for the sandbox, one a line." {...bind('read')} />
            <Field label="May also write" lines={1} hint="Paths for the sandbox, one a line." {...bind('write')} />
            <Switch
              label="Run without the sandbox"
              isOn={noSandbox}
              onSwitch={(isOn) => editDraft({ noSandbox: isOn })}
            >
              The server can then read and change all that you can.
            </Switch>
          </>
        )}
      </div>
    </details>
  );
}
