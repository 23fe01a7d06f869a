import { type ReactNode, useState } from 'react';
import { reveal } from '../../../src/base/reveal.js';
import { type Confinement, describeConfinement } from '../../../src/model/sandbox.js';
import type {
  CommandQuestion,
  ConsentRequest,
  PackageQuestion,
  ProbeQuestion,
  ServersQuestion,
} from '../../../src/ui/protocol.js';
import { counted } from '../lib/format.js';
import { Advice } from '../parts/Advice.js';
import { FilesTried } from '../parts/Files.js';
import { Icon } from '../parts/Icon.js';
import { inOrder } from '../parts/in-order.js';
import { Notice } from '../parts/States.js';
import { Name } from '../parts/Text.js';

interface Props<Q> {
  question: Q;
  answer(chosen: number[]): void;
  /** The button that cancels. */
  cancel: ReactNode;
}

// Nothing that the user agrees to is clipped: the end of a long command may be the part that matters.
function Facts({ facts }: { facts: Record<string, string[] | string | undefined> }): ReactNode {
  const given = Object.entries(facts).filter(([, value]) => value?.length);
  return (
    <dl className="facts">
      {given.map(([label, value = []]) => (
        <div key={label}>
          <dt>{label}</dt>
          <dd>
            {inOrder([value].flat(), (word) => (
              <code className="word">{reveal(word) || "''"}</code>
            ))}
          </dd>
        </div>
      ))}
    </dl>
  );
}

function useTicks(initial: number[]): { ticked: number[]; set(all: number[]): void; box(position: number): ReactNode } {
  const [ticked, set] = useState(initial);
  const box = (position: number): ReactNode => (
    <input
      id={`choice-${position}`}
      type="checkbox"
      checked={ticked.includes(position)}
      onChange={({ target }) => set(target.checked ? [...ticked, position] : ticked.filter((one) => one !== position))}
    />
  );
  return { ticked, set, box };
}

function LeftOut({ title, entries }: { title: string; entries: { name: string; why: string }[] }): ReactNode {
  if (entries.length === 0) return null;
  return (
    <section className="stack tight">
      <h2 className="label">{title}</h2>
      {inOrder(entries, ({ name, why }) => (
        <p className="muted">
          <code className="strong">
            <Name text={name} />
          </code>{' '}
          <Advice text={why} />
        </p>
      ))}
    </section>
  );
}

function Confined({ confinement }: { confinement: Confinement | undefined }): ReactNode {
  if (!confinement) return null;
  const words = <Advice text={describeConfinement(confinement)} />;
  if (confinement.by !== 'bubblewrap') return <Notice>{words}</Notice>;
  return (
    <p className="assurance">
      <Icon name="lock" />
      <span>{words}</span>
    </p>
  );
}

export function ConfirmCommand({ question, answer, cancel }: Props<CommandQuestion>): ReactNode {
  const [program, ...args] = question.words;
  return (
    <>
      <div className="command">{reveal(question.source)}</div>
      <Facts facts={{ Program: program, Arguments: args, Folder: question.cwd, Variables: question.variables }} />
      <Confined confinement={question.confinement} />
      <div className="actions">
        <button type="button" className="button primary" onClick={() => answer([0])}>
          Start it
        </button>
        {cancel}
      </div>
    </>
  );
}

export function ConfirmPackage({ question: { request }, answer, cancel }: Props<PackageQuestion>): ReactNode {
  return (
    <>
      <div className="command address">{reveal(request.source)}</div>
      <Facts facts={{ Variables: request.variables }} />
      <Confined confinement={request.confinement} />
      <div className="actions">
        <button type="button" className="button primary" onClick={() => answer([0])}>
          Install and audit it
        </button>
        {cancel}
      </div>
    </>
  );
}

