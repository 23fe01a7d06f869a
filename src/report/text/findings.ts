import { clip, reveal } from '../../text/reveal.js';
import type { Finding, ServerReport } from '../schema.js';
import { diffLines, excerptLines } from './excerpt.js';
import { paint, type Style, wrap } from './style.js';

const PLACES_SHOWN = 12;
const LONGEST_DECODED = 600;

function placeOf({ path, pointer }: Finding): string {
  return reveal(path?.join(' › ') ?? pointer);
}

function heading({ severity, rule }: Finding, rest: string, { colors }: Style): string {
  return `${paint(severity, severity, colors)}  ${colors.bold(reveal(rule))}  ${rest}`.trimEnd();
}

function note(text: string, style: Style): string[] {
  return wrap('  = ', reveal(text), style.width);
}

function block(finding: Finding, server: ServerReport | undefined, style: Style): string[] {
  const { location, diff, decoded, message, owasp, fix, origin, fingerprint } = finding;
  const place = [placeOf(finding), location && style.colors.dim(reveal(`${location.file}:${location.line}`))];
  const comment = server?.review?.comments.find((one) => one.fingerprint === fingerprint)?.comment;
  return [
    heading(finding, place.filter(Boolean).join('  '), style),
    ...(diff ? diffLines(diff, style) : excerptLines(finding, server?.catalog, style)),
    ...(decoded ? note(`decoded: ${clip(decoded, LONGEST_DECODED)}`, style) : []),
    ...note(`${origin === 'llm' ? 'the reviewing model says: ' : ''}${message} (${owasp.join(', ')})`, style),
    ...(comment ? note(`the reviewing model adds: ${comment}`, style) : []),
    ...note(`fix: ${fix}`, style),
    '',
  ];
}

/** Capabilities that share a rule, a severity and a fix, as one block with a line for each different message. */
function group(findings: [Finding, ...Finding[]], style: Style): string[] {
  const [first] = findings;
  const places = new Map<string, string[]>();
  for (const finding of findings) {
    if (!places.get(finding.message)?.push(placeOf(finding))) places.set(finding.message, [placeOf(finding)]);
  }
  const lines = [...places].slice(0, PLACES_SHOWN).flatMap(([message, all]) => {
    const more = all.length > PLACES_SHOWN ? ` and ${all.length - PLACES_SHOWN} more` : '';
    const named = all.slice(0, PLACES_SHOWN).join(', ');
    return wrap('  · ', `${named}${more}${named && ': '}${reveal(message)}`, style.width);
  });
  const left = [...places.values()].slice(PLACES_SHOWN).flat().length;
  return [
    heading(first, style.colors.dim(`capability (${first.owasp.join(', ')})`), style),
    ...lines,
    ...(left > 0 ? [`  · and ${left} more: --format json has them all`] : []),
    ...note(`fix: ${first.fix}`, style),
    '',
  ];
}

/** The findings are in the order of importance, and so are their blocks. */
export function findingLines(findings: Finding[], server: ServerReport | undefined, style: Style): string[] {
  const groups = new Map<string, [Finding, ...Finding[]]>();
  const blocks = findings.flatMap((finding) => {
    if (finding.kind !== 'capability' || finding.origin !== 'rule' || !server) return block(finding, server, style);
    const key = `${finding.severity} ${finding.rule} ${finding.fix}`;
    if (!groups.get(key)?.push(finding)) groups.set(key, [finding]);
    return [];
  });
  return [...blocks, ...[...groups.values()].flatMap((members) => group(members, style))];
}
