import type { ReactNode } from 'react';
import type { Report } from '../../../src/model/report.js';
import type { AuditSummary, HistoryListing } from '../../../src/ui/protocol.js';
import { useLoad } from '../lib/api.js';
import { counted, momentOf, titleOf } from '../lib/format.js';
import { comparePath, Link, navigate } from '../lib/router.js';
import { DeleteButton } from '../parts/DeleteButton.js';
import { Icon } from '../parts/Icon.js';
import { PageTitle } from '../parts/States.js';
import { Name, plain } from '../parts/Text.js';
import { startAgain } from './again.js';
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
  const names = new Set(summary.servers.map(({ name }) => name));
  const previous = useLoad<HistoryListing>('/audits').data?.audits.find(
    ({ createdAt, kind, servers }) =>
      createdAt < summary.createdAt && kind === summary.kind && servers.some(({ name }) => names.has(name)),
  );
  return (
    previous && (
      <Link className="button" to={comparePath(previous.id, summary.id)}>
        Compare with the previous
      </Link>
    )
  );
}

export function ReportHead({ summary, view }: { summary: AuditSummary; view: View }): ReactNode {
  const { report } = view;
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
          {verdictOf(summary, view)}
        </PageTitle>
        <p className="report-facts">
          <span>{momentOf(summary.createdAt)}</span>
          <span>{contentsOf(report)}</span>
          {only && (
            <code className="one-line" title={plain(only.source, 2_000)}>
              <Name text={only.source} />
            </code>
          )}
        </p>
      </div>
      <ScoreCard summary={summary} view={view} />
      <div className="actions">
        <ExportMenu summary={summary} isMain={wasRead} />
        <button
          type="button"
          className={wasRead ? 'button' : 'button beacon'}
          onClick={() => startAgain(isProbe ? '/probe' : '/', report)}
        >
          <Icon name="repeat" /> Run again
        </button>
        <DeleteButton id={summary.id} label={title} onDeleted={() => navigate('/history', { replace: true })} />
        <PreviousLink summary={summary} />
      </div>
    </div>
  );
}
