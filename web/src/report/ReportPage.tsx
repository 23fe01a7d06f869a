import { type ReactNode, useMemo } from 'react';
import type { ServerReport } from '../../../src/model/report.js';
import { describeConfinement } from '../../../src/model/sandbox.js';
import { isUnfinished } from '../../../src/model/summary.js';
import type { OpenedAudit } from '../../../src/ui/protocol.js';
import { useLoad } from '../lib/api.js';
import { distinctLabels, numberOf } from '../lib/format.js';
import { lastVisitTo, useKeptPlace } from '../lib/place.js';
import { auditPath, Link, withQuery } from '../lib/router.js';
import { Advice } from '../parts/Advice.js';
import { inOrder } from '../parts/in-order.js';
import { Notice, Pending } from '../parts/States.js';
import { Message, Name } from '../parts/Text.js';
import { CatalogTab } from './CatalogTab.js';
import { entriesOf, type View } from './entries.js';
import { FindingsTab } from './FindingsTab.js';
import { FlowTab } from './FlowTab.js';
import { PackageTab } from './PackageTab.js';
import { ProbeTab } from './ProbeTab.js';
import { ReportHead } from './ReportHead.js';
import { ReviewTab } from './ReviewTab.js';
import { ServersTab } from './ServersTab.js';

const TABS = {
  findings: ['Findings', FindingsTab],
  package: ['What it did', PackageTab],
  catalog: ['Catalog', CatalogTab],
  flow: ['Data flow', FlowTab],
  probe: ['Probe', ProbeTab],
  review: ['LLM review', ReviewTab],
  servers: ['Servers', ServersTab],
} as const;

type Tab = keyof typeof TABS;

/** The first is the one that a report opens on. */
function tabsOf({ summary, report }: OpenedAudit): Tab[] {
  if (summary.kind === 'probe') return ['probe', 'findings', 'catalog', 'servers'];
  const when = (tab: Tab, test: (server: ServerReport) => unknown): Tab[] => (report.servers.some(test) ? [tab] : []);
  const isServer = ({ subject }: ServerReport): boolean => subject !== 'skill';
  return [
    'findings',
    ...when('package', (server) => server.package),
    'catalog',
    ...when('flow', isServer),
    ...when('probe', (server) => isServer(server) && !server.package),
    ...when('review', ({ score }) => score !== null),
    'servers',
  ];
}

const GAPS_SHOWN = 3;

function gapsOf({ report: { servers, files = [], notices = [] }, labels }: View): { name?: string; problem: string }[] {
  return [
    ...servers.flatMap((server, at) => {
      const { status, problem = status, review } = server;
      const why = status === 'audited' ? `the LLM review is incomplete: ${review?.problem}` : problem;
      return isUnfinished(server) ? { name: labels[at], problem: why } : [];
    }),
    ...files.flatMap(({ status, path, problem }) =>
      status === 'failed' ? { name: path, problem: problem ?? status } : [],
    ),
    ...servers.flatMap(({ notes = [] }, at) => notes.map((problem) => ({ name: labels[at], problem }))),
    ...servers.flatMap(({ confinement }, at) =>
      confinement?.by === 'none' ? { name: labels[at], problem: describeConfinement(confinement) } : [],
    ),
    ...notices.map((problem) => ({ problem })),
  ];
}

function Gaps({ view }: { view: View }): ReactNode {
  const gaps = gapsOf(view);
  if (gaps.length === 0) return null;
  return (
    <Notice>
      {inOrder(gaps.slice(0, GAPS_SHOWN), ({ name, problem }) => (
        <p>
          {name && (
            <b>
              <Name text={name} />:{' '}
            </b>
          )}
          <Advice text={problem} />
        </p>
      ))}
      {gaps.length > GAPS_SHOWN && (
        <Link to={`${auditPath(view.id)}/servers`}>And {gaps.length - GAPS_SHOWN} more</Link>
      )}
    </Notice>
  );
}

function Opened({
  opened,
  wanted,
  reload,
}: { opened: OpenedAudit; wanted?: string } & Pick<View, 'reload'>): ReactNode {
  const { summary, report, unsaved } = opened;
  const view = useMemo(
    () => ({
      id: summary.id,
      summary,
      report,
      entries: entriesOf(report),
      labels: distinctLabels(summary.servers),
      reload,
    }),
    [summary, report, reload],
  );
  const tabs = tabsOf(opened);
  const tab = tabs.find((one) => one === wanted) ?? (tabs[0] as Tab);
  const [label, Content] = TABS[tab];
  const pathOf = (one: Tab): string => `${auditPath(view.id)}/${one}`;
  useKeptPlace(pathOf(tab));
  const counts: Partial<Record<Tab, number>> = { findings: view.entries.length, servers: report.servers.length };
  return (
    <>
      <div className="night">
        <div className="wrap">
          <ReportHead view={view} />
          <nav className="tabs" aria-label="Report">
            {tabs.map((one) => (
              <Link
                key={one}
                to={one === tab ? withQuery({}) : lastVisitTo(pathOf(one))}
                aria-current={one === tab && 'page'}
              >
                {TABS[one][0]} {counts[one] !== undefined && <small>{numberOf(counts[one])}</small>}
              </Link>
            ))}
          </nav>
        </div>
      </div>
      <div className="wrap page report stack">
        <h2 className="unseen">{label}</h2>
        {unsaved && (
          <Notice tone="critical">
            <b>This report could not be saved, and lasts only until the UI stops. Export it.</b>{' '}
            <Message text={unsaved} />
          </Notice>
        )}
        {tab !== 'servers' && <Gaps view={view} />}
        <Content view={view} />
      </div>
    </>
  );
}

export function ReportPage({ id, tab }: { id: string; tab?: string }): ReactNode {
  const loaded = useLoad<OpenedAudit>(`/audits/${id}`);
  if (!loaded.data) return <Pending loaded={loaded} failure="This audit cannot be opened" />;
  return <Opened opened={loaded.data} wanted={tab} reload={loaded.reload} />;
}
