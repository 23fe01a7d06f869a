import { canonical } from '../../model/canonical.js';
import type { Catalog } from '../../model/catalog.js';
import { catalogOf, isList, type Part, valuesOf } from '../../model/held.js';
import { atLeast } from '../../model/severity.js';
import { judge } from '../../rules/judge-catalog.js';
import type { Settings } from '../settings.js';
import { digestOf } from '../store/folder.js';
import { type Entry, isPoisoned, nameIn, pinnedDigestOf } from './entries.js';

function judgeWithin(context: Catalog, part: Part, values: unknown[], settings: Settings): Entry[] {
  const others = isList(part) ? valuesOf(context, part) : [];
  const whole = { ...context, ...catalogOf(part, [...values, ...others]) };
  const { catalog, findings, problems } = judge(whole, settings.auditName, settings.secrets);
  if (problems.length > 0) throw new Error(problems.join('; '));
  const masked = valuesOf(catalog, part);
  const entries = values.map(
    (value, index): Entry => ({
      part,
      name: nameIn(part, value),
      value: masked[index],
      pinnedDigest: pinnedDigestOf(masked[index]),
      digest: digestOf([settings.name, part, canonical(value)]),
      attacks: [],
    }),
  );
  for (const finding of findings) {
    const [, member, index, ...rest] = finding.pointer.split('/');
    const isAttack = finding.kind === 'attack' && atLeast(finding.severity, 'medium');
    if (member !== part || !isAttack || settings.isWaived(finding)) continue;
    if (!isList(part)) entries[0]?.attacks.push(finding);
    else entries[Number(index)]?.attacks.push({ ...finding, pointer: ['', part, 0, ...rest].join('/') });
  }
  return entries;
}

/**
 * Runs the audit's rules on one page. Text may name the server's other tools, so a page that looks poisoned alone is
 * judged again beside those that are known. It throws when a rule could not finish.
 */
export function judgePage(part: Part, values: unknown[], knownTools: () => unknown[], settings: Settings): Entry[] {
  if (values.length === 0) return [];
  const entries = judgeWithin({}, part, values, settings);
  if (!entries.some(isPoisoned)) return entries;
  const names = new Set(part === 'tools' ? entries.map(({ name }) => name) : []);
  const tools = knownTools().filter((tool) => !names.has(nameIn('tools', tool)));
  return tools.length > 0 ? judgeWithin({ tools }, part, values, settings) : entries;
}
