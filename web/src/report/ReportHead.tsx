import type { ReactNode } from 'react';
import type { Report } from '../../../src/model/report.js';
import type { AuditSummary, HistoryListing } from '../../../src/ui/protocol.js';
import { useAction, useLoad } from '../lib/api.js';
import { counted, dateOf, titleOf } from '../lib/format.js';
import { comparePath, Link, navigate } from '../lib/router.js';
import { DeleteButton } from '../parts/DeleteButton.js';
import { Icon } from '../parts/Icon.js';
import { PageTitle, Problem } from '../parts/States.js';
import { Name, plain } from '../parts/Text.js';
import { startAgain } from './again.js';
import { PinButton } from './Decisions.js';
import { ExportMenu } from './ExportMenu.js';
import type { View } from './entries.js';
import { ScoreCard, verdictOf } from './Verdict.js';

const NOUNS = { tools: 'tool', prompts: 'prompt', resources: 'resource', resourceTemplates: 'template' };

function contentsOf({ servers }: Report): string {
  const lists = Object.entries(NOUNS).flatMap(([list, noun]) => {
    const count = servers.reduce(
      (sum, { catalog }) => sum + (Array.isArray(catalog[list]) ? catalog[list].length : 0),
      0,
    );
    return count > 0 ? counted(count, noun) : [];
  });
  return [...(servers.length > 1 ? [counted(servers.length, 'server')] : []), ...lists].join(', ');
}

function PreviousLink({ summary }: { summary: AuditSummary }): ReactNode {
  const audits = useLoad<HistoryListing>('/audits').data?.audits ?? [];
  const position = audits.findIndex(({ id }) => id === summary.id);
  const keys = new Set(audits[position]?.servers.map(({ key }) => key));
  const previous = audits
    .slice(position + 1)
    .find(({ kind, servers }) => kind === summary.kind && servers.some(({ key }) => keys.has(key)));
  return (
    previous && (
      <Link className="button" to={comparePath(previous.id, summary.id)}>
        Compare with the previous
      </Link>
    )
  );
}

function skipToResults(): void {
  const first = (selector: string): HTMLElement | null => document.querySelector(`.report ${selector}`);
  (first('.rows a[tabindex="0"]') ?? first(':is(a, button, [tabindex="0"])'))?.focus();
}

export function ReportHead({ view }: { view: View }): ReactNode {
  const { summary, report } = view;
  const again = useAction();
  const only = report.servers.length === 1 ? report.servers[0] : undefined;
  const title = plain(titleOf(summary), 80);
  const wasRead = summary.score !== null || !summary.hasGaps || report.servers.length > 1;
  const isProbe = summary.kind === 'probe';
  return (
    <div className="report-head">
      <div className="report-words">
        <PageTitle title={title}>
          <span className="subject">
            {isProbe ? 'Probe' : 'Audit'} of <bdi>{title}</bdi>
          </span>{' '}
          {verdictOf(view)}
        </PageTitle>
        <button type="button" className="button beacon skip" onClick={skipToResults}>
          Skip to the results
        </button>
        <p className="report-facts">
          <span>{dateOf(summary)}</span>
          <span>{contentsOf(report)}</span>
          {only && (
            <code className="one-line" title={plain(only.source, 2_000)}>
              <Name text={only.source} />
            </code>
          )}
        </p>
      </div>
      <ScoreCard view={view} />
      <div className="actions">
        <ExportMenu summary={summary} isMain={wasRead} />
        <button
          type="button"
          className={wasRead ? 'button' : 'button beacon'}
          onClick={() => again.run(() => startAgain(summary.id, summary.kind))}
        >
          <Icon name="repeat" /> Run again
        </button>
        {only && <PinButton view={view} position={0} />}
        <DeleteButton id={summary.id} label={title} onDeleted={() => navigate('/history', { replace: true })} />
        <PreviousLink summary={summary} />
        <Problem text={again.problem} />
      </div>
    </div>
  );
}
