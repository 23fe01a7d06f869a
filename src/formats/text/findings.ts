import { groupBy } from '../../base/group.js';
import { clip, reveal } from '../../base/reveal.js';
import type { Finding, ServerReport } from '../../model/report.js';
import { describeLocation, placeOf } from '../outline.js';
import { diffLines, excerptLines } from './excerpt.js';
import { paint, type Style, wrap } from './style.js';

type Source = (Pick<ServerReport, 'catalog' | 'review'> & { name?: string }) | undefined;

const PLACES_SHOWN = 12;
const LONGEST_DECODED = 600;

function heading({ severity, rule }: Finding, rest: string, { colors }: Style): string {
  return `${paint(severity, severity, colors)}  ${colors.bold(reveal(rule))}  ${rest}`.trimEnd();
}

function note(text: string, style: Style): string[] {
  return wrap('  = ', reveal(text), style.width);
}

/** A fix is spelt out the first time. After that the finding points back to it. */
function fixNote({ fix, rule, path }: Finding, { fixesShown }: Style): string {
  const earlier = fixesShown?.get(fix);
  if (earlier) return `fix: as for ${earlier} above`;
  fixesShown?.set(fix, path?.[0] ? `${rule} in ${clip(path[0], 60)}` : rule);
  return `fix: ${fix}`;
}

type Some = [Finding, ...Finding[]];

/** Findings on the same words, which are shown once. */
function block(findings: Some, server: Source, style: Style): string[] {
  const [first] = findings;
  const { location, diff } = first;
  const place = [reveal(placeOf(first)), location && style.colors.dim(reveal(describeLocation(location)))];
  const notes = findings.flatMap(({ decoded, message, owasp, origin, fingerprint }) => {
    const comment = server?.review?.comments.find((one) => one.fingerprint === fingerprint)?.comment;
    return [
      ...(decoded ? [`decoded: ${clip(decoded, LONGEST_DECODED)}`] : []),
      `${origin === 'llm' ? 'the reviewing model says: ' : ''}${message} (${owasp.join(', ')})`,
      ...(comment ? [`the reviewing model adds: ${comment}`] : []),
    ];
  });
  const fixes = [...groupBy(findings, ({ fix }) => fix).values()].map(([finding]) => fixNote(finding, style));
  const fingerprints = findings.map(
    ({ rule, fingerprint }) => `fingerprint: ${fingerprint}${findings.length > 1 ? ` (${rule})` : ''}`,
  );
  return [
    ...findings.map((finding) => heading(finding, place.filter(Boolean).join('  '), style)),
    ...(diff ? diffLines(diff, style) : excerptLines(first, server?.catalog, style)),
    ...[...new Set([...notes, ...fixes])].flatMap((text) => note(text, style)),
    ...fingerprints.flatMap((text) => note(text, style)).map(style.colors.dim),
    '',
  ];
}

/** Capabilities that share a rule, a severity and a fix, as one block with a line for each different message. */
function group(findings: Some, server: Source, style: Style): string[] {
  const [first] = findings;
  const places = groupBy(findings, ({ message }) => message);
  const lines = [...places].slice(0, PLACES_SHOWN).flatMap(([message, all]) => {
    const more = all.length > PLACES_SHOWN ? ` and ${all.length - PLACES_SHOWN} more` : '';
    const named = reveal(all.slice(0, PLACES_SHOWN).map(placeOf).join(', '));
    return wrap('  · ', `${named}${more}${named && ': '}${reveal(message)}`, style.width);
  });
  const waivers =
    findings.length > 2 && server?.name !== undefined
      ? [
          `to waive them all: "rule": "${first.rule}", "server": ${JSON.stringify(server.name)} (--format json has each fingerprint)`,
        ]
      : findings.map((one) => `fingerprint: ${one.fingerprint}${findings.length > 1 ? ` (${placeOf(one)})` : ''}`);
  const left = [...places.values()].slice(PLACES_SHOWN).flat().length;
  return [
    heading(first, style.colors.dim(`capability (${first.owasp.join(', ')})`), style),
    ...lines,
    ...(left > 0 ? [`  · and ${left} more: --format json has them all`] : []),
    ...note(fixNote(first, style), style),
    ...waivers.flatMap((text) => note(text, style)).map(style.colors.dim),
    '',
  ];
}

function gather(findings: Finding[], keyOf: (finding: Finding) => unknown[]): Some[] {
  return [...groupBy(findings, (finding) => JSON.stringify(keyOf(finding))).values()];
}

/** The findings are in the order of importance, and so are their blocks. */
export function findingLines(findings: Finding[], server: Source, style: Style): string[] {
  const isGrouped = ({ kind, origin, pointer }: Finding): boolean =>
    kind === 'capability' && origin === 'rule' && pointer !== '';
  const blocks = gather(
    findings.filter((finding) => !isGrouped(finding)),
    ({ pointer, inKey, span, fingerprint }) => (span ? [pointer, inKey, span] : [fingerprint]),
  );
  const groups = gather(findings.filter(isGrouped), ({ severity, rule, fix }) => [severity, rule, fix]);
  return [
    ...blocks.flatMap((some) => block(some, server, style)),
    ...groups.flatMap((some) => group(some, server, style)),
  ];
}
