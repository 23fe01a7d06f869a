import { hash } from 'node:crypto';
import { type Segment, toPointer, valueAt } from '../base/pointer.js';
import { clip } from '../base/reveal.js';
import { type Catalog, LISTS, nameOf } from '../model/catalog.js';
import type { Finding } from '../model/report.js';
import { createMask, maskJson } from '../secrets/mask.js';
import { segmentsOf } from './listing.js';
import type { Hit, RuleInfo, Subject } from './rule.js';

const LONGEST_EVIDENCE = 2_000;
const LONGEST_NAME = 200;
/** A longer path loses its middle. The pointer and the fingerprint keep all of it. */
const MOST_STEPS = 13;
/** Starts the place of a hit in a file. It is part of fingerprints that users have stored in waivers. */
const IN_FILE = 'config';

/** The segments with the entry's position replaced by its name, so that reordering a list changes nothing. */
function byNames(segments: Segment[], catalog: Catalog | undefined): string[] {
  const [list, index] = segments;
  const named = segments.map((segment) => String(segment));
  if (LISTS.some((name) => name === list) && typeof index === 'number') {
    named[1] = nameOf(valueAt(catalog, segments.slice(0, 2)), index);
  }
  return named;
}

/** Leaves out the steps that every tool has: `get_forecast › city › description`. */
function forPeople(names: string[]): string[] {
  const path: string[] = [];
  for (let step = names[0] === 'tools' && names.length > 1 ? 1 : 0; step < names.length; step++) {
    const isBetween = step > 1 && step + 1 < names.length;
    if (isBetween && step === 2 && names[step] === 'inputSchema') continue;
    // What follows `properties` is a parameter's name, even when that is `properties` too.
    if (isBetween && names[step] === 'properties') step++;
    path.push(clip(names[step] ?? '', LONGEST_NAME));
  }
  return path.length > MOST_STEPS ? [...path.slice(0, 4), '…', ...path.slice(5 - MOST_STEPS)] : path;
}

export function createFinding(rule: RuleInfo, hit: Hit, subject: Subject): Finding {
  const mask = subject.mask ?? createMask();
  const field = 'field' in hit ? hit.field : undefined;
  const segments = 'keys' in hit ? [IN_FILE, ...hit.keys] : segmentsOf('field' in hit ? hit.field : hit.at);
  const names = byNames(segments, subject.catalog).map((name) => mask(name));
  const whole = 'field' in hit ? mask(hit.field.text, hit.field.holder) : mask(hit.evidence);
  const span: Finding['span'] = 'field' in hit ? (hit.span ?? [0, whole.length]) : undefined;
  const identity = JSON.stringify([rule.id, subject.name, names, whole]);
  return {
    rule: rule.id,
    kind: hit.kind ?? rule.kind,
    severity: hit.severity,
    pointer: 'keys' in hit ? '' : toPointer(segments.map((segment) => mask(String(segment)))),
    path: forPeople(names).slice('keys' in hit ? 1 : 0),
    ...(field?.isKey && { inKey: true }),
    ...(hit.location && { location: hit.location }),
    evidence: clip(span ? whole.slice(...span) : whole, LONGEST_EVIDENCE),
    ...(span && { span }),
    ...(hit.decoded !== undefined && { decoded: clip(mask(hit.decoded), LONGEST_EVIDENCE) }),
    ...(hit.diff && { diff: hit.diff }),
    ...(hit.related && { related: maskJson(hit.related, mask) as Finding['related'] }),
    ...(hit.provable && { provable: hit.provable }),
    origin: subject.origin ?? 'rule',
    message: clip(mask(hit.message), LONGEST_EVIDENCE),
    fix: mask(hit.fix ?? rule.fix),
    owasp: rule.owasp,
    fingerprint: hash('sha256', identity).slice(0, 32),
  };
}
