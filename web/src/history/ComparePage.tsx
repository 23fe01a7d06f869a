import { type ReactNode, useState } from 'react';
import type {
  AuditSummary,
  ComparedFinding,
  Comparison,
  ServerComparison,
  TextChange,
} from '../../../src/ui/protocol.js';
import { useLoad } from '../lib/api.js';
import { counted, dateOf, isInDoubt, numberOf, type Tone, titleOf, toneOf } from '../lib/format.js';
import { useKeptPlace } from '../lib/place.js';
import { auditPath, comparePath, Link } from '../lib/router.js';
import { Growing } from '../parts/Growing.js';
import { Icon } from '../parts/Icon.js';
import { inOrder } from '../parts/in-order.js';
import { Score } from '../parts/Severity.js';
import { Empty, Notice, PageTitle, Pending } from '../parts/States.js';
import { Diff, Name, Path } from '../parts/Text.js';
import { FindingBody } from '../report/FindingDetail.js';
import { FindingRow } from '../report/FindingRow.js';

function Side({ label, audit }: { label: string; audit: AuditSummary }): ReactNode {
  return (
    <Link className="side" to={auditPath(audit.id)}>
      <span className="label">{label}</span>
      <span className="score-figure" data-tone={toneOf(audit.score, isInDoubt(audit))}>
        <b>{audit.score?.toFixed(1) ?? '–'}</b>
      </span>
      <b className="one-line">
        <Name text={titleOf(audit)} />
      </b>
      <small>{dateOf(audit)}</small>
    </Link>
  );
}

function Unfolding({ finding, text, isGone }: ComparedFinding & { isGone: boolean }): ReactNode {
  const [isOpen, setOpen] = useState(false);
  return (
    <details onToggle={(event) => setOpen(event.currentTarget.open)}>
      <summary>
        <FindingRow finding={finding} isGone={isGone} />
        <Icon name="down" />
      </summary>
      <div className="stack unfolded">{isOpen && <FindingBody finding={finding} text={text} />}</div>
    </details>
  );
}

function Group({ title, tone, findings }: { title: string; tone: Tone; findings: ComparedFinding[] }): ReactNode {
  if (findings.length === 0) return null;
  return (
    <section className="stack tight">
      <h3 className="label">
        {title} <span data-tone={tone}>{numberOf(findings.length)}</span>
      </h3>
      <div className="panel compared">
        <Growing items={findings}>
          {(shown) => inOrder(shown, (one) => <Unfolding {...one} isGone={tone === 'clear'} />)}
        </Growing>
      </div>
    </section>
  );
}

function Change({ change: { path, what, diff } }: { change: TextChange }): ReactNode {
  const text = (
    <div className="specimen-text">
      <Diff parts={diff} />
    </div>
  );
  const caption = (
    <>
      <code>
        <Path steps={path} />
      </code>
      <span>
        <Name text={what} />
      </span>
    </>
  );
  // A whole tool that came or went is a block of JSON, which would bury the changed sentences.
  return isWholeEntry({ path, what, diff }) ? (
    <details className="specimen">
      <summary>
        {caption} <Icon name="down" />
      </summary>
      {text}
    </details>
  ) : (
    <figure className="specimen">
      <figcaption>{caption}</figcaption>
      {text}
    </figure>
  );
}

const isWholeEntry = ({ what }: TextChange): boolean => /^(?:this|the) /.test(what);

/** Descriptions first: they are what steers a model. */
const rankOf = (change: TextChange): number =>
  isWholeEntry(change) ? 2 : Number(change.path.at(-1) !== 'description');

