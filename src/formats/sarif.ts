import { createHash } from 'node:crypto';
import { existsSync } from 'node:fs';
import path from 'node:path';
import { groupBy } from '../base/group.js';
import { stringifyJson } from '../base/json.js';
import { clip, reveal } from '../base/reveal.js';
import { VERSION } from '../base/version.js';
import type { Finding, Location, Report, ServerReport } from '../model/report.js';
import type { Severity } from '../model/severity.js';
import { hasGaps } from '../model/summary.js';
import { allRules } from '../rules/index.js';
import { describeDiff, gapsOf, noticesOf, type Placed, placedFindings, placeOf, worstFirst } from './outline.js';

const SCHEMA = 'https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json';

/** GitHub refuses a whole file that has more. */
const MOST_RESULTS = 25_000;
const MOST_TAGS = 10;
const LONGEST_QUOTE = 600;

/** GitHub's bands: over 9 is critical, from 7 high, from 4 medium and from 0.1 low. */
const RATINGS: Record<Severity, { level: string; securitySeverity: string }> = {
  critical: { level: 'error', securitySeverity: '9.5' },
  high: { level: 'error', securitySeverity: '8.0' },
  medium: { level: 'warning', securitySeverity: '5.5' },
  low: { level: 'note', securitySeverity: '2.0' },
  info: { level: 'note', securitySeverity: '0.0' },
};

interface PhysicalLocation {
  artifactLocation: { uri: string; uriBaseId?: string };
  region: { startLine: number };
}

/** In a SARIF message, square brackets make a link and braces a placeholder. */
function message(text: string): { text: string } {
  const escaped = reveal(text).replace(/[\\[\]]/g, '\\$&');
  return { text: escaped.replace(/[{}]/g, '$&$&') };
}

function toUri(segments: string[]): string {
  return segments.map((segment) => encodeURIComponent(segment.replace(/\p{Cs}/gu, '\ufffd'))).join('/');
}

/** Relative to the current folder, which in CI is the repository, or else to the root of the disk. */
function artifactOf(file: string): PhysicalLocation['artifactLocation'] {
  const relative = path.relative('.', file);
  const segments = relative.split(path.sep);
  if (segments[0] !== '..' && !path.isAbsolute(relative)) return { uri: toUri(segments) || '.' };
  return { uri: toUri(path.resolve(file).split(path.sep).filter(Boolean)), uriBaseId: 'DISK' };
}

/** GitHub refuses a result that has no file, so a live server gets a path made of its name. */
function physicalLocationOf(given: Location | undefined, server: ServerReport | undefined): PhysicalLocation {
  const location = given ?? server?.location ?? (server?.transport === 'file' && { file: server.source, line: 1 });
  const name = clip(server?.name ?? '', 100).replace(/[^\p{L}\p{N}_-]+/gu, '-');
  const artifactLocation = location ? artifactOf(location.file) : { uri: toUri(['mcp-servers', name || 'setup']) };
  return { artifactLocation, region: { startLine: location ? location.line : 1 } };
}

/** `worst` rates the rule, because GitHub takes the security severity from the rule and not from the result. */
function describeRule(worst: Finding): object {
  const rule = allRules.find(({ id }) => id === worst.rule);
  const { title = worst.rule, why = title, fix = worst.fix, kind = worst.kind, owasp = worst.owasp } = rule ?? {};
  const { level, securitySeverity } = RATINGS[worst.severity];
  return {
    id: worst.rule,
    name: worst.rule.replace(/(?:^|-)(\w)/g, (_, first: string) => first.toUpperCase()),
    shortDescription: message(title),
    fullDescription: message(why),
    help: message(`${why} Fix: ${fix}`),
    defaultConfiguration: { level },
    properties: {
      tags: [...new Set(['security', kind, ...owasp])].slice(0, MOST_TAGS),
      'security-severity': securitySeverity,
    },
  };
}

