import type { ReactNode, SubmitEvent } from 'react';
import { useAction } from '../lib/api.js';
import { useKeptPlace } from '../lib/place.js';
import { PageHead, Problem } from '../parts/States.js';
import { bind, editDraft, settingsOf, takeSource, useDraft } from './draft.js';
import { Field, LiveFields, MoreOptions, SecretsNotice, Switch, useFormInView, useSourceChoice } from './Fields.js';
import { LabButton } from './LabButton.js';
import { startRun } from './start-run.js';

export function ProbeStart(): ReactNode {
  const [from, chooser] = useSourceChoice({ command: 'Command', url: 'URL on this machine' });
  const draft = useDraft();
  const { args, publicHost, slow } = draft;
  const form = useFormInView();
  useKeptPlace('/probe');
  const action = useAction();

  function submit(event: SubmitEvent): void {
    event.preventDefault();
    const [tools, skipTools] = [draft.tools, draft.skipTools].map((names) => names.split(/[\s,]+/).filter(Boolean));
    const settings = { tools, skipTools, args, publicHost, slow, ...settingsOf(draft) };
    void action.run(async () => startRun({ kind: 'probe', source: await takeSource(from), ...settings }));
  }

  return (
    <>
      <PageHead title="Can a tool be turned against its machine?">
        <p>
          A probe calls the tools with addresses, paths and commands that they should refuse, and watches what the
          server does. It aims only at canaries that it makes itself.
        </p>
        <div className="labs">
          <LabButton variant="fetcher" label="Probe the lab's fetcher" look="beacon" />
          <LabButton variant="files" label="Probe the lab's notes" />
        </div>
      </PageHead>
      <div className="wrap page two-columns">
        <form ref={form} className="stack" onSubmit={submit}>
          <div className="form-head">
            <h2 className="display">Probe your server</h2>
            {chooser}
          </div>
          <LiveFields from={from} exampleUrl="http://127.0.0.1:3000/mcp" />
          <SecretsNotice from={from} />
          <MoreOptions from={from}>
            <Field label="Only these tools" hint="Names, with commas." {...bind('tools')} />
            <Field label="Skip these tools" hint="The probe can pass without them." {...bind('skipTools')} />
            <Field label="Allowed host" hint="For a server with an allowlist." {...bind('publicHost')} />
            <Field
              label="Other arguments"
              hint='JSON. "{url}" or "{path}" marks what one takes.'
              placeholder='{"method": "GET"}'
              {...bind('args')}
            />
          </MoreOptions>
          <Switch label="Also test a slow site" isOn={slow} onSwitch={(isOn) => editDraft({ slow: isOn })}>
            Shows whether a tool ever gives up. It can add 35 seconds.
          </Switch>
          <Problem text={action.problem} />
          <div className="actions">
            <button type="submit" className="button primary" aria-busy={action.isBusy}>
              Make a plan
            </button>
            <small>No tool is called until you confirm it.</small>
          </div>
        </form>
        <aside className="stack" aria-label="How a probe works">
          <h2>How it works</h2>
          <ol className="steps">
            <li>
              <b>Plan.</b> The server is listed, and you see what would be called.
            </li>
            <li>
              <b>Seal.</b> On Linux, a command starts in a sandbox whose writes are thrown away, and in a network with
              no way out. Elsewhere only the loopback cases run.
            </li>
            <li>
              <b>Prove.</b> A case counts as reached only when a canary is connected to, read or written.
            </li>
          </ol>
        </aside>
      </div>
    </>
  );
}
