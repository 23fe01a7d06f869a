import type { PackageReport, Phase } from '../../model/package.js';
import { WHEN } from '../../model/package-facts.js';
import type { Rule } from '../rule.js';

/** What a package did while it was watched. */
export type Deeds = Partial<Pick<PackageReport, 'opened' | 'writes'>>;

export type PackageRule = Rule<Deeds>;

/** Each path once, with the words for when it was touched. */
export function byPath(deeds: { path: string; phase: Phase }[]): [path: string, when: string][] {
  const phases = new Map<string, string[]>();
  for (const { path, phase } of deeds) phases.set(path, [...(phases.get(path) ?? []), WHEN[phase]]);
  return [...phases].map(([path, when]) => [path, when.join(' and ')]);
}
