import { isObject } from '../base/object.js';
import { type Finding, findingSchema } from '../model/report.js';
import { allRules } from '../rules/index.js';
import { createMask, maskJson } from '../secrets/mask.js';

const KNOWN_MEMBERS = findingSchema.strip();

/** A report holds no config, lock, neighbour or secret to judge again. All else is in its catalog. */
function cannotBeFoundAgain({ pointer, diff, related, evidence }: Finding): boolean {
  return pointer === '' || diff !== undefined || related !== undefined || evidence.includes('***');
}

/**
 * The rule findings of an earlier report that judging its catalogs would lose, which must not pass for a fix. The file
 * may be hostile, so its waivers are dropped and the advice is our own. `isWhole` is false when others were left out.
 */
export function keptFindings(earlier: unknown): { findings: Finding[]; isWhole: boolean } {
  const all: unknown[] = Array.isArray(earlier) ? earlier : [];
  const known = all.flatMap((written): Finding[] => {
    const rule = isObject(written) && written.origin === 'rule' && allRules.find(({ id }) => id === written.rule);
    const { data } = KNOWN_MEMBERS.safeParse(written);
    if (!rule || !data) return [];
    const { waived, ...finding } = data;
    return [{ ...finding, fix: rule.fix, owasp: rule.owasp }];
  });
  const mask = createMask();
  const findings = known
    .filter(cannotBeFoundAgain)
    .map((finding) => ({ ...(maskJson(finding, mask) as Finding), fingerprint: finding.fingerprint }));
  return { findings, isWhole: known.length === all.length };
}
