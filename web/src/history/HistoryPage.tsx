import { type ReactNode, useMemo } from 'react';
import { groupBy } from '../../../src/base/group.js';
import type { AuditSummary, DamagedFile, HistoryListing } from '../../../src/ui/protocol.js';
import { useLoad } from '../lib/api.js';
import { counted, distinctLabels, folded, matcher } from '../lib/format.js';
import { useKeptPlace } from '../lib/place.js';
import { comparePath, Link, navigate, setQuery, useAddress, withQuery } from '../lib/router.js';
import { useSession } from '../lib/session.js';
import { SearchBox } from '../parts/Browser.js';
import { DeleteButton } from '../parts/DeleteButton.js';
import { Growing } from '../parts/Growing.js';
import { Score } from '../parts/Severity.js';
import { Empty, Notice, PageHead, Pending } from '../parts/States.js';
import { Message, Name, plain } from '../parts/Text.js';
import { LabButton } from '../start/LabButton.js';
import { AuditList } from './AuditList.js';
import { Line, type Point, Trend, trendsOf } from './Trend.js';

function Damaged({ files, onDeleted }: { files: DamagedFile[]; onDeleted(): void }): ReactNode {
  if (files.length === 0) return null;
  const row = ({ id, problem }: DamagedFile): ReactNode => (
    <div key={id} className="damaged">
      <p>
        <code>
          <Name text={`${id}.json`} />
        </code>
        <br />
        <Message text={problem} />
      </p>
      <DeleteButton id={id} label={plain(`${id}.json`)} onDeleted={onDeleted} />
    </div>
  );
  return (
    <Notice>
      <b>{counted(files.length, 'file')} in the history cannot be opened.</b>
      <Growing items={files}>{(shown) => shown.map(row)}</Growing>
    </Notice>
  );
}

function ServerList({
  trends,
  labels,
  chosen,
}: {
  trends: [string, Point[]][];
  labels: Map<string, string>;
  chosen: string | null;
}): ReactNode {
  const row = ([key, points]: [string, Point[]]): ReactNode => {
    const last = points.at(-1);
    return (
      <li key={key}>
        <Link to={withQuery({ server: key })} aria-current={key === chosen}>
          <span className="server-name">
            <Name text={labels.get(key) ?? ''} length={80} />
          </span>
          {points.length > 1 && <Line className="sparkline" points={points} />}
          {last && <Score score={last.score} hasGaps={last.hasGaps} />}
        </Link>
      </li>
    );
  };
  return (
    <nav className="stack tight history-servers" aria-label="Servers">
      <SearchBox label="Search servers" />
      <Growing items={trends}>
        {(shown) => (
          <ul>
            <li>
              <Link to={withQuery({ server: undefined })} aria-current={chosen === null}>
                All servers
              </Link>
            </li>
            {shown.map(row)}
          </ul>
        )}
      </Growing>
    </nav>
  );
}

function labelsOf(audits: readonly AuditSummary[]): Map<string, string> {
  const servers = [
    ...groupBy(
      audits.flatMap(({ servers }) => servers),
      ({ key }) => key,
    ).values(),
  ].map(([newest]) => newest);
  const labels = distinctLabels(servers);
  return new Map(servers.map(({ key }, at) => [key, labels[at] ?? '']));
}

function Listing({ listing: { audits, damaged }, reload }: { listing: HistoryListing; reload(): void }): ReactNode {
  const query = useAddress().searchParams;
  const trends = useMemo(() => trendsOf(audits), [audits]);
  const labels = useMemo(() => labelsOf(audits), [audits]);
  const [wanted, words] = [query.get('server'), query.get('q') ?? ''];
  const server =
    wanted === null ? null : ([...labels].find((keyAndLabel) => keyAndLabel.includes(wanted))?.[0] ?? wanted);
  const matches = matcher(words);
  const found = [...trends].filter(([key]) => matches(folded(labels.get(key) ?? '')));
  const keys = new Set(server === null ? found.map(([key]) => key) : [server]);
  const shown =
    server === null && !words ? audits : audits.filter(({ servers }) => servers.some(({ key }) => keys.has(key)));
  // An id is a file's name, so it has no slash.
  const picked = (query.get('pick')?.split('/') ?? []).filter((id) => audits.some((audit) => audit.id === id));
  const [later, earlier] = audits.filter(({ id }) => picked.includes(id));
  const onPick = (id: string, isPicked: boolean): void =>
    setQuery({ pick: (isPicked ? [...picked.slice(-1), id] : picked.filter((one) => one !== id)).join('/') });

  return (
    <div className="history">
      <ServerList trends={found} labels={labels} chosen={server} />
      <div className="stack">
        <Damaged files={damaged} onDeleted={reload} />
        {server !== null && <Trend name={labels.get(server) ?? ''} points={trends.get(server) ?? []} />}
        <div className="compare-bar">
          <span role="status">
            {['Tick two audits to see what changed.', 'Tick one more.', 'Two audits are ticked.'][picked.length]}
          </span>
          <button
            type="button"
            className="button primary"
            disabled={!earlier}
            onClick={() => earlier && later && navigate(comparePath(earlier.id, later.id))}
          >
            Compare
          </button>
        </div>
        {shown.length === 0 && <Empty title="No audit matches" />}
        <AuditList audits={shown} labels={labels} picked={picked} onPick={onPick} onDeleted={reload} />
      </div>
    </div>
  );
}

export function HistoryPage(): ReactNode {
  const { historyFolder } = useSession();
  const loaded = useLoad<HistoryListing>('/audits');
  useKeptPlace('/history', loaded.data !== undefined);
  if (!loaded.data) return <Pending loaded={loaded} failure="The history cannot be read" />;
  const { audits, damaged } = loaded.data;
  return (
    <>
      <PageHead title="History">
        <p>
          {counted(audits.length, 'audit')}, kept as plain JSON in{' '}
          <code>
            <Name text={historyFolder} />
          </code>
        </p>
      </PageHead>
      <div className="wrap page stack">
        {audits.length > 0 ? (
          <Listing listing={loaded.data} reload={loaded.reload} />
        ) : (
          <>
            <Damaged files={damaged} onDeleted={loaded.reload} />
            <Empty title="No audits yet">
              <p>Each audit lands here, so that you can follow a server's score and see what an update changed.</p>
              <LabButton variant="vulnerable" label="Try the lab" look="primary" />
            </Empty>
          </>
        )}
      </div>
    </>
  );
}