function tell({ finding, server }: Placed): string {
  const { evidence, decoded, diff, origin, fix } = finding;
  const place = [server?.name, placeOf(finding)].filter(Boolean).join(' › ');
  const quote = (label: string, text: string | undefined): string =>
    text ? ` ${label}: "${clip(text, LONGEST_QUOTE)}".` : '';
  const changes = diff && describeDiff(diff.filter(({ change }) => change !== 'same'));
  return [
    `${origin === 'llm' ? "A language model's opinion: " : ''}${place && `${place}: `}${finding.message}.`,
    quote('Evidence', evidence),
    quote('Decoded', decoded),
    quote('Changed', changes),
    ` Fix: ${fix}`,
  ].join('');
}

function describeResult(placed: Placed, ruleIndex: number, byName: Map<string, ServerReport[]>): object {
  const { finding } = placed;
  const { rule, severity, kind, origin, owasp, pointer, fingerprint, waived } = finding;
  const server = placed.server ?? byName.get(finding.related?.[0]?.server ?? '')?.[0];
  const physicalLocation = physicalLocationOf(finding.location, server);
  const { uri, uriBaseId } = physicalLocation.artifactLocation;
  const isInRepository = !uriBaseId && existsSync(decodeURIComponent(uri));
  const ownHash = createHash('sha256').update(`${fingerprint} ${uri}`).digest('hex').slice(0, 16);
  const fullyQualifiedName = reveal(clip(`${placed.server?.name ?? 'setup'}${pointer}`, LONGEST_QUOTE));
  return {
    ruleId: rule,
    ruleIndex,
    level: RATINGS[severity].level,
    message: message(tell(placed)),
    locations: [{ physicalLocation, logicalLocations: [{ fullyQualifiedName }] }],
    partialFingerprints: {
      // The only key that GitHub reads. Its upload hashes the line itself where it finds the file, and warns of any other value.
      ...(!isInRepository && { primaryLocationLineHash: `${ownHash}:1` }),
      'atalaya/v1': fingerprint,
    },
    ...(waived && { suppressions: [{ kind: 'external', status: 'accepted', justification: reveal(waived.reason) }] }),
    properties: { severity, kind, origin, owasp, 'security-severity': RATINGS[severity].securitySeverity },
  };
}

function notificationsOf(report: Report, cut: number): object[] {
  const warnings = [
    ...noticesOf(report),
    ...(cut > 0 ? [`The ${cut} least severe findings are left out, because GitHub accepts ${MOST_RESULTS}.`] : []),
  ];
  return [
    ...gapsOf(report).map(({ subject, state, problem, isOnRequest, location, server }) => ({
      level: isOnRequest ? 'note' : 'error',
      message: message(`${subject} (${state}): ${problem}`),
      locations: [{ physicalLocation: physicalLocationOf(location, server) }],
    })),
    ...warnings.map((text) => ({ level: 'warning', message: message(text) })),
  ];
}

/** SARIF 2.1.0, within what GitHub code scanning accepts. */
export function renderSarif(report: Report): string {
  const all = placedFindings(report).sort(worstFirst);
  const kept = all.slice(0, MOST_RESULTS);
  const byRule = groupBy(kept, ({ finding }) => finding.rule);
  const ruleIds = [...byRule.keys()];
  const servers = groupBy(report.servers, ({ name }) => name);
  const run = {
    tool: {
      driver: {
        name: 'Atalaya',
        semanticVersion: VERSION,
        rules: [...byRule.values()].map(([worst]) => describeRule(worst.finding)),
      },
    },
    originalUriBaseIds: { DISK: { uri: 'file:///' } },
    invocations: [
      {
        ...(report.applied && { properties: { applied: report.applied } }),
        executionSuccessful: !hasGaps(report),
        toolExecutionNotifications: notificationsOf(report, all.length - kept.length),
      },
    ],
    results: kept.map((placed) => describeResult(placed, ruleIds.indexOf(placed.finding.rule), servers)),
  };
  return stringifyJson({ $schema: SCHEMA, version: '2.1.0', runs: [run] });
}
