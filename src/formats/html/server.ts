import { groupBy } from '../../base/group.js';
import type { ProbeResult } from '../../model/probe.js';
import { isSsrf, labelOf } from '../../model/probe-summary.js';
import type { Finding, ServerReport } from '../../model/report.js';
import { SCORE_BANDS } from '../../model/score.js';
import { SEVERITIES, type Severity } from '../../model/severity.js';
import { countBySeverity, describeCounts, plural } from '../../model/summary.js';
import { deedsOf, describeLocation, gapsOfServer, listedBy, trialsOf } from '../outline.js';
import { findingsOf } from './finding.js';
import { badge, type Content, type Html, html, named, revealed, table } from './text.js';

/** More would not fit a printed page, so further parameters get a matrix of their own. */
const PROBE_COLUMNS = 4;

const VERDICT_TONES = { reached: 'critical', broken: 'medium', held: 'good', works: 'good', 'not-tested': 'waived' };

export function worstOf(findings: readonly Finding[]): Severity | undefined {
  const counts = countBySeverity(findings);
  return SEVERITIES.find((severity) => counts[severity] > 0);
}

/** Green is only for a server that was read whole. */
export function toneOf({ findings, status }: ServerReport): string {
  return worstOf(findings) ?? (status === 'audited' ? 'good' : 'waived');
}

export function scoreReason({ findings, score, status }: ServerReport): string {
  const worst = worstOf(findings);
  const caveat = status === 'audited' ? '' : ' It covers only what was read.';
  if (score === null) return 'It has no score, because nothing was read from it.';
  if (!worst || worst === 'info') return `No finding counts against it.${caveat}`;
  const { floor, ceiling } = SCORE_BANDS[worst];
  return `Its worst finding is ${worst}, which puts it between ${floor} and ${ceiling}. Proof and further kinds of finding move it up.${caveat}`;
}

function verdictOf(result: ProbeResult | undefined): Content {
  if (!result) return '–';
  const depth = result.blind === undefined ? '' : result.blind ? ', blind' : ', read';
  return badge(VERDICT_TONES[result.verdict], `${result.verdict.replace('-', ' ')}${depth}`);
}

function matrix(columns: [ProbeResult, ...ProbeResult[]][]): Html {
  const longestFirst = columns.toSorted((a, b) => b.length - a.length);
  const cases = [...new Set(longestFirst.flat().map((result) => result.case))];
  return table(
    'matrix',
    ['Case', ...columns.map(([{ tool, parameter }]) => html`<code>${named(tool)} ${named(parameter)}</code>`)],
    cases.map((name) => [name, ...columns.map((column) => verdictOf(column.find((result) => result.case === name)))]),
  );
}

function trialTable(server: ServerReport): Content {
  const rows = trialsOf(server).map(({ label, result }) => [
    html`<code>${named(label)}</code>`,
    result.class,
    verdictOf(result),
    result.input === undefined
      ? html`<span class="aside">${result.reason}</span>`
      : html`<code>${named(result.input)}</code>`,
  ]);
  return (
    rows.length > 0 &&
    table('trials', ['Parameter', 'Class', 'Result', 'The input that worked, or why not tested'], rows)
  );
}

function deedTable(server: ServerReport): Content {
  const rows = deedsOf(server).map(([label, lines]) => [
    label,
    lines.map((line) => html`<div><code>${line}</code></div>`),
  ]);
  return rows.length > 0 && html`<h3>What the package did</h3>${table('gaps', ['In the sandbox', 'Seen'], rows)}`;
}

function probeOf(server: ServerReport): Content {
  const { probeRun } = server;
  if (server.probes.length === 0 && !probeRun) return undefined;
  const probes = server.probes.filter(isSsrf);
  const columns = [...groupBy(probes, labelOf).values()];
  const matrices: Html[] = [];
  for (let at = 0; at < columns.length; at += PROBE_COLUMNS)
    matrices.push(matrix(columns.slice(at, at + PROBE_COLUMNS)));
  const explained = probes.filter(({ reason }) => reason);
  const notes = [
    ...(probes.some(({ blind }) => blind !== undefined)
      ? ["Read: the canary's secret came back in the answer. Blind: it did not."]
      : []),
    ...[...groupBy(explained, ({ reason = '' }) => reason)].map(
      ([reason, results]) => `${[...new Set(results.map((result) => result.case))].join(', ')}: ${reason}`,
    ),
    ...(probeRun?.notes ?? []),
  ];
  return html`<h3>Probe${probeRun && ` (${probeRun.mode} mode)`}</h3>${trialTable(server)}${matrices}
${notes.length > 0 && html`<ul class="aside">${notes.map((note) => html`<li>${note}</li>`)}</ul>`}`;
}

function reviewOf({ review }: ServerReport): Content {
  if (!review) return undefined;
  const { model, score, reasoning, tokens, caution, discarded, endpoint } = review;
  return html`<div class="review"><h3>${badge('model', "model's opinion")} ${named(model)} gives it ${score === null ? 'no score' : `${score} of 10`}</h3>
${caution && html`<p class="gap"><b>Caution:</b> ${caution}</p>`}
${reasoning && html`<p class="written">${revealed(reasoning)}</p>`}
<p class="aside">A language model wrote this from text that the server controls. It cannot remove or lower a rule's finding. ${tokens.input} tokens in, ${tokens.output} out${endpoint && html`, at ${named(endpoint)}`}.${discarded ? ` Left out for quoting text that the server does not list: ${plural(discarded, 'finding')}.` : ''}</p></div>`;
}

export function serverSection(server: ServerReport, anchor: string): Html {
  const { name, source, transport, client, location, disabled, protocolVersion, score, findings } = server;
  const facts = [
    server.subject === 'skill' && 'skill',
    server.confinement?.by === 'bubblewrap' && 'sandboxed',
    transport,
    client,
    describeLocation(location),
    disabled && 'disabled',
    protocolVersion,
    ...listedBy(server),
  ];
  const counts = findings.length > 0 ? ` In all: ${describeCounts(findings)}.` : '';
  return html`<section id="${anchor}">
<header class="server ${toneOf(server)}"><p class="score">${score === null ? '–' : score.toFixed(1)}</p><div>
<h2>${named(name)}</h2><p class="place">${named(source)}</p>
<p class="aside">${facts.filter(Boolean).join('  ·  ')}</p><p>${scoreReason(server)}${counts}</p></div></header>
${gapsOfServer(server).map(({ state, problem }) => html`<p class="gap written"><b>${state}:</b> ${revealed(problem)}</p>`)}
${deedTable(server)}${probeOf(server)}${findingsOf(findings, server)}${reviewOf(server)}
</section>\n`;
}