function ServerChoice({ server, position }: { server: ConsentRequest; position: number }): ReactNode {
  const { name, client, location, transport, source, cwd, files, headers } = server;
  const values = new Map(Object.entries(server.values));
  const variables = server.variables.map((one) => (values.has(one) ? `${one}=${values.get(one)}` : one));
  return (
    <div className="stack tight">
      <label htmlFor={`choice-${position}`}>
        <b>
          <Name text={name} />
        </b>{' '}
        <small>
          <Name text={[client, location && `${location.file}:${location.line}`].filter(Boolean).join(', ')} />
        </small>
      </label>
      <div className={transport === 'stdio' ? 'command' : 'command address'}>{reveal(source)}</div>
      <Facts facts={{ Folder: cwd, Variables: variables, Files: files, Headers: headers }} />
      {server.installs && (
        <small>It is installed, with its install scripts, in a sandbox with decoy credentials.</small>
      )}
      <Confined confinement={server.confinement} />
    </div>
  );
}

export function ChooseServers({ question, answer, cancel }: Props<ServersQuestion>): ReactNode {
  const { servers, others, files } = question;
  const { ticked, set, box } = useTicks([]);
  const isAll = ticked.length === servers.length;
  return (
    <>
      <div className="section-head">
        <h2>{counted(servers.length, 'server')} found</h2>
        <button type="button" className="link" onClick={() => set(isAll ? [] : [...servers.keys()])}>
          {isAll ? 'Select none' : 'Select all'}
        </button>
      </div>
      <ul className="choices">
        {inOrder(servers, (server, position) => (
          <li>
            {box(position)}
            <ServerChoice server={server} position={position} />
          </li>
        ))}
      </ul>
      <LeftOut
        title="Will not be started"
        entries={others.map(({ name, problem }) => ({ name, why: problem ?? '' }))}
      />
      <FilesTried files={files} />
      <div className="actions pinned">
        <button type="button" className="button primary" onClick={() => answer(ticked)}>
          {ticked.length > 0 ? `Start and audit ${counted(ticked.length, 'server')}` : 'Check the configs only'}
        </button>
        {cancel}
      </div>
    </>
  );
}

export function ConfirmProbe({ question, answer, cancel }: Props<ProbeQuestion>): ReactNode {
  const { tools, skipped, mode, reason, source } = question;
  const { ticked, box } = useTicks([...tools.keys()]);
  const cases = ticked.flatMap((position) => tools[position]?.parameters ?? []).flatMap((one) => one.cases);
  return (
    <>
      <div className="command">{reveal(source)}</div>
      {mode === 'sealed' ? (
        <p className="assurance">
          <Icon name="lock" />
          <span>
            <b>Sealed.</b> The server runs in a network of its own, with no way out.
          </span>
        </p>
      ) : (
        <Notice>
          <b>Not sealed.</b> <Advice text={reason} /> Only the loopback cases run, so this can prove a fault but cannot
          pass the server.
        </Notice>
      )}
      <Confined confinement={question.confinement} />
      {question.whyEffectsStay === undefined ? (
        <p className="assurance">
          <Icon name="lock" />
          <span>Every write is thrown away, so tools that write or delete are called too.</span>
        </p>
      ) : (
        <Notice>
          <Advice text={`what these tools do is real: ${question.whyEffectsStay}`} />
        </Notice>
      )}
      <ul className="choices">
        {inOrder(tools, ({ name, parameters }, position) => (
          <li>
            {box(position)}
            <div className="stack tight">
              <label htmlFor={`choice-${position}`}>
                <code className="strong">
                  <Name text={name} />
                </code>
              </label>
              {inOrder(parameters, (one) => (
                <details className="fold">
                  <summary>
                    <code>
                      <Name text={one.pointer} />
                    </code>{' '}
                    {counted(one.cases.length, 'case')}
                  </summary>
                  <Facts facts={{ Arguments: one.arguments, Cases: one.cases }} />
                </details>
              ))}
            </div>
          </li>
        ))}
      </ul>
      <LeftOut
        title="Left alone"
        entries={skipped.map(({ name, reason, isGap }) => ({
          name,
          why: isGap ? `${reason}. Without it the probe cannot pass` : reason,
        }))}
      />
      <div className="actions pinned">
        {tools.length > 0 && (
          <button type="button" className="button primary" disabled={cases.length === 0} onClick={() => answer(ticked)}>
            Run {counted(cases.length, 'case')}
          </button>
        )}
        {cancel}
      </div>
    </>
  );
}
