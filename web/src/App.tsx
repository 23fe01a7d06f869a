import { Component, type ReactNode } from 'react';
import { messageOf } from '../../src/base/errors.js';
import type { Session } from '../../src/ui/protocol.js';
import { ComparePage } from './history/ComparePage.js';
import { HistoryPage } from './history/HistoryPage.js';
import { useLoad } from './lib/api.js';
import { navigate, useAddress } from './lib/router.js';
import { SessionContext } from './lib/session.js';
import { useStored } from './lib/stored.js';
import { token } from './lib/token.js';
import { Masthead } from './parts/Masthead.js';
import { Failure, Pending, Sheet } from './parts/States.js';
import { ProtectionPage } from './protection/ProtectionPage.js';
import { ReportPage } from './report/ReportPage.js';
import { RunPage } from './run/RunPage.js';
import { UnderWay } from './run/UnderWay.js';
import { AuditStart } from './start/AuditStart.js';
import { addFiles } from './start/draft.js';
import { useDrop } from './start/files.js';
import { ProbeStart } from './start/ProbeStart.js';

/** `id` and `more` stay encoded, as the API's paths need them. */
function Page({ section, id, more }: Record<'section' | 'id' | 'more', string | undefined>): ReactNode {
  if (!section) return <AuditStart />;
  if (section === 'probe') return <ProbeStart />;
  if (section === 'protection') return <ProtectionPage />;
  if (section === 'history') return <HistoryPage />;
  if (section === 'runs' && id) return <RunPage id={id} />;
  if (section === 'audits' && id) return <ReportPage id={id} tab={more} />;
  if (section === 'compare' && id && more) return <ComparePage before={id} after={more} />;
  return <Failure title="There is no such page" problem="nothing in Atalaya has this address" />;
}

/** Keeps the navigation alive when one page cannot be drawn. */
class Boundary extends Component<{ children: ReactNode }, { problem?: string }> {
  override state: { problem?: string } = {};

  static getDerivedStateFromError(error: unknown): { problem: string } {
    return { problem: messageOf(error) };
  }

  override render(): ReactNode {
    const { problem } = this.state;
    return problem ? <Failure title="This page could not be shown" problem={problem} /> : this.props.children;
  }
}

function Unlocked(): ReactNode {
  const session = useLoad<Session>('/session');
  const [, section, id, more] = useAddress().pathname.split('/');
  const isOver = useDrop((dropped) => {
    addFiles(dropped);
    navigate('/?from=files', { replace: !section, state: { isAgain: true } });
  });
  if (!session.data) return <Pending loaded={session} failure="Atalaya is out of reach" />;
  return (
    <SessionContext value={session.data}>
      {section !== 'runs' && <UnderWay key={`runs ${section}`} />}
      <Boundary key={`${section}/${id}`}>
        <Page section={section} id={id} more={more} />
      </Boundary>
      {isOver && <p className="drop-hint">Drop to audit</p>}
    </SessionContext>
  );
}

function Locked(): ReactNode {
  return (
    <Sheet
      title="Open the link from your terminal"
      lead="This page can start processes, so it only works with the token of the running Atalaya."
    >
      <div className="command">
        atalaya ui
        <br />
        <span className="muted">{location.origin}/#token=…</span>
      </div>
      <p className="muted">
        The token is new at each start. Open the whole link in this browser, and this tab carries on where it was.
      </p>
    </Sheet>
  );
}

export function App(): ReactNode {
  const current = useStored(token);
  return (
    <>
      <Masthead />
      <main>{current ? <Unlocked key={current} /> : <Locked />}</main>
    </>
  );
}
