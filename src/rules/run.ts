import { messageOf } from '../base/errors.js';
import type { Finding } from '../model/report.js';
import { byImportance } from '../model/severity.js';
import { createFinding } from './finding.js';
import type { Outcome, Rule, Subject } from './rule.js';

/** Each finding spells out every key above it, so long keys with many hits below them would make a report quadratic. */
const MOST_PLACE_CHARACTERS = 8_000_000;

export interface OutcomeByServer extends Outcome {
  /** One list for each server, in their order. `findings` holds the rest. */
  byServer: Finding[][];
}

/** Runs rules over an input that holds several servers. A hit with no subject of its own is about the whole. */
export function runRulesAcross<Input>(
  rules: readonly Rule<Input, unknown>[],
  input: Input,
  whole: Subject,
  servers: readonly Subject[],
): OutcomeByServer {
  const byServer = new Map(servers.map((server): [Subject, Finding[]] => [server, []]));
  const findings: Finding[] = [];
  const problems: string[] = [];
  const repeats = new Map<Subject, Map<string, number>>();
  let placeCharacters = 0;
  for (const rule of rules) {
    try {
      for (const hit of rule.check(input)) {
        const subject = hit.subject ?? whole;
        const finding = createFinding(rule, hit, subject);
        placeCharacters += finding.pointer.length + String(finding.path).length;
        if (placeCharacters > MOST_PLACE_CHARACTERS) throw new Error('the places of the findings take more than 8 MB');
        // Two secrets in a file can mask alike, and a waiver for one must not cover the other.
        if ('keys' in hit) {
          const counts = repeats.get(subject) ?? new Map<string, number>();
          const count = (counts.get(finding.fingerprint) ?? 0) + 1;
          repeats.set(subject, counts.set(finding.fingerprint, count));
          const numbered = { ...hit, keys: [...hit.keys, String(count)] };
          if (count > 1) finding.fingerprint = createFinding(rule, numbered, subject).fingerprint;
        }
        (byServer.get(subject) ?? findings).push(finding);
      }
    } catch (error) {
      problems.push(`the rule ${rule.id} could not finish: ${messageOf(error)}`);
    }
  }
  const sorted = (list: Finding[]): Finding[] => list.sort(byImportance);
  return { findings: sorted(findings), byServer: [...byServer.values()].map(sorted), problems };
}

export function runRules<Input>(rules: readonly Rule<Input, unknown>[], input: Input, subject: Subject): Outcome {
  const { findings, problems } = runRulesAcross(rules, input, subject, []);
  return { findings, problems };
}
