import { PROOF_RULES } from '../rules/probe/index.js';
import type { Proof } from '../rules/probe/proof.js';
import type { Outcome, Subject } from '../rules/rule.js';
import { runRules } from '../rules/run.js';
import { locate } from './arguments/entries.js';
import { casesFor } from './classes.js';
import type { Judged } from './trials.js';

export function findingsOf({ trial: { entry, parameter }, results }: Judged, subject: Subject): Outcome {
  const reached = new Map(
    results.filter(({ verdict }) => verdict === 'reached').map((result) => [result.case, result]),
  );
  const proofs = casesFor(parameter).flatMap(({ id, proves }): Proof[] => {
    if (!proves || !reached.has(id)) return [];
    const { rule, missing, fix, unless } = proves;
    const { blind, input, proof: effect } = reached.get(id) ?? {};
    const proof = { rule, case: id, blind, input, effect };
    if (unless?.every((wider) => reached.has(wider))) return [proof];
    return [{ ...proof, fix, missing: typeof missing === 'string' ? missing : missing([...reached.keys()]) }];
  });
  const { pointer } = parameter;
  return runRules(PROOF_RULES, { at: locate(entry, pointer).place, pointer, proofs }, subject);
}
