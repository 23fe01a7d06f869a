import { textAt } from '../../base/pointer.js';
import { identityOf, pinnable } from '../../model/canonical.js';
import type { ProbeResult } from '../../model/probe.js';
import type { Finding, Report, ServerReport } from '../../model/report.js';
import { configGroup } from '../../rules/config/index.js';
import { connectionGroup } from '../../rules/connection/index.js';
import { catalogChanged } from '../../rules/pins/catalog-changed.js';
import { pinGroup } from '../../rules/pins/index.js';
import { runRules } from '../../rules/run.js';
import type { ComparedFinding, ServerComparison, TextChange } from '../protocol.js';
import { keyOf, sourceKeyOf } from './server-key.js';
import { detailOf } from './summarise.js';

/** Pairs things by each key in turn, so that a looser key only gets what a stricter one left over. */
function pairUp<T>(before: T[], after: T[], keys: ((thing: T) => string)[]): { earlierOf: Map<T, T>; gone: T[] } {
  const earlierOf = new Map<T, T>();
  const unpaired = new Set(before);
  for (const key of keys) {
    const waiting = new Map<string, T[]>();
    for (const thing of [...unpaired].reverse()) {
      if (!waiting.get(key(thing))?.push(thing)) waiting.set(key(thing), [thing]);
    }
    for (const thing of after) {
      const earlier = earlierOf.has(thing) ? undefined : waiting.get(key(thing))?.pop();
      if (earlier === undefined) continue;
      earlierOf.set(thing, earlier);
      unpaired.delete(earlier);
    }
  }
  return { earlierOf, gone: [...unpaired] };
}

const FINDING_KEYS = [
  ({ fingerprint, severity }: Finding): string => `${fingerprint} ${severity}`,
  // A fingerprint covers the whole field, but rewording the text around an attack does not fix it.
  ({ rule, severity, path, pointer, evidence }: Finding): string =>
    JSON.stringify([rule, severity, path ?? pointer, pointer ? '' : evidence]),
];

interface Side {
  report: Report;
  /** Absent when that report lacks the server. */
  server?: ServerReport;
}

function compareFindings(
  before: { findings: Finding[]; catalog?: unknown } | undefined,
  after: typeof before,
  wasLookedFor: Record<'before' | 'after', (finding: Finding) => boolean>,
): Pick<ServerComparison, 'added' | 'fixed' | 'unchecked' | 'firstChecked' | 'unchanged'> {
  const { earlierOf, gone } = pairUp(before?.findings ?? [], after?.findings ?? [], FINDING_KEYS);
  const come = after?.findings.filter((finding) => !earlierOf.has(finding)) ?? [];
  const some = (side: typeof before, findings: Finding[], test: (finding: Finding) => boolean): ComparedFinding[] =>
    findings.filter(test).map((finding) => ({ finding, text: textAt(side?.catalog, finding) }));
  return {
    added: some(after, come, wasLookedFor.before),
    firstChecked: some(after, come, (finding) => !wasLookedFor.before(finding)),
    fixed: some(before, gone, wasLookedFor.after),
    unchecked: some(before, gone, (finding) => !wasLookedFor.after(finding)),
    unchanged: earlierOf.size,
  };
}

const isIn = ({ rules }: { rules: { id: string }[] }, { rule }: Finding): boolean =>
  rules.some(({ id }) => id === rule);

/** Whether each case that proved the finding was also tested on the other side. */
function wasProbed({ path }: Finding, own: ServerReport, other: ServerReport): boolean {
  const caseOf = (result: ProbeResult): string => JSON.stringify([result.tool, result.parameter, result.case]);
  const tested = new Set(other.probes.filter(({ verdict }) => verdict === 'held' || verdict === 'reached').map(caseOf));
  const reached = own.probes.filter(({ verdict }) => verdict === 'reached');
  const ofTool = reached.filter(({ tool }) => path?.includes(tool));
  return tested.size > 0 && (ofTool.length > 0 ? ofTool : reached).every((result) => tested.has(caseOf(result)));
}

