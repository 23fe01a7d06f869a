import type { ReactNode } from 'react';
import type { ServerReport } from '../../../src/model/report.js';
import { describeConfinement } from '../../../src/model/sandbox.js';
import { countBySeverity, isUnfinished } from '../../../src/model/summary.js';
import { auditPath, Link } from '../lib/router.js';
import { Advice } from '../parts/Advice.js';
import { FilesTried } from '../parts/Files.js';
import { Growing } from '../parts/Growing.js';
import { inOrder } from '../parts/in-order.js';
import { Counts, Score } from '../parts/Severity.js';
import { Notice } from '../parts/States.js';
import { Name } from '../parts/Text.js';
import { STATUSES } from '../run/Steps.js';
import { PinButton } from './Decisions.js';
import type { View } from './entries.js';

function ServerRow({ view, server, position }: { view: View; server: ServerReport; position: number }): ReactNode {
  const { id, summary } = view;
  const { name, client, transport, protocolVersion, location, status, problem, findings } = server;
  const facts = [
    STATUSES[status],
    server.subject === 'skill' ? 'skill' : transport,
    protocolVersion && `protocol ${protocolVersion}`,
    client,
    location && `${location.file}:${location.line}`,
  ];
  return (
    <li>
      <Score score={server.score} hasGaps={isUnfinished(server)} />
      <div className="stack tight">
        <h3>
          <Name text={name} />
        </h3>
        <code>
          <Name text={server.source} length={2_000} />
        </code>
        <small>
          <Name text={facts.filter(Boolean).join(' · ')} length={1_000} />
        </small>
        {problem && (
          <p data-tone={server.skipped ? 'info' : 'medium'}>
            <Advice text={problem} />
          </p>
        )}
        {inOrder(
          [...(server.confinement ? [describeConfinement(server.confinement)] : []), ...(server.notes ?? [])],
          (note) => (
            <small>
              <Advice text={note} />
            </small>
          ),
        )}
      </div>
      <div className="server-links">
        {findings.length > 0 && (
          <Link to={`${auditPath(id)}/findings?server=${position}`}>
            <Counts counts={countBySeverity(findings)} />
          </Link>
        )}
        <Link to={`/history?${new URLSearchParams({ server: summary.servers[position]?.key ?? name })}`}>Trend</Link>
        {summary.servers.length > 1 && <PinButton view={view} position={position} />}
      </div>
    </li>
  );
}

export function ServersTab({ view }: { view: View }): ReactNode {
  const { report } = view;
  return (
    <>
      {inOrder(report.notices ?? [], (notice) => (
        <Notice>
          <Advice text={notice} />
        </Notice>
      ))}
      <Growing items={report.servers}>
        {(shown) =>
          shown.length > 0 && (
            <ul className="panel servers">
              {inOrder(shown, (server, at) => (
                <ServerRow view={view} server={server} position={at} />
              ))}
            </ul>
          )
        }
      </Growing>
      {report.applied && (
        <p className="muted">
          Lock:{' '}
          <code>
            <Name text={report.applied.lock ?? 'none'} />
          </code>{' '}
          · Config:{' '}
          <code>
            <Name text={report.applied.config ?? 'none'} />
          </code>
          {report.applied.userPins && ' · Compared with your own pins too'}
        </p>
      )}
      <FilesTried files={report.files ?? []} />
    </>
  );
}
