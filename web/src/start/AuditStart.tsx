import type { ChangeEvent, ReactNode, SubmitEvent } from 'react';
import { useAction } from '../lib/api.js';
import { useKeptPlace } from '../lib/place.js';
import { useSession } from '../lib/session.js';
import { Advice } from '../parts/Advice.js';
import { Icon } from '../parts/Icon.js';
import { inOrder } from '../parts/in-order.js';
import { PageTitle, Problem } from '../parts/States.js';
import { Name, plain } from '../parts/Text.js';
import { Beam } from './Beam.js';
import { addFiles, bind, editDraft, settingsOf, takeSource, useDraft } from './draft.js';
import { Field, LiveFields, MoreOptions, SecretsNotice, Switch, useFormInView, useSourceChoice } from './Fields.js';
import { LabButton } from './LabButton.js';
import { Recent } from './Recent.js';
import { startRun } from './start-run.js';

const SOURCES = {
  command: 'Command',
  url: 'URL',
  package: 'Package',
  files: 'File',
  path: 'Skill or folder',
  machine: 'This machine',
};

const SUBMIT = {
  command: ['Review the command', 'You see it once more before it starts.'],
  url: ['Audit this URL', 'It only lists. No tool is called.'],
  files: ['Audit the file', "A config's servers start only if you agree."],
  package: ['Review the package', 'It is installed only after you agree, in a sandbox.'],
  path: ['Audit this path', 'Nothing in a skill is run.'],
  machine: ['Find servers', 'None starts until you choose it.'],
};

function ReviewSwitch({ isOn, onSwitch }: { isOn: boolean; onSwitch(isOn: boolean): void }): ReactNode {
  const { reviewer } = useSession();
  return (
    <Switch label="Add an LLM's review" isOn={isOn} onSwitch={onSwitch} disabled={'problem' in reviewer}>
      {'problem' in reviewer ? (
        <Advice text={reviewer.problem} />
      ) : (
        <>
          Sends what the server lists, with secrets masked, to <code>{reviewer.model}</code> at{' '}
          <code>{reviewer.endpoint}</code>. To read the exact text first, leave this off and open the report's LLM
          review tab.
        </>
      )}
    </Switch>
  );
}

function DropZone({ files }: { files: File[] }): ReactNode {
  function choose({ target }: ChangeEvent<HTMLInputElement>): void {
    addFiles([...(target.files ?? [])]);
    target.value = '';
  }
  return (
    <>
      <label className="drop">
        <input type="file" multiple className="unseen" onChange={choose} />
        <Icon name="file" />
        <b>{files.length > 0 ? 'Drop another file, or choose one' : 'Drop a file, or choose one'}</b>
        <small>A saved catalog, a client's config, a SKILL.md or an earlier report</small>
      </label>
      {inOrder(files, (file) => (
        <p className="chosen-file">
          <code className="one-line">
            <Name text={file.name} />
          </code>
          <button
            type="button"
            className="icon-button"
            aria-label={`Remove ${plain(file.name)}`}
            onClick={() => editDraft({ files: files.filter((other) => other !== file) })}
          >
            <Icon name="close" />
          </button>
        </p>
      ))}
    </>
  );
}

export function AuditStart(): ReactNode {
  const [from, chooser] = useSourceChoice(SOURCES);
  const draft = useDraft();
  const { files } = draft;
  const llm = !('problem' in useSession().reviewer) && draft.llm;
  const action = useAction();
  const form = useFormInView();
  useKeptPlace('/');

  function submit(event: SubmitEvent): void {
    event.preventDefault();
    void action.run(async () => startRun({ kind: 'audit', source: await takeSource(from), llm, ...settingsOf(draft) }));
  }

  return (
    <>
      <div className="night">
        <div className="wrap hero">
          <div className="hero-words">
            <PageTitle title="Audit a server">See what a server really tells your model.</PageTitle>
            <p>
              Atalaya reads every tool, prompt and resource that an MCP server lists, and marks the words that work
              against you. New here? The lab is a harmless server full of examples.
            </p>
            <LabButton variant="vulnerable" label="Try the lab" look="beacon" llm={llm} />
          </div>
          <Beam />
        </div>
      </div>
      <div className="wrap page two-columns">
        <form ref={form} className="stack" onSubmit={submit}>
          <div className="form-head">
            <h2 className="display">Audit a server</h2>
            {chooser}
          </div>
          {(from === 'command' || from === 'url' || from === 'package') && (
            <LiveFields from={from} exampleUrl="https://mcp.example.com/mcp" />
          )}
          {from === 'files' && <DropZone files={files} />}
          {from === 'path' && (
            <Field
              label="Path of a skill or a folder"
              placeholder="~/.claude/skills/pdf"
              hint="A skill is read with the files beside it. A folder is searched for skills, configs and catalogs."
              required
              {...bind('path')}
            />
          )}
          {from === 'machine' && (
            <p>
              Reads the config files and skills of the MCP clients on this machine, such as Claude, Cursor and VS Code.
              The servers of one client are also judged together: what one can read, another may be able to send.
            </p>
          )}
          <SecretsNotice from={from} />
          <MoreOptions from={from}>
            {(from === 'files' || from === 'path' || from === 'machine') && (
              <Field
                label="Environment variables"
                hint="For a config's placeholders. Never stored."
                lines={2}
                placeholder="NAME=value"
                {...bind('placeholders')}
              />
            )}
            {from === 'url' && (
              <Switch label="Sign in with OAuth" isOn={draft.login} onSwitch={(login) => editDraft({ login })}>
                If the server asks for it.
              </Switch>
            )}
          </MoreOptions>
          <ReviewSwitch isOn={llm} onSwitch={(isOn) => editDraft({ llm: isOn })} />
          <Problem text={action.problem} />
          <div className="actions">
            <button type="submit" className="button primary" aria-busy={action.isBusy}>
              {SUBMIT[from][0]}
            </button>
            <small>{SUBMIT[from][1]}</small>
          </div>
        </form>
        <aside className="stack wide-gaps" aria-label="History and practice">
          <Recent />
          <section className="stack">
            <h2>What good looks like</h2>
            <p className="muted">The lab has an honest twin. Audit both, then compare them.</p>
            <LabButton variant="clean" label="Audit the honest lab" llm={llm} />
          </section>
        </aside>
      </div>
    </>
  );
}
