import type { ReactNode } from 'react';
import { groupBy } from '../../../src/base/group.js';
import type { ProbeResult } from '../../../src/model/probe.js';
import type { ServerReport } from '../../../src/model/report.js';
import { Link } from '../lib/router.js';
import { useSession } from '../lib/session.js';
import { Advice } from '../parts/Advice.js';
import { Icon } from '../parts/Icon.js';
import { inOrder } from '../parts/in-order.js';
import { SeverityLabel } from '../parts/Severity.js';
import { Empty } from '../parts/States.js';
import { Message, Name } from '../parts/Text.js';
import { LabButton } from '../start/LabButton.js';
import { startAgain } from './again.js';
import { findingPath, type View } from './entries.js';
import { Where } from './FindingDetail.js';
import { textOf } from './items.js';

const LOOKS = {
  reached: ['critical', 'alert'],
  held: ['clear', 'check'],
  works: ['clear', 'check'],
  broken: ['medium', 'alert'],
  'not-tested': ['info', 'minus'],
} as const;

function Cell({ result }: { result?: ProbeResult }): ReactNode {
  if (!result) return <td className="muted">does not apply</td>;
  const { verdict, blind } = result;
  const [tone, icon] = LOOKS[verdict];
  return (
    <td data-verdict={verdict}>
      <span className="verdict" data-tone={tone}>
        <Icon name={icon} /> {verdict.replace('-', ' ')}
        {blind !== undefined && (blind ? ', blind' : ', read')}
      </span>
    </td>
  );
}

function Matrix({ server: { probes, probeRun } }: { server: ServerReport }): ReactNode {
  const columns = groupBy(probes, ({ tool, parameter }) => JSON.stringify([tool, parameter]));
  const longestFirst = [...columns.values()].sort((a, b) => b.length - a.length);
  const cases = [...new Set(longestFirst.flat().map((result) => result.case))];
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, so the keyboard must reach it
    <section className="panel scrolls" aria-label="Results by tool and case" tabIndex={0}>
      <table className="matrix">
        <thead>
          <tr>
            <th scope="col">Case</th>
            {[...columns].map(([key, [first]]) => (
              <th key={key} scope="col">
                <code>
                  <Name text={first?.tool ?? ''} length={40} />{' '}
                  <span className="muted">
                    <Name text={first?.parameter ?? ''} length={40} />
                  </span>
                </code>
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {cases.map((name) => (
            <tr key={name}>
              <th scope="row">
                <code>
                  <Name text={name} />
                </code>{' '}
                <small>
                  <Name text={textOf(probeRun?.cases, name) ?? ''} />
                </small>
              </th>
              {[...columns].map(([key, results]) => (
                <Cell key={key} result={results.find((result) => result.case === name)} />
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </section>
  );
}

function notesOf({ probes, probeRun }: ServerReport): string[] {
  const casesByReason = new Map<string, Set<string>>();
  for (const { reason, case: name } of probes) {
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
  const proofs = view.entries.filter((entry) => entry.server === server && entry.finding.origin === 'probe');
  return (
    <div className="probe">
      <Matrix server={server} />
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
        An audit only reads. A probe calls the tools that take a URL, to prove whether they can reach your own network.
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
