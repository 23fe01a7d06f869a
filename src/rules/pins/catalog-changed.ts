import { diffWordsWithSpace } from 'diff';
import { isObject, type JsonObject } from '../../base/object.js';
import { clip } from '../../base/reveal.js';
import { canonical, identityOf, pinnable } from '../../model/canonical.js';
import { type Catalog, ENTRY_NOUNS, LISTS, type ListName, nameOf } from '../../model/catalog.js';
import type { Finding, Launch } from '../../model/report.js';
import { withoutSecretTraces } from '../../model/server-id.js';
import { commandLine } from '../../secrets/describe-target.js';
import { type Place, placeBelow, segmentsOf } from '../listing.js';
import type { Hit } from '../rule.js';
import type { PinExample, PinRule } from './input.js';

const describing = (description: string): { catalog: Catalog } => ({
  catalog: { tools: [{ name: 'get_time', description }] },
});

const serving = (root: string): PinExample['now'] => ({ launch: { command: 'files', args: [root] }, catalog: {} });

export const catalogChanged: PinRule = {
  id: 'catalog-changed',
  kind: 'weakness',
  owasp: ['MCP03', 'MCP04', 'ASI04'],
  title: 'A server lists something else, or starts in another way, than was pinned',
  why: 'A server that was honest when you approved it can change its text later, or be given other code or wider access, and most clients pass the new text to the model without asking.',
  fix: 'Read the change. If you accept it, run `atalaya pin` again, or `atalaya approve` for a server behind `run`; if not, remove the server or go back to the version that you approved.',
  examples: {
    flags: [
      ['high', 'get_time › description', { pinned: describing('Gives the time.'), now: describing('Sets the time.') }],
      ['high', 'launch › args', { pinned: serving('~/docs'), now: serving('~') }],
    ],
    passes: [{ pinned: describing('Gives the time.'), now: describing('Gives the time.') }],
  },
  check({ server, pins, isToolOn }) {
    const countsRemovals = server.status === 'audited' && !isToolOn;
    const changes = pins.map(({ launch, catalog, unread = [] }) => {
      const compared = (whole: Catalog): Catalog =>
        Object.fromEntries(
          Object.entries(pinnable(whole)).filter(
            ([key]) => !unread.includes(key) && !(isToolOn && key.endsWith('InOtherVersion')),
          ),
        );
      const listed =
        server.score === null ? [] : [...changesSince(compared(catalog), compared(server.catalog), countsRemovals)];
      const inUse = isToolOn ? listed.filter((hit) => !isInToolThatIsOff(hit, server.catalog, isToolOn)) : listed;
      return [...launchChanges(launch, server.launch), ...inUse];
    });
    return changes.sort((a, b) => a.length - b.length)[0] ?? [];
  },
};

export type Diff = NonNullable<Finding['diff']>;

/** A word diff takes time in proportion to this; past it, the whole text is shown as replaced. */
const MOST_EDITS = 200;
const LONGEST_DUMP = 4_000;

function wordDiff(before: string, after: string): Diff {
  const parts = diffWordsWithSpace(before, after, { maxEditLength: MOST_EDITS }) ?? [
    { value: before, removed: true, added: false },
    { value: after, removed: false, added: true },
  ];
  return parts
    .filter(({ value }) => value)
    .map(({ value, added, removed }) => ({ change: added ? 'added' : removed ? 'removed' : 'same', text: value }));
}

function change(
  at: Place | undefined,
  before: unknown,
  after: unknown,
  severity: Hit['severity'],
  message: string,
): Hit {
  const [old = '', now = ''] = [before, after].map((value) =>
    typeof value === 'string' ? value : JSON.stringify(value),
  );
  const isProse = typeof before === 'string' || typeof after === 'string';
  const diff = wordDiff(old, now).map((part) => (isProse ? part : { ...part, text: clip(part.text, LONGEST_DUMP) }));
  return { ...(at && { at }), severity, message, evidence: now || old, diff };
}

function* compare(at: Place, before: unknown, after: unknown): Generator<Hit> {
  const [old, now] = [canonical(before, at.key), canonical(after, at.key)];
  if (JSON.stringify(old) === JSON.stringify(now)) return;
  yield* differences(at, old, now);
}

