import { type ReactNode, useState } from 'react';
import { OWASP } from '../../../src/model/owasp.js';
import { KINDS, SEVERITIES } from '../../../src/model/severity.js';
import { numberOf } from '../lib/format.js';
import { setQuery } from '../lib/router.js';
import { Icon } from '../parts/Icon.js';
import { Name } from '../parts/Text.js';
import type { Entry, View } from './entries.js';

/** The values that a finding has for each filter. A waived one counts under no severity, as in the score. */
export const FACETS = {
  severity: ({ finding }: Entry): string[] => [finding.waived ? 'waived' : finding.severity],
  kind: ({ finding }: Entry): string[] => (finding.origin === 'llm' ? [finding.kind, 'llm'] : [finding.kind]),
  owasp: ({ finding }: Entry): string[] => finding.owasp,
  server: ({ serverKey }: Entry): string[] => [serverKey],
};

export type Facet = keyof typeof FACETS;

export const KIND_LABELS = {
  attack: 'Attacks',
  weakness: 'Weaknesses',
  capability: 'Capabilities',
  llm: 'From the LLM',
};

export const KIND_MEANINGS = {
  attack: 'Text that steers the model against its user',
  weakness: 'A flaw that the owner can fix',
  capability: 'What a tool could do if misused',
  llm: "A model's opinion, not a rule's",
};

function tally(entries: Entry[], facet: Facet): Map<string, number> {
  const counts = new Map<string, number>();
  for (const value of entries.flatMap(FACETS[facet])) counts.set(value, (counts.get(value) ?? 0) + 1);
  return counts;
}

/** The entries that pass the address's filters. A facet's own counts leave its own filter out. */
export function filtered(entries: Entry[], query: URLSearchParams, except?: Facet): Entry[] {
  const filters = (Object.keys(FACETS) as Facet[]).filter((facet) => facet !== except && query.has(facet));
  return entries.filter((entry) => filters.every((facet) => FACETS[facet](entry).includes(query.get(facet) ?? '')));
}

export function Facets({ view, found, query }: { view: View; found: Entry[]; query: URLSearchParams }): ReactNode {
  const [isOpen, setOpen] = useState(false);
  const [severity, kind, owasp, server] = (['severity', 'kind', 'owasp', 'server'] as const).map((facet) =>
    tally(filtered(found, query, facet), facet),
  );
  const counts = { severity, kind, owasp, server };
  const most = Math.max(1, ...(severity?.values() ?? []));

  function option(facet: Facet, value: string, label: ReactNode, title?: string): ReactNode {
    const count = counts[facet]?.get(value) ?? 0;
    const isOn = query.get(facet) === value;
    return (
      <button
        key={value}
        type="button"
        className="facet"
        title={title}
        aria-pressed={isOn}
        disabled={count === 0 && !isOn}
        onClick={() => setQuery({ [facet]: isOn ? undefined : value, finding: undefined })}
      >
        {label} <b>{numberOf(count)}</b>
      </button>
    );
  }

  const categories = (prefix: string): ReactNode =>
    Object.entries(OWASP)
      .filter(([id]) => id.startsWith(prefix) && (owasp?.has(id) || query.get('owasp') === id))
      .map(([id, title]) =>
        option(
          'owasp',
          id,
          <>
            <code>{id}</code> <span>{title}</span>
          </>,
        ),
      );

  return (
    <div className="facets" data-open={isOpen}>
      <fieldset className="chart">
        <legend className="label">Severity</legend>
        {[...SEVERITIES, ...(severity?.has('waived') ? ['waived'] : [])].map((level) =>
          option(
            'severity',
            level,
            <>
              <span className="chart-name">{level}</span>
              <span className="chart-track" data-tone={level}>
                <i style={{ width: `${(100 * (severity?.get(level) ?? 0)) / most}%` }} />
              </span>
            </>,
          ),
        )}
      </fieldset>
      <button type="button" className="facets-toggle link" aria-expanded={isOpen} onClick={() => setOpen(!isOpen)}>
        OWASP categories and more filters <Icon name="down" />
      </button>
      <fieldset className="facet-kinds">
        <legend className="label">Kind</legend>
        {[...KINDS, ...(kind?.has('llm') ? (['llm'] as const) : [])].map((one) =>
          option('kind', one, <span>{KIND_LABELS[one]}</span>, KIND_MEANINGS[one]),
        )}
      </fieldset>
      {view.report.servers.length > 1 && (
        <fieldset className="facet-servers">
          <legend className="label">Server</legend>
          {[...(server?.keys() ?? [])].map((key) =>
            option(
              'server',
              key,
              <span className="server-name">
                <Name text={view.labels[Number(key)] ?? 'The whole setup'} length={80} />
              </span>,
            ),
          )}
        </fieldset>
      )}
      <fieldset>
        <legend className="label">OWASP MCP Top 10</legend>
        {categories('MCP')}
      </fieldset>
      <fieldset>
        <legend className="label">OWASP Agentic Top 10</legend>
        {categories('ASI')}
      </fieldset>
    </div>
  );
}