/** Whether the `other` audit would have had a finding of `own`, had it been true then. */
function wasLookedFor(finding: Finding, own: Side, other: Side): boolean {
  const [mine, theirs] = [own.server, other.server];
  if (!mine || !theirs) return false;
  if (finding.origin === 'probe') return wasProbed(finding, mine, theirs);
  if (isIn(configGroup, finding)) return theirs.client !== undefined;
  if (theirs.status !== 'audited') return false;
  if (finding.origin === 'llm') return theirs.review?.status === 'complete';
  // Only an audit records capabilities: a probe alone runs no other rule.
  if (theirs.probeRun && !theirs.capabilities) return !mine.capabilities;
  if (isIn(pinGroup, finding)) return Boolean(other.report.applied?.lock ?? other.report.applied?.userPins);
  if (isIn(connectionGroup, finding)) return theirs.transport !== 'file';
  // Proof replaces or lowers a capability finding.
  return finding.kind !== 'capability' || Boolean(mine.probeRun) === Boolean(theirs.probeRun);
}

function textChanges(before: ServerReport, after: ServerReport): TextChange[] {
  const pins = [{ catalog: pinnable(before.catalog) }];
  const { findings } = runRules([catalogChanged], { server: after, pins, isEnforced: false }, after);
  return findings
    .map(({ path = [], message, diff = [] }) => ({ path, what: message.replace(/ since .* was pinned$/, ''), diff }))
    .filter(({ what }) => before.status === 'audited' || !/was added|is new/.test(what));
}

function compareServer(earlier: Side, later: Side): ServerComparison {
  const [before, after] = [earlier.server, later.server];
  const bothRead = before && after && before.score !== null && after.score !== null;
  const isNewEntry = !before && hasRead(earlier.report, after?.location?.file);
  return {
    name: (after ?? before)?.name,
    detail: detailOf((after ?? before) as ServerReport),
    before: before?.score,
    after: after?.score,
    ...compareFindings(before, after, {
      before: (finding) => (isNewEntry && finding.origin === 'rule') || wasLookedFor(finding, later, earlier),
      after: (finding) => wasLookedFor(finding, earlier, later),
    }),
    changes: bothRead ? textChanges(before, after) : [],
  };
}

function hasRead({ files = [] }: Report, file: string | undefined): boolean {
  return files.some(({ path, status }) => path === file && status === 'read');
}

const withoutVersions = (text: string): string => text.replace(/[-_@=: ]*v?\d+(?:\.\d+)*|@latest/g, '');

/** Such as notes-1.0.json and notes-1.1.json, or before.json and after.json with a tool in common. */
function areVersions(one: ServerReport, other: ServerReport): boolean {
  if (withoutVersions(one.source) === withoutVersions(other.source) && one.source !== other.source) return true;
  const [tools = [], others] = [one, other].map(({ catalog }) => [catalog.tools ?? []].flat().map(identityOf));
  const known = new Set(others);
  return [one, other].some(({ transport }) => transport === 'file') && tools.some((name) => known.has(name));
}

export function compareReports(before: Report, after: Report): ServerComparison[] {
  const [[first, ...moreBefore], [second, ...moreAfter]] = [before.servers, after.servers];
  const areSingle = first && second && moreBefore.length + moreAfter.length === 0 && areVersions(first, second);
  const lackIds = [...before.servers, ...after.servers].some(({ id }) => !id);
  const { earlierOf, gone } = pairUp(before.servers, after.servers, [
    (server) => `${keyOf(server)} ${server.id}`,
    keyOf,
    (server) => (server.client ? JSON.stringify([server.name, server.client]) : (server.id ?? keyOf(server))),
    (server) => (areSingle ? '' : lackIds ? sourceKeyOf(server) : keyOf(server)),
  ]);
  const servers = [
    ...after.servers.map((server) =>
      compareServer({ report: before, server: earlierOf.get(server) }, { report: after, server }),
    ),
    ...gone.map((server) => compareServer({ report: before, server }, { report: after })),
  ];
  if (before.findings.length + after.findings.length === 0) return servers;
  // A finding across servers needs them all read; one about a file needs only that file.
  const lookedIn =
    (report: Report) =>
    (finding: Finding): boolean =>
      hasRead(report, finding.location?.file) &&
      (!finding.related || report.servers.every(({ status, disabled }) => status === 'audited' || disabled));
  const setup = compareFindings(before, after, { before: lookedIn(before), after: lookedIn(after) });
  return [{ ...setup, changes: [] }, ...servers];
}
