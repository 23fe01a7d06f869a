import type { ProbeResult } from '../../model/probe.js';
import type { Place } from '../listing.js';
import type { Hit, Rule, RuleInfo } from '../rule.js';

/** A case that reached its canary. `missing` and `fix` are absent where a wider fault explains it. */
export interface Proof {
  rule: string;
  case: string;
  blind?: boolean | undefined;
  effect?: ProbeResult['proof'];
  input?: string | undefined;
  missing?: string;
  fix?: string | undefined;
}

export interface ProbedParameter {
  at?: Place;
  /** Into the arguments. */
  pointer: string;
  proofs: Proof[];
}

export type ProbeRule = Rule<ProbedParameter>;

const joined = (texts: (string | undefined)[]): string => [...new Set(texts)].filter(Boolean).join('; ');

/** One finding for a parameter. Its evidence holds no port or token, so that its fingerprint lasts from run to run. */
export function provenRule(
  info: Omit<RuleInfo, 'kind' | 'examples'>,
  examples: ProbeRule['examples'],
  judge: (proofs: Proof[], missing: string, fix: string) => Pick<Hit, 'severity' | 'message' | 'fix'>,
): ProbeRule {
  function* check({ at, pointer, proofs: all }: ProbedParameter): Iterable<Hit> {
    const proofs = all.filter(({ rule }) => rule === info.id);
    if (proofs.length === 0) return;
    const evidence = `${pointer} reached: ${proofs.map((proof) => proof.case).join(', ')}`;
    const fix = joined(proofs.map((proof) => proof.fix)).replace(/^./, (first) => first.toUpperCase());
    yield { at, evidence, ...judge(proofs, joined(proofs.map(({ missing }) => missing)), fix) };
  }
  return { ...info, kind: 'weakness', examples, check };
}

export function examplesOf(severity: Hit['severity'], pointer: string, proof: Proof): ProbeRule['examples'] {
  return { flags: [[severity, '', { pointer, proofs: [proof] }]], passes: [{ pointer, proofs: [] }] };
}

/** Ends a message with the value that worked. */
export const given = (proof: Proof | undefined): string =>
  proof?.input === undefined ? '' : `, given ${JSON.stringify(proof.input)}`;