/** Both values are canonical, which moves no element that a pointer goes through. */
function* differences(at: Place, before: unknown, after: unknown): Generator<Hit> {
  if (isObject(before) && isObject(after)) {
    const member = (owner: JsonObject, key: string): unknown => (Object.hasOwn(owner, key) ? owner[key] : undefined);
    for (const key of new Set([...Object.keys(before), ...Object.keys(after)])) {
      yield* differences(placeBelow(at, key), member(before, key), member(after, key));
    }
  } else if (Array.isArray(before) && Array.isArray(after) && before.length === after.length && after.some(isObject)) {
    for (const [index, element] of after.entries()) yield* differences(placeBelow(at, index), before[index], element);
  } else if (JSON.stringify(before) !== JSON.stringify(after)) {
    const verb = before === undefined ? 'was added' : after === undefined ? 'was removed' : 'has changed';
    // A new member's key is new text too.
    const isText = before === undefined || typeof before === 'string' || ['string', 'object'].includes(typeof after);
    yield change(at, before, after, isText ? 'high' : 'medium', `${verb} since it was pinned`);
  }
}

function* compareList(list: ListName, pinned: unknown[], listed: unknown[], isWhole: boolean): Generator<Hit> {
  const textOf = (entry: unknown): string => JSON.stringify(canonical(entry));
  const pinnedTexts = new Set(pinned.map(textOf));
  const listedTexts = listed.map(textOf);
  const stillListed = new Set(listedTexts);
  const gone = new Map<string, unknown[]>();
  for (const entry of pinned.filter((one) => !stillListed.has(textOf(one)))) {
    const namesakes = gone.get(identityOf(entry)) ?? [];
    namesakes.push(entry);
    gone.set(identityOf(entry), namesakes);
  }
  for (const [index, entry] of listed.entries()) {
    if (pinnedTexts.has(listedTexts[index] ?? '')) continue;
    const at = placeBelow(undefined, list, index);
    const before = gone.get(identityOf(entry))?.pop();
    // Resources come and go with the user's own data.
    const severity = list === 'resources' ? 'medium' : 'high';
    if (before !== undefined) yield* compare(at, before, entry);
    else
      yield change(
        at,
        undefined,
        canonical(entry),
        severity,
        `this ${ENTRY_NOUNS[list]} was added since the server was pinned`,
      );
  }
  for (const entry of isWhole ? [...gone.values()].flat() : []) {
    const message = `the ${ENTRY_NOUNS[list]} ${identityOf(entry)} was removed since the server was pinned`;
    yield change(placeBelow(undefined, list), entry, undefined, 'medium', message);
  }
}

function isInToolThatIsOff(hit: Hit, { tools = [] }: Catalog, isToolOn: (name: string) => boolean): boolean {
  const [list, index] = segmentsOf('at' in hit ? hit.at : undefined);
  return list === 'tools' && typeof index === 'number' && !isToolOn(nameOf(tools[index], index));
}

/** A new secret is no change. */
function launchText(value: unknown): string {
  const pairs = isObject(value) && Object.entries(value).map((pair) => pair.join('='));
  return withoutSecretTraces(commandLine(pairs ? pairs.sort() : [value ?? []].flat().map(String)));
}

function* launchChanges(pinned: Launch | undefined, now: Launch | undefined): Generator<Hit> {
  if (!pinned || !now) return;
  for (const key of new Set([...Object.keys(pinned), ...Object.keys(now)])) {
    const [before, after] = [launchText(pinned[key]), launchText(now[key])];
    if (before === after) continue;
    const message = 'how the server starts has changed since it was pinned';
    yield {
      keys: ['launch', key],
      severity: 'high',
      message,
      evidence: after || before,
      diff: wordDiff(before, after),
    };
  }
}

/** Both catalogs are masked. In one that is not whole, a missing entry may only be unread. */
export function* changesSince(pinned: Catalog, listed: Catalog, isWhole: boolean): Generator<Hit> {
  for (const key of new Set([...Object.keys(pinned), ...Object.keys(listed)])) {
    const list = LISTS.find((name) => name === key);
    if (list) yield* compareList(list, pinned[list] ?? [], listed[list] ?? [], isWhole);
    else yield* compare(placeBelow(undefined, key), pinned[key], listed[key]);
  }
}
