import { isObject } from '../base/object.js';
import { fromPointer, valueAt } from '../base/pointer.js';
import type { ProbeResult } from '../model/probe.js';
import { type Item, type Place, placeBelow } from '../rules/listing.js';
import { PROOF_RULES } from '../rules/probe/index.js';
import type { Proof } from '../rules/probe/proof.js';
import type { Outcome, Subject } from '../rules/rule.js';
import { runRules } from '../rules/run.js';
import type { Parameter } from './arguments/parameters.js';
import { casesFor } from './classes.js';

/** The parameter's own schema, or the nearest place above it when a reference or a choice is in the way. */
function placeOf(tool: Item, pointer: string): Place {
  let place = placeBelow(tool, 'inputSchema');
  let schema = tool.value.inputSchema;
  for (const segment of fromPointer(pointer)) {
    const steps: [string, ...string[]] = isObject(schema) && 'items' in schema ? ['items'] : ['properties', segment];
    schema = valueAt(schema, steps);
    if (schema === undefined) break;
    place = placeBelow(place, ...steps);
  }
  return place;
}

export function judgeParameter(tool: Item, parameter: Parameter, results: ProbeResult[], subject: Subject): Outcome {
  const reached = new Map(
    results.filter(({ verdict }) => verdict === 'reached').map((result) => [result.case, result]),
  );
  const proofs = casesFor(parameter).flatMap(({ id, proves }): Proof[] => {
    if (!proves || !reached.has(id)) return [];
    const { rule, missing, fix, unless } = proves;
    const proof = { rule, case: id, blind: reached.get(id)?.blind };
    if (unless?.every((wider) => reached.has(wider))) return [proof];
    return [{ ...proof, fix, missing: typeof missing === 'string' ? missing : missing([...reached.keys()]) }];
  });
  const { pointer } = parameter;
  return runRules(PROOF_RULES, { at: placeOf(tool, pointer), pointer, proofs }, subject);
}