function ServerChanges({ server }: { server: ServerComparison }): ReactNode {
  const { name, detail, before, after, added, fixed, unchecked, firstChecked, unchanged } = server;
  const changes = server.changes.toSorted((a, b) => rankOf(a) - rankOf(b));
  const presence =
    before === undefined ? 'Only in the later audit' : after === undefined && 'Only in the earlier audit';
  return (
    <section className="stack">
      <div className="section-head ruled">
        <h2 className="display one-line">
          <Name text={name ?? 'The whole setup'} />{' '}
          {detail && (
            <small>
              <Name text={detail} />
            </small>
          )}
        </h2>
        <span className="tags">
          <small>{(name !== undefined && presence) || `${counted(unchanged, 'finding')} unchanged`}</small>
          {name !== undefined && (
            <>
              <Score score={before} /> <Icon name="forward" /> <Score score={after} />
            </>
          )}
        </span>
      </div>
      <div className="compare-columns">
        <div className="stack">
          <Group title="New findings" tone="critical" findings={added} />
          <Group title="Fixed findings" tone="clear" findings={fixed} />
          <Group title="Not checked again" tone="info" findings={unchecked} />
          <Group title="Not looked for before" tone="info" findings={firstChecked} />
          {added.length + fixed.length + unchecked.length + firstChecked.length === 0 && (
            <p className="muted">No finding came or went.</p>
          )}
        </div>
        {changes.length > 0 && (
          <section className="stack tight">
            <h3 className="label">Changed text {numberOf(changes.length)}</h3>
            <Growing items={changes}>{(shown) => inOrder(shown, (change) => <Change change={change} />)}</Growing>
          </section>
        )}
      </div>
    </section>
  );
}

const LISTS = ['added', 'fixed', 'unchecked', 'changes', 'firstChecked'] as const;

const differs = (server: ServerComparison): boolean =>
  server.before !== server.after || LISTS.some((list) => server[list].length > 0);

function headlineOf(servers: ServerComparison[]): string {
  const [added = 0, fixed = 0, , changes = 0] = LISTS.map((list) =>
    servers.reduce((sum, server) => sum + server[list].length, 0),
  );
  const parts = [
    added && counted(added, 'new finding'),
    fixed && counted(fixed, 'finding fixed', 'findings fixed'),
    changes && counted(changes, 'change to the text', 'changes to the text'),
  ];
  const haveCommonGround = servers.some(({ before, after }) => typeof before === 'number' && typeof after === 'number');
  return (
    parts.filter(Boolean).join(', ') ||
    (haveCommonGround ? 'Nothing new and nothing fixed in what both looked for' : 'No server was read in both')
  );
}

export function ComparePage({ before, after }: { before: string; after: string }): ReactNode {
  const loaded = useLoad<Comparison>(`/audits/${before}/compare/${after}`);
  useKeptPlace(`/compare/${before}/${after}`, loaded.data !== undefined);
  if (!loaded.data) return <Pending loaded={loaded} failure="These audits cannot be compared" />;
  const comparison = loaded.data;
  const changed = comparison.servers.filter(differs);
  const same = comparison.servers.filter((server) => server.name !== undefined && !differs(server));
  return (
    <>
      <div className="night">
        <div className="wrap compare-head">
          <PageTitle title="Comparison">
            <span className="subject">Comparison</span> {headlineOf(comparison.servers)}.
          </PageTitle>
          <div className="sides">
            <Side label="Before" audit={comparison.before} />
            <Icon name="forward" />
            <Side label="After" audit={comparison.after} />
          </div>
        </div>
      </div>
      <div className="wrap page stack wide-gaps">
        {(comparison.before.hasGaps || comparison.after.hasGaps) && (
          <Notice>One of these audits is incomplete. What it did not read cannot be compared.</Notice>
        )}
        {(comparison.before.isUndated || comparison.after.isUndated) && (
          <Notice>
            A report from an earlier release has no date, so check the order.{' '}
            <Link to={comparePath(comparison.after.id, comparison.before.id)} replace>
              Swap them
            </Link>
          </Notice>
        )}
        {changed.length === 0 && (
          <Empty title="No difference">
            <p>In what both audits read, the text and the findings are the same.</p>
          </Empty>
        )}
        <Growing items={changed}>{(shown) => inOrder(shown, (server) => <ServerChanges server={server} />)}</Growing>
        {changed.length > 0 && same.length > 0 && (
          <p className="muted">{counted(same.length, 'other server')} did not change.</p>
        )}
      </div>
    </>
  );
}
