import { type Catalog, LISTS, type ListName } from './catalog.js';
import type { Finding } from './report.js';

/** The members of a catalog that the gateway judges entry by entry. The last two have one entry each. */
export const PARTS = [...LISTS, 'instructions', 'serverInfo'] as const;
export type Part = (typeof PARTS)[number];

/** Resources come and go with the user's data, and a server's version moves with each release. Both are only screened. */
export const PINNED_PARTS: readonly Part[] = PARTS.filter((part) => part !== 'resources' && part !== 'serverInfo');

export function isList(part: Part): part is ListName {
  return part !== 'instructions' && part !== 'serverInfo';
}

export function valuesOf(catalog: Catalog, part: Part): unknown[] {
  return isList(part) ? (catalog[part] ?? []) : [catalog[part]].filter(Boolean);
}

export function catalogOf(part: Part, values: unknown[]): Catalog {
  return isList(part) || values.length > 0 ? { [part]: isList(part) ? values : values.at(-1) } : {};
}

/** Something that `atalaya run` keeps from a client until the user decides. All its text is hostile, and masked. */
export interface Held {
  /** Of what was held. An approval is for exactly that. */
  digest: string;
  server: string;
  /** ISO 8601. */
  heldAt: string;
  reason: 'changed' | 'new' | 'attack' | 'unscreened' | 'route';
  /** In our own words, such as "tool" or "result". */
  noun: string;
  /** The entry's name, the tool that was called, or the host. */
  subject: string;
  /** Set for an entry of a listing. */
  part?: Part;
  /** The entry alone, or `{ texts }` for a message. The findings point into it. */
  catalog: Catalog;
  findings: Finding[];
  /** What is pinned in the entry's place. */
  pinned?: Catalog;
  /** Why a message could not be screened, or why the guard refused a route. */
  problem?: string;
  /** The flag of `run` that would open the route. */
  flag?: string;
  /** The team's lock file, which only `atalaya pin` changes. */
  lock?: string;
}

/** One line of the gateway's log. It holds no arguments, results or secrets. */
export interface LogEntry {
  time: string;
  server: string;
  /** An MCP method; for the network guard an HTTP method, `DNS` or `FORWARD`; for the user's own decisions `USER`. */
  method: string;
  decision:
    | 'passed'
    | 'warned'
    | 'held'
    | 'refused'
    | 'pinned'
    | 'approved'
    | 'kept-out'
    | 'switched-on'
    | 'switched-off';
  /** A tool, a prompt or a host. */
  subject?: string;
  reason?: string;
  id?: string;
}

/** What users see and type. */
export function idOf({ digest }: Pick<Held, 'digest'>): string {
  return digest.slice(0, 12);
}

const REASONS: Record<Held['reason'], string> = {
  changed: 'it has changed since it was pinned',
  new: 'it is not among what was pinned',
  attack: 'it has text that would steer the model against its user',
  unscreened: 'it could not be screened',
  route: 'the network guard refused it',
};

/** Follows "because", and has none of the server's text. */
export function describeReason({ reason }: Pick<Held, 'reason'>): string {
  return REASONS[reason];
}

export function isChange({ reason }: Pick<Held, 'reason'>): boolean {
  return reason === 'changed' || reason === 'new';
}

/** Why the user cannot approve it, and what to do instead. */
export function obstacleTo(held: Held): string | undefined {
  if (held.reason === 'route') return held.flag ? `to allow it, add ${held.flag} to atalaya run` : 'no flag allows it';
  if (held.lock && isChange(held)) return `${held.lock} decides: review the change, then run atalaya pin`;
  return undefined;
}
