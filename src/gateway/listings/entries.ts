import { isObject } from '../../base/object.js';
import { canonical, identityOf } from '../../model/canonical.js';
import { isList, type Part } from '../../model/held.js';
import type { Finding } from '../../model/report.js';
import { atLeast } from '../../model/severity.js';
import { digestOf } from '../store/folder.js';

/** A tool, prompt, resource or template, or the instructions, as the rules judged it. */
export interface Entry {
  part: Part;
  /** What a request calls it by. Not masked. */
  name: string;
  /** Masked. */
  value: unknown;
  /** Of the value as a pin holds it. */
  pinnedDigest: string;
  digest: string;
  /** Its attack findings that have no waiver. They point into a catalog that has this entry alone. */
  attacks: Finding[];
}

export function nameIn(part: Part, value: unknown): string {
  if (!isList(part)) return part;
  const isCalledByName = part === 'tools' || part === 'prompts';
  return identityOf(isCalledByName && isObject(value) ? { name: value.name } : value);
}

export const pinnedDigestOf = (value: unknown): string => digestOf(canonical(value));

export const isPoisoned = ({ attacks }: Entry): boolean => attacks.some(({ severity }) => atLeast(severity, 'high'));
