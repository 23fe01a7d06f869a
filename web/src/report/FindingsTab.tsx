import { type ReactNode, useMemo } from 'react';
import { textAt } from '../../../src/base/pointer.js';
import { OWASP } from '../../../src/model/owasp.js';
import type { Session } from '../../../src/ui/protocol.js';
import { counted, folded, matcher, numberOf } from '../lib/format.js';
import { auditPath, Link, useAddress } from '../lib/router.js';
import { ruleOf, useSession } from '../lib/session.js';
import { Browser, SearchBox } from '../parts/Browser.js';
import { Empty } from '../parts/States.js';
import { FindingActions } from './Decisions.js';
import { type Entry, itemKey, itemPath, type View } from './entries.js';
import { Facets, filtered, KIND_LABELS } from './Facets.js';
import { FindingDetail } from './FindingDetail.js';
import { FindingRow } from './FindingRow.js';
import { textOf } from './items.js';

function searchTextOf({ finding, serverKey }: Entry, view: View, session: Session): string {
  const { rule, severity, kind, fingerprint, path = [], message, evidence, decoded, owasp, waived, origin } = finding;
  const categories = owasp.map((id) => `${id} ${textOf(OWASP, id) ?? ''}`);
  const about = [
    rule,
    ruleOf(session, rule).title,
    severity,
    KIND_LABELS[kind],
    kind,
    origin,
    waived && 'waived',
    fingerprint,
  ];
  return folded(
    [...about, ...categories, view.labels[Number(serverKey)], ...path, message, evidence, decoded].join('\n'),
  );
}

function useFound(view: View, words: string): Entry[] {
  const session = useSession();
  const isSearching = words !== '';
  const texts = useMemo(
    () => (isSearching ? view.entries : []).map((entry) => searchTextOf(entry, view, session)),
    [view, isSearching, session],
  );
  const matches = matcher(words);
  return view.entries.filter((_, at) => matches(texts[at] ?? ''));
}

function Chosen({ view, entry }: { view: View; entry: Entry }): ReactNode {
  const [{ id }, { finding, server, serverKey }] = [view, entry];
  const context = finding.pointer ? (
    <Link to={itemPath(id, itemKey(serverKey, finding.pointer))}>In the catalog</Link>
  ) : (
    finding.rule === 'toxic-flow' && <Link to={`${auditPath(id)}/flow`}>See the flow</Link>
  );
  const comment = server?.review?.comments.find(({ fingerprint }) => fingerprint === finding.fingerprint)?.comment;
  return (
    <FindingDetail
      finding={finding}
      text={textAt(server?.catalog, finding)}
      comment={comment}
      context={context}
      actions={<FindingActions view={view} entry={entry} />}
    />
  );
}

export function FindingsTab({ view }: { view: View }): ReactNode {
  const { id, report, entries } = view;
  const query = useAddress().searchParams;
  const found = useFound(view, query.get('q') ?? '');
  const shown = filtered(found, query);
  if (entries.length === 0) {
    return report.servers.some(({ score }) => score !== null) ? (
      <Empty title="No findings">
        <p>No rule had anything to say about what was read. That covers what a server lists, not what its code does.</p>
        <Link className="button" to={`${auditPath(id)}/catalog`}>
          Read the catalog
        </Link>
      </Empty>
    ) : (
      <Empty title="Nothing to judge">
        <p>No server's tools were read, so this report says nothing about them.</p>
      </Empty>
    );
  }

  const isFiltered = shown.length < entries.length;
  const toolbar = (
    <div className="toolbar">
      <SearchBox label="Search findings" chosenBy="finding" />
      <p role="status">
        {isFiltered && `${numberOf(shown.length)} of `}
        {counted(entries.length, 'finding')}
        {isFiltered ? (
          <Link to={`${auditPath(id)}/findings`} replace>
            Show all
          </Link>
        ) : (
          <span>Attacks first</span>
        )}
      </p>
    </div>
  );
  return (
    <div className="findings">
      <Browser
        noun="finding"
        parameter="finding"
        items={shown}
        toolbar={toolbar}
        empty={<Empty title="No finding matches" />}
        row={({ finding, serverKey }) => (
          <FindingRow
            finding={finding}
            server={report.servers.length > 1 ? view.labels[Number(serverKey)] : undefined}
          />
        )}
        detail={(entry) => <Chosen view={view} entry={entry} />}
      />
      <Facets view={view} found={found} query={query} />
    </div>
  );
}
