import type { ReactNode } from 'react';
import { groupBy } from '../../../src/base/group.js';
import type { ProbeResult } from '../../../src/model/probe.js';
import { isSsrf } from '../../../src/model/probe-summary.js';
import type { ServerReport } from '../../../src/model/report.js';
import { Link } from '../lib/router.js';
import { useSession } from '../lib/session.js';
import { Advice } from '../parts/Advice.js';
import { inOrder } from '../parts/in-order.js';
import { SeverityLabel } from '../parts/Severity.js';
import { Empty } from '../parts/States.js';
import { Message, Name } from '../parts/Text.js';
import { LabButton } from '../start/LabButton.js';
import { startAgain } from './again.js';
import { findingPath, type View } from './entries.js';
import { Where } from './FindingDetail.js';
import { textOf } from './items.js';
import { CaseMatrix, ParameterList } from './ProbeTables.js';

const CLASSES: Record<string, string> = {
  ssrf: 'Requests to its own network (SSRF)',
  'path-traversal': 'Path traversal',
  'command-injection': 'Command injection',
};

function notesOf({ probes, probeRun }: ServerReport): string[] {
  const casesByReason = new Map<string, Set<string>>();
  for (const { reason, case: name } of probes.filter(isSsrf)) {
    if (reason) casesByReason.set(reason, (casesByReason.get(reason) ?? new Set<string>()).add(name));
  }
  return [
    ...(probeRun?.mode === 'sealed' ? ['the server ran in a sealed network, with no way out'] : []),
    ...(probes.some(({ blind }) => blind !== undefined)
      ? ["Read: the canary's secret came back in the tool's answer. Blind: the canary only saw the connection"]
      : []),
    ...[...casesByReason].map(([reason, cases]) => `No result for ${[...cases].join(', ')}: ${reason}`),
    ...(probeRun?.notes ?? []),
  ];
}

function ServerProbe({ view, server }: { view: View; server: ServerReport }): ReactNode {
  const isProven = ([, results]: [string, ProbeResult[]]): number =>
    Number(results.some(({ verdict }) => verdict === 'reached'));
  const classes = [...groupBy(server.probes, (result) => result.class ?? 'ssrf')].sort(
    (a, b) => isProven(b) - isProven(a),
  );
  const proofs = view.entries.filter((entry) => entry.server === server && entry.finding.origin === 'probe');
  return (
    <div className="probe">
      <div className="stack wide-gaps">
        {classes.map(([name, results]) => {
          const Table = name === 'ssrf' ? CaseMatrix : ParameterList;
          return (
            <section key={name} className="stack tight">
              <h3>
                <Name
                  text={[
                    view.report.servers.length > 1 && view.labels[view.report.servers.indexOf(server)],
                    textOf(CLASSES, name) ?? name,
                  ]
                    .filter(Boolean)
                    .join(': ')}
                />
              </h3>
              <Table results={results} meanings={server.probeRun?.cases} />
            </section>
          );
        })}
      </div>
      <div className="stack wide-gaps">
        {proofs.length > 0 && (
          <section className="stack">
            <h3 className="display">What to fix</h3>
            {proofs.map((entry) => (
              <article key={entry.key} className="proof stack tight">
                <p className="kicker">
                  <SeverityLabel severity={entry.finding.severity} />
                  <Link to={findingPath(view.id, entry)}>
                    <code>
                      <Where finding={entry.finding} />
                    </code>
                  </Link>
                </p>
                <p className="muted">
                  <Message text={entry.finding.message} />
                </p>
                <p className="fix">
                  <Message text={entry.finding.fix} />
                </p>
              </article>
            ))}
          </section>
        )}
        <section className="stack tight">
          <h3 className="label">About this run</h3>
          {inOrder(notesOf(server), (note) => (
            <small>
              <Advice text={note} />
            </small>
          ))}
        </section>
      </div>
    </div>
  );
}

export function ProbeTab({ view }: { view: View }): ReactNode {
  const { labs } = useSession();
  // The lab only simulates its calls, so a probe of it would prove nothing.
  const isLab = Object.values(labs).includes(view.report.servers[0]?.source ?? '');
  const probed = view.report.servers.filter(({ probes }) => probes.length > 0);
  if (probed.length > 0) return inOrder(probed, (server) => <ServerProbe view={view} server={server} />);
  return (
    <Empty title="No tool was called">
      <p>
        An audit only reads. A probe calls the tools, to prove whether they can reach your own network, leave their
        folder or run a command.
      </p>
      {isLab ? (
        <LabButton variant="fetcher" label="Probe the lab's fetcher" look="primary" />
      ) : (
        <button type="button" className="button primary" onClick={() => startAgain(view.id, 'probe')}>
          Set up a probe
        </button>
      )}
    </Empty>
  );
}
