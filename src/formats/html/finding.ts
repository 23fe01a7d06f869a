import { groupBy } from '../../base/group.js';
import { textAt } from '../../base/pointer.js';
import type { Finding, ServerReport } from '../../model/report.js';
import { byImportance } from '../../model/severity.js';
import { allRules } from '../../rules/index.js';
import { abridge, describeLocation, isNotable, placeOf } from '../outline.js';
import { badge, type Content, type Html, html, named, revealed, table } from './text.js';

/** Characters shown on each side of the evidence, and of the evidence itself. */
const CONTEXT = 2_000;

const TITLES = new Map(allRules.map(({ id, title }) => [id, title]));

export function titleOf({ rule }: Finding): string {
  return TITLES.get(rule) ?? rule;
}

function leftOut(count: number): Content {
  return count > 0 && html`<span class="aside"> … ${count} characters not shown … </span>`;
}

function evidenceOf(finding: Finding, server: ServerReport | undefined): Content {
  const { span, evidence, diff } = finding;
  if (diff) {
    return diff.map(({ change, text }) => {
      if (change === 'same') return revealed(abridge(text, CONTEXT));
      return change === 'added' ? html`<ins>${revealed(text)}</ins>` : html`<del>${revealed(text)}</del>`;
    });
  }
  const text = span && textAt(server?.catalog, finding);
  if (!span || !text || span[1] > text.length) return evidence && html`<mark>${revealed(evidence)}</mark>`;
  const [start, end] = span;
  return [
    leftOut(start - CONTEXT),
    revealed(text.slice(Math.max(0, start - CONTEXT), start)),
    html`<mark>${revealed(abridge(text.slice(start, end), CONTEXT))}</mark>`,
    revealed(text.slice(end, end + CONTEXT)),
    leftOut(text.length - end - CONTEXT),
  ];
}

function sentence(clause: string): string {
  return `${clause.replace(/^\p{Ll}(?=\p{Ll}* )/u, (first) => first.toUpperCase())}${/[.?!…]$/.test(clause) ? '' : '.'}`;
}

function fact(term: string, value: Content): Content {
  return value && html`<dt>${term}</dt><dd>${value}</dd>`;
}

function card(finding: Finding, server: ServerReport | undefined, comment: string | undefined): Html {
  const { severity, kind, rule, origin, message, decoded, related, fix, owasp, fingerprint, location } = finding;
  const evidence = evidenceOf(finding, server);
  const place = [placeOf(finding), describeLocation(location)].filter(Boolean).join('  ·  ');
  const parties = related?.map(
    (party) =>
      html`<div>${party.role}: <code>${named(party.server)}${party.tool && [' › ', named(party.tool)]}</code></div>`,
  );
  return html`<article class="finding ${severity}">
<h3>${badge(severity)} ${titleOf(finding)} ${origin === 'llm' && badge('model', "model's opinion")}</h3>
${place && html`<p class="place">${named(place)}</p>`}
<p>${sentence(message)}</p>
${evidence && html`<blockquote>${evidence}</blockquote>`}
<dl>${[
    fact('Decoded', decoded && html`<blockquote>${revealed(decoded)}</blockquote>`),
    fact('Involves', parties),
    fact('Fix', fix),
    fact('The model says', comment && revealed(comment)),
  ]}</dl>
<p class="aside">${[kind, rule, owasp.join(' '), fingerprint].join('  ·  ')}</p>
</article>\n`;
}

function capabilityTable(findings: Finding[]): Content {
  const groups = groupBy(findings, ({ rule, severity, fix }) => JSON.stringify([rule, severity, fix]));
  const rows = [...groups.values()].map((group) => [
    badge(group[0].severity),
    html`<b>${titleOf(group[0])}</b><div class="aside">${group[0].fix}</div>`,
    group.map(
      (finding) =>
        html`<div>${placeOf(finding) && html`<code>${named(placeOf(finding))}</code> `}${finding.message}</div>`,
    ),
  ]);
  return (
    rows.length > 0 &&
    html`<h3>What its tools can do</h3>${table('capabilities', ['Severity', 'Capability and fix', 'Where'], rows)}`
  );
}

function waivedTable(findings: Finding[]): Content {
  const rows = findings.map((finding) => [
    badge('waived', finding.severity),
    html`<b>${titleOf(finding)}</b><div class="place">${named(placeOf(finding))}</div><div class="aside">${named(finding.evidence)}</div>`,
    [finding.waived?.reason, finding.waived?.expires && html`<div class="aside">until ${finding.waived.expires}</div>`],
  ]);
  return (
    rows.length > 0 &&
    html`<h3>Waived, and not counted</h3>${table('waivers', ['Severity', 'Finding', 'Reason'], rows)}`
  );
}

/** A card for each finding, except routine capabilities and waived findings, which are tables. */
export function findingsOf(findings: Finding[], server?: ServerReport): Content {
  const comments = new Map(server?.review?.comments.map(({ fingerprint, comment }) => [fingerprint, comment]));
  const groups = groupBy(findings.toSorted(byImportance), (finding) => {
    if (finding.waived) return 'waived';
    const standsAlone = isNotable(finding) || !server || comments.has(finding.fingerprint);
    return standsAlone ? 'cards' : 'routine';
  });
  return [
    groups.get('cards')?.map((finding) => card(finding, server, comments.get(finding.fingerprint))),
    capabilityTable(groups.get('routine') ?? []),
    waivedTable(groups.get('waived') ?? []),
  ];
}
