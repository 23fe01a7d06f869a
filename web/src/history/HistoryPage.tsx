import { type ReactNode, useMemo } from 'react';
import type { DamagedFile, HistoryListing } from '../../../src/ui/protocol.js';
import { useLoad } from '../lib/api.js';
import { counted, folded, matcher } from '../lib/format.js';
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

function ServerList({ trends, chosen }: { trends: [string, Point[]][]; chosen: string | null }): ReactNode {
  const row = ([name, points]: [string, Point[]]): ReactNode => {
    const last = points.at(-1);
    return (
      <li key={name}>
        <Link to={withQuery({ server: name })} aria-current={name === chosen}>
          <span className="one-line">
            <Name text={name} />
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

function Listing({ listing: { audits, damaged }, reload }: { listing: HistoryListing; reload(): void }): ReactNode {
  const query = useAddress().searchParams;
  const trends = useMemo(() => trendsOf(audits), [audits]);
  const [server, words] = [query.get('server'), query.get('q') ?? ''];
  const matches = matcher(words);
  const found = [...trends].filter(([name]) => matches(folded(name)));
  const names = new Set(server === null ? found.map(([name]) => name) : [server]);
  const shown =
    server === null && !words ? audits : audits.filter(({ servers }) => servers.some(({ name }) => names.has(name)));
  // An id is a file's name, so it has no slash.
  const picked = (query.get('pick')?.split('/') ?? []).filter((id) => audits.some((audit) => audit.id === id));
  const [later, earlier] = audits.filter(({ id }) => picked.includes(id));
  const onPick = (id: string, isPicked: boolean): void =>
    setQuery({ pick: (isPicked ? [...picked.slice(-1), id] : picked.filter((one) => one !== id)).join('/') });

  return (
    <div className="history">
      <ServerList trends={found} chosen={server} />
      <div className="stack">
        <Damaged files={damaged} onDeleted={reload} />
        {server !== null && <Trend name={server} points={trends.get(server) ?? []} />}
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
        <AuditList audits={shown} picked={picked} onPick={onPick} onDeleted={reload} />
      </div>
    </div>
  );
}

export function HistoryPage(): ReactNode {
  const { historyFolder } = useSession();
  const loaded = useLoad<HistoryListing>('/audits');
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
