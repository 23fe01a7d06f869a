import { groupBy } from '../../../src/base/group.js';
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
export const secondOf = formatter({ timeStyle: 'medium' });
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

export const isInDoubt = ({ hasGaps, llmScore }: AuditSummary): boolean => hasGaps || llmScore !== undefined;

export function titleOf({ servers }: AuditSummary): string {
  const [first, second] = servers;
  if (!first) return 'Files';
  if (!second) return first.name;
  return servers.length === 2 ? `${first.name} and ${second.name}` : `${first.name} and ${servers.length - 1} more`;
}

/** A report with no date has only its file's, which may be that of a copy. */
export function dateOf({ createdAt, isUndated }: AuditSummary): string {
  return isUndated ? 'date unknown' : momentOf(createdAt);
}

/** Each name, with its detail or else its number added where others share it. */
export function distinctLabels(servers: readonly { name: string; detail: string }[]): string[] {
  const namesakes = groupBy(servers, ({ name }) => name);
  const twins = groupBy(servers, ({ name, detail }) => JSON.stringify([name, detail]));
  return servers.map((server) => {
    const { name, detail } = server;
    const same = twins.get(JSON.stringify([name, detail])) ?? [server];
    if (namesakes.get(name)?.length === 1) return name;
    const others = (namesakes.get(name) ?? []).slice(0, 20).map((one) => one.detail);
    const words = [differingPart(detail, others), same.length > 1 && `#${same.indexOf(server) + 1}`];
    return `${name} (${words.filter(Boolean).join(' ')})`;
  });
}

/** A path or a command without the steps at its start and its end that all of them have. */
function differingPart(text: string, all: string[]): string {
  const stepsOf = (one: string): string[] => one.split(/(?<=[\\/ ])/);
  const [steps, others] = [stepsOf(text), all.map(stepsOf)];
  const first = steps.findIndex((step, at) => others.some((other) => other[at] !== step));
  const last = steps.findLastIndex((step, at) => others.some((other) => other.at(at - steps.length) !== step));
  return first < 0
    ? ''
    : steps
        .slice(first, Math.max(first, last) + 1)
        .join('')
        .replace(/[\\/, ]+$/, '');
}
