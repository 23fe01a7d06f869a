import { createHash } from 'node:crypto';
import { groupBy } from '../../base/group.js';
import { VERSION } from '../../base/version.js';
import { OWASP } from '../../model/owasp.js';
import type { Finding, Report, ServerReport } from '../../model/report.js';
import { SEVERITIES } from '../../model/severity.js';
import { allFindings, countBySeverity, describeCounts, plural, standing } from '../../model/summary.js';
import {
  byScore,
  coverageOf,
  describeApplied,
  gapsOf,
  headlineOf,
  noticesOf,
  placedFindings,
  stateOf,
  worstFirst,
} from '../outline.js';
import { findingsOf, titleOf } from './finding.js';
import { scoreReason, serverSection, toneOf, worstOf } from './server.js';
import { STYLE } from './style.js';
import { badge, type Content, Html, html, named, revealed, table } from './text.js';

const STYLE_HASH = createHash('sha256').update(STYLE).digest('base64');
const POLICY = new Html(`default-src 'none'; style-src 'sha256-${STYLE_HASH}'; base-uri 'none'; form-action 'none'`);
const MOST_REASONS = 3;

const TOWER = html`<svg viewBox="0 0 24 24" aria-hidden="true"><path fill-rule="evenodd" d="M5 2h3v2.5h2.5V2h3v2.5H16V2h3v6l-2.5 2L18 22H6l1.5-12L5 8zm7 9a1.5 1.5 0 0 0-1.5 1.5V16h3v-3.5A1.5 1.5 0 0 0 12 11z"/></svg>`;

function gauge(report: Report, worst: ServerReport | undefined): Html {
  const isAllClean = gapsOf(report).length === 0 && standing(allFindings(report)).length === 0;
  const tone = worstOf(worst?.findings ?? []) ?? (worst && isAllClean ? 'good' : 'waived');
  const score = worst?.score ?? null;
  return html`<div class="gauge ${tone}"><svg viewBox="0 0 100 100" aria-hidden="true">
<circle class="track" cx="50" cy="50" r="44"/>
<circle cx="50" cy="50" r="44" pathLength="10" stroke-dasharray="${score ?? 0} 10" transform="rotate(-90 50 50)"/></svg>
<p><b>${score === null ? '–' : score.toFixed(1)}</b>${score === null ? 'no score' : 'risk, of 10'}</p></div>`;
}

function reasons(report: Report, worst: ServerReport | undefined): Html {
  const open = placedFindings(report).filter(({ finding }) => !finding.waived && finding.severity !== 'info');
  const leading = [...groupBy(open.sort(worstFirst), ({ finding }) => finding.rule).values()].slice(0, MOST_REASONS);
  const items = leading.map(
    ([{ finding, server }]) =>
      html`<li>${badge(finding.severity)} ${titleOf(finding)}${server && html` <span class="aside">in ${named(server.name)}</span>`}</li>`,
  );
  const scored = typeof worst?.score === 'number';
  const lead = scored && report.servers.length > 1 && html`The highest score is that of <b>${named(worst.name)}</b>. `;
  const isWorseElsewhere = scored && worstOf(allFindings(report)) !== worstOf(worst.findings);
  const caveat = isWorseElsewhere && ' Worse findings, about the setup or servers that were not read, have no score.';
  return html`<div class="reasons"><p>${lead}${scored ? scoreReason(worst) : 'No server was read, so there is no score.'}${caveat}</p>
${items.length > 0 && html`<ul>${items}</ul>`}</div>`;
}

function chart(findings: Finding[]): Html {
  const counts = countBySeverity(findings);
  const most = Math.max(1, ...Object.values(counts));
  const bars = SEVERITIES.map((severity) => {
    const width = counts[severity] === 0 ? 0 : Math.max(2, Math.round((100 * counts[severity]) / most));
    return html`<li class="${severity}"><span>${severity}</span><svg aria-hidden="true"><rect class="track" width="100%" height="100%" rx="3"/><rect width="${width}%" height="100%" rx="3"/></svg><b>${counts[severity]}</b></li>`;
  });
  return html`<ul class="chart" aria-label="Findings by severity">${bars}</ul>`;
}

