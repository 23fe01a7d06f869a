import type { ReactNode } from 'react';
import type { ServerReport } from '../../../src/model/report.js';
import { countBySeverity, isUnfinished } from '../../../src/model/summary.js';
import { auditPath, Link } from '../lib/router.js';
import { Advice } from '../parts/Advice.js';
import { FilesTried } from '../parts/Files.js';
import { Growing } from '../parts/Growing.js';
import { inOrder } from '../parts/in-order.js';
import { Counts, Score } from '../parts/Severity.js';
import { Notice } from '../parts/States.js';
import { Message, Name } from '../parts/Text.js';
import { STATUSES } from '../run/Steps.js';
import type { View } from './entries.js';

function ServerRow({ id, server, position }: { id: string; server: ServerReport; position: number }): ReactNode {
  const { name, client, transport, protocolVersion, location, status, problem, findings } = server;
  const facts = [
    STATUSES[status],
    transport,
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
      </div>
      <div className="server-links">
        {findings.length > 0 && (
          <Link to={`${auditPath(id)}/findings?server=${position}`}>
            <Counts counts={countBySeverity(findings)} />
          </Link>
        )}
        <Link to={`/history?${new URLSearchParams({ server: name })}`}>Trend</Link>
      </div>
    </li>
  );
}

export function ServersTab({ view: { id, report } }: { view: View }): ReactNode {
  return (
    <>
      {inOrder(report.notices ?? [], (notice) => (
        <Notice>
          <Message text={notice} />
        </Notice>
      ))}
      <Growing items={report.servers}>
        {(shown) =>
          shown.length > 0 && (
            <ul className="panel servers">
              {inOrder(shown, (server, at) => (
                <ServerRow id={id} server={server} position={at} />
              ))}
            </ul>
          )
        }
      </Growing>
      <FilesTried files={report.files ?? []} />
    </>
  );
}
