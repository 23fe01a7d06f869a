import { type ReactNode, useState } from 'react';
import { api, useAction } from '../lib/api.js';
import { auditPath, setQuery } from '../lib/router.js';
import { useSession } from '../lib/session.js';
import { Dialog } from '../parts/Dialog.js';
import { Icon } from '../parts/Icon.js';
import { Notice, Problem } from '../parts/States.js';
import { Name, plain } from '../parts/Text.js';
import { Field } from '../start/Fields.js';
import { startAgain } from './again.js';
import type { Entry, View } from './entries.js';

function WaiveButton({ view, entry: { key, finding } }: { view: View; entry: Entry }): ReactNode {
  const { config } = useSession().project;
  const [stage, setStage] = useState<'idle' | 'asking' | 'unapplied'>('idle');
  const [reason, setReason] = useState('');
  const [expires, setExpires] = useState('');
  async function waive(): Promise<void> {
    const body = { fingerprint: finding.fingerprint, reason, ...(expires && { expires }) };
    const { isApplied } = await api<{ isApplied: boolean }>(`${auditPath(view.id)}/waive`, { method: 'POST', body });
    // The list is sorted anew, and this finding must stay the chosen one.
    setQuery({ finding: key });
    setStage(isApplied ? 'idle' : 'unapplied');
    await view.reload();
  }
  const file = (
    <code>
      <Name text={config.path} length={1_000} />
    </code>
  );
  return (
    <>
      <button type="button" className="button" onClick={() => setStage('asking')}>
        Waive…
      </button>
      {stage === 'unapplied' && (
        <div role="status">
          <Notice>
            The waiver is saved, but the finding still counts. An attack, or anything high or critical, is waived only
            by a file that you name: start <code>atalaya ui --config</code> with {file}.
          </Notice>
        </div>
      )}
      {stage === 'asking' && (
        <Dialog title="Waive this finding?" yes="Waive it" onYes={waive} onClose={() => setStage('idle')}>
          <p>It stops counting until its text changes. The waiver goes into {file}.</p>
          <Field label="Reason" lines={2} required value={reason} onEdit={setReason} />
          <Field
            label="Last day"
            hint="Optional."
            type="date"
            min={new Date().toISOString().slice(0, 10)}
            value={expires}
            onEdit={setExpires}
          />
        </Dialog>
      )}
    </>
  );
}

/** What the user can do about one finding. */
export function FindingActions({ view, entry }: { view: View; entry: Entry }): ReactNode {
  const { finding, server } = entry;
  const proving = useAction();
  // The lab only simulates its calls.
  const isLab = Object.values(useSession().labs).includes(server?.source ?? '');
  const isProvable =
    finding.provable &&
    finding.origin === 'rule' &&
    server &&
    server.transport !== 'file' &&
    !server.probeRun &&
    !server.package &&
    !isLab;
  const prove = (): Promise<void> =>
    proving.run(() => startAgain(view.id, 'probe', { server: entry.serverKey, tools: finding.path?.[0] ?? '' }));
  return (
    <div className="actions">
      {isProvable && (
        <button type="button" className="button primary" onClick={prove}>
          Prove it
        </button>
      )}
      {!finding.waived && <WaiveButton view={view} entry={entry} />}
      <Problem text={proving.problem} />
    </div>
  );
}

export function PinButton({ view, position }: { view: View; position: number }): ReactNode {
  const { lock } = useSession().project;
  const [stage, setStage] = useState<'idle' | 'asking' | 'pinned'>('idle');
  const server = view.report.servers[position];
  if (server?.status !== 'audited' || view.summary.kind === 'probe') return null;
  const label = plain(view.labels[position] ?? '', 80);
  const pin = (): Promise<void> =>
    api(`${auditPath(view.id)}/pin`, { method: 'POST', body: { position } }).then(() => setStage('pinned'));
  return (
    <>
      <button
        type="button"
        className="button"
        aria-label={stage === 'pinned' ? undefined : `Pin ${label}`}
        onClick={() => setStage('asking')}
      >
        <Icon name={stage === 'pinned' ? 'check' : 'lock'} /> {stage === 'pinned' ? 'Pinned' : 'Pin…'}
      </button>
      {stage === 'asking' && (
        <Dialog title={`Pin ${label}?`} yes="Pin it" onYes={pin} onClose={() => setStage('idle')}>
          <p>
            What it lists in this report, and how it starts, go into{' '}
            <code>
              <Name text={lock} length={1_000} />
            </code>
            . A later audit reports any change.
          </p>
        </Dialog>
      )}
    </>
  );
}
