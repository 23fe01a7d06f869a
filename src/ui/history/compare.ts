import { textAt } from '../../base/pointer.js';
import { pinnable } from '../../model/canonical.js';
import type { Finding, Report, ServerReport } from '../../model/report.js';
import { createFinding } from '../../rules/finding.js';
import { catalogChanged, changesSince } from '../../rules/pins/catalog-changed.js';
import type { ComparedFinding, ServerComparison, TextChange } from '../protocol.js';

/** Pairs things by each key in turn, so that a looser key only gets what a stricter one left over. */
function pairUp<T>(before: T[], after: T[], keys: ((thing: T) => string)[]): { earlierOf: Map<T, T>; gone: T[] } {
  const earlierOf = new Map<T, T>();
  const unpaired = new Set(before);
  for (const keyOf of keys) {
    const waiting = new Map<string, T[]>();
    for (const thing of [...unpaired].reverse()) {
      if (!waiting.get(keyOf(thing))?.push(thing)) waiting.set(keyOf(thing), [thing]);
    }
    for (const thing of after) {
      const earlier = earlierOf.has(thing) ? undefined : waiting.get(keyOf(thing))?.pop();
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

type Side = { findings: Finding[]; catalog?: unknown } | undefined;
type FindingChanges = Pick<ServerComparison, 'added' | 'fixed' | 'unchecked' | 'unchanged'>;

function compareFindings(before: Side, after: Side, wasChecked: (finding: Finding) => boolean): FindingChanges {
  const { earlierOf, gone } = pairUp(before?.findings ?? [], after?.findings ?? [], FINDING_KEYS);
  const withText = (side: Side, findings: Finding[]): ComparedFinding[] =>
    findings.map((finding) => ({ finding, text: textAt(side?.catalog, finding) }));
  return {
    added: withText(after, after?.findings.filter((finding) => !earlierOf.has(finding)) ?? []),
    fixed: withText(before, gone.filter(wasChecked)),
    unchecked: withText(
      before,
      gone.filter((finding) => !wasChecked(finding)),
    ),
    unchanged: earlierOf.size,
  };
}

/** Whether the later audit looked for a finding of this origin. */
function looksFor({ origin }: Finding, earlier: ServerReport | undefined, later: ServerReport | undefined): boolean {
  if (later?.status !== 'audited') return false;
  if (origin === 'llm') return later.review?.status === 'complete';
  if (origin === 'rule') return later.probeRun === undefined || earlier?.probeRun !== undefined;
  const keyOf = (result: ServerReport['probes'][number]): string =>
    JSON.stringify([result.tool, result.parameter, result.case]);
  const tested = new Set(later.probes.filter(({ verdict }) => verdict !== 'not-tested').map(keyOf));
  return tested.size > 0 && (earlier?.probes ?? []).every((one) => one.verdict !== 'reached' || tested.has(keyOf(one)));
}

function textChanges(before: ServerReport, after: ServerReport): TextChange[] {
  const hits = changesSince(pinnable(before.catalog), pinnable(after.catalog), after.status === 'audited');
  return [...hits].map((hit) => {
    const { path = [], message, diff = [] } = createFinding(catalogChanged, hit, after);
    return { path, what: message.replace(/ since (?:it|the server) was pinned$/, ''), diff };
  });
}

function compareServer(before: ServerReport | undefined, after: ServerReport | undefined): ServerComparison {
  const bothRead = before && after && before.score !== null && after.score !== null;
  return {
    name: (after ?? before)?.name,
    client: (after ?? before)?.client,
    before: before?.score,
    after: after?.score,
    ...compareFindings(before, after, (finding) => looksFor(finding, before, after)),
    changes: bothRead ? textChanges(before, after) : [],
  };
}

export function compareReports(before: Report, after: Report): ServerComparison[] {
  const areSingle = before.servers.length === 1 && after.servers.length === 1;
  const { earlierOf, gone } = pairUp(before.servers, after.servers, [
    ({ name, client, location }) => JSON.stringify([name, client, location?.file]),
    ({ name, client }) => JSON.stringify([name, client]),
    // Two audits of one server each are compared whatever they are called, such as notes-1.0 and notes-1.1.
    ({ name }) => (areSingle ? '' : name),
  ]);
  const servers = [
    ...after.servers.map((server) => compareServer(earlierOf.get(server), server)),
    ...gone.map((server) => compareServer(server, undefined)),
  ];
  if (before.findings.length + after.findings.length === 0) return servers;
  const wasSetupChecked = after.files !== undefined && after.servers.every(({ status }) => status === 'audited');
  return [{ ...compareFindings(before, after, () => wasSetupChecked), changes: [] }, ...servers];
}
