import { unaccented } from '../../../src/base/unaccented.js';
import { SCORE_BANDS } from '../../../src/model/score.js';
import { SEVERITIES, type Severity } from '../../../src/model/severity.js';
import type { AuditSummary } from '../../../src/ui/protocol.js';

const formatter = (options: Intl.DateTimeFormatOptions): ((iso: string) => string) => {
  const format = new Intl.DateTimeFormat('en-GB', options);
  return (iso) => format.format(new Date(iso));
};

export const dayOf = formatter({ dateStyle: 'full' });
export const timeOf = formatter({ timeStyle: 'short' });
export const momentOf = formatter({ dateStyle: 'medium', timeStyle: 'short' });

export const numberOf = (count: number): string => count.toLocaleString('en');
export const counted = (count: number, noun: string, many = `${noun}s`): string =>
  `${numberOf(count)} ${count === 1 ? noun : many}`;

export const capitalised = (text: string): string => text.charAt(0).toUpperCase() + text.slice(1);

/** Messages are lower-case clauses. One that starts with a name or a path keeps its case. */
export function sentence(clause: string): string {
  const start = /^[a-z]+[ ,]/.test(clause) ? capitalised(clause) : clause;
  return /[.!?…]$/.test(start) ? start : `${start}.`;
}

/** For searching: "facturación" is found by "facturacion". */
export const folded = (text: string): string => unaccented(text, 'NFKD').toLowerCase();

export function matcher(query: string): (foldedText: string) => boolean {
  const words = folded(query).split(/\s+/).filter(Boolean);
  return (text) => words.every((word) => text.includes(word));
}

export function bandOf(score: number): Severity {
  return SEVERITIES.find((severity) => score >= SCORE_BANDS[severity].floor) ?? 'info';
}

export type Tone = Severity | 'clear';

/** A score of 0 is green only when everything was read. */
export function toneOf(score: number | null | undefined, hasGaps = false): Tone {
  if (score === null || score === undefined) return 'info';
  return score === 0 && !hasGaps ? 'clear' : bandOf(score);
}

export function titleOf({ servers }: AuditSummary): string {
  const [first, second] = servers;
  if (!first) return 'Files';
  if (!second) return first.name;
  return servers.length === 2 ? `${first.name} and ${second.name}` : `${first.name} and ${servers.length - 1} more`;
}