function notRead(report: Report): Content {
  const rows = gapsOf(report).map(({ subject, state, problem, isOnRequest }) => [
    html`<b>${named(subject)}</b>`,
    badge(isOnRequest ? 'waived' : 'medium', state),
    html`<div class="written">${revealed(problem)}</div>`,
  ]);
  if (rows.length === 0) return undefined;
  return html`<section class="gap"><h2>Not read</h2><p>This report does not say that these are safe.</p>
${table('gaps', ['Server or file', 'Status', 'Why'], rows)}</section>`;
}

function serverTable(servers: ServerReport[]): Content {
  const rows = servers.map((server, index) => [
    badge(toneOf(server), server.score?.toFixed(1) ?? '–'),
    html`<a href="#server-${index}">${named(server.name)}</a>`,
    server.client ?? server.transport,
    stateOf(server),
    server.status === 'audited' || server.findings.length > 0 ? describeCounts(server.findings) : '–',
  ]);
  return (
    rows.length > 1 &&
    html`<section><h2>Servers</h2>${table('servers', ['Risk', 'Server', 'From', 'Status', 'Findings'], rows)}</section>`
  );
}

function owasp(findings: Finding[]): Html {
  const tagged = standing(findings).flatMap((finding) => finding.owasp.map((id) => ({ id, finding })));
  const byId = groupBy(tagged, ({ id }) => id);
  const list = (prefix: string, title: string): Html => {
    const items = Object.entries(OWASP)
      .filter(([id]) => id.startsWith(prefix))
      .map(([id, name]) => {
        const found = byId.get(id)?.map(({ finding }) => finding) ?? [];
        const worst = worstOf(found);
        return html`<li class="${!worst && 'aside'}"><code>${id}</code><span>${name}</span>${worst && badge(worst, String(found.length))}</li>`;
      });
    return html`<div><h3>${title}</h3><ul>${items}</ul></div>`;
  };
  return html`<section class="whole"><h2>Findings by OWASP category</h2>
<div class="owasp">${list('MCP', 'MCP Top 10')}${list('ASI', 'Top 10 for Agentic Applications')}</div></section>`;
}

function filesTried({ files = [], servers }: Report): Content {
  // The places with no file matter only when one wonders why nothing was found.
  const shown = files.filter(({ status }) => status !== 'missing' || servers.length === 0);
  const rows = shown.map(({ path, client, status }) => [html`<code>${named(path)}</code>`, client, status]);
  const others = files.length - shown.length;
  return (
    files.length > 0 &&
    html`<section><h2>Files tried</h2>${table('files', ['File', 'Client', 'Status'], rows)}
${others > 0 && html`<p class="aside">${plural(others, 'other place')} held no file.</p>`}</section>`
  );
}

/** One file with no script and nothing to fetch, for the screen and for printing. */
export function renderHtml(report: Report): string {
  const servers = report.servers.toSorted(byScore);
  const findings = allFindings(report);
  const headline = headlineOf(report).replace(/^n/, 'N');
  const when = report.createdAt && `  ·  ${report.createdAt.slice(0, 16).replace('T', ' ')} UTC`;
  const notices = noticesOf(report).map((notice) => html`<li>${notice}</li>`);
  return html`<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="${POLICY}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>Atalaya report: ${headline}</title>
<style>${new Html(STYLE)}</style>
</head>
<body><main>
<header><p class="brand">${TOWER}<b>Atalaya</b> MCP security report</p>
<h1>${headline}</h1><p class="aside">${coverageOf(report)}${when}</p>
${report.applied && html`<p class="aside">${describeApplied(report)}</p>`}</header>
<section class="summary">${gauge(report, servers[0])}${reasons(report, servers[0])}${chart(findings)}</section>
${notRead(report)}
${notices.length > 0 && html`<section><h2>Notices</h2><ul>${notices}</ul></section>`}
${serverTable(servers)}
${standing(findings).length > 0 && owasp(findings)}
${report.findings.length > 0 && html`<section><h2>The setup as a whole</h2>${findingsOf(report.findings)}</section>`}
${servers.map((server, index) => serverSection(server, `server-${index}`))}
${filesTried(report)}
<footer class="aside">Made by Atalaya ${VERSION}. Scores run from 0 to 10, and the worst finding sets the band. An attack steers the model against its user, a weakness is a flaw that the owner can fix, and a capability is what a tool could do if misused.</footer>
</main></body>
</html>
`.markup;
}
