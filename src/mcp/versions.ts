// A server that speaks the protocol both before and from 2026-07-28 can show each kind of client other text.
import { isDeepStrictEqual } from 'node:util';
import { isObject } from '../base/object.js';
import { LISTS, nameOf } from '../model/catalog.js';
import { trimToLimits } from '../model/catalog-limits.js';
import type { Connection } from './connect.js';
import { type Listed, type ListOptions, listCatalog } from './list.js';

/** What the two versions' own rules add to one and the same tool. */
const PLUMBING = /^(?:execution|taskSupport|forbidden|optional|required|type|object|properties|result|#(?:\/[\w$]+)*)$/;

function textsIn(value: unknown): string[] {
  if (typeof value === 'string') return [value];
  if (Array.isArray(value)) return value.flatMap(textsIn);
  return isObject(value) ? Object.entries(value).flatMap(([key, member]) => [key, ...textsIn(member)]) : [];
}

/** The entries that have text which the known entry of their name lacks. */
function withNewText(entries: readonly unknown[], known: readonly unknown[]): unknown[] {
  const byName = new Map(known.map((entry, index) => [nameOf(entry, index), entry]));
  return entries.filter((entry, index) => {
    const texts = new Set(textsIn(byName.get(nameOf(entry, index))));
    return texts.size === 0 || textsIn(entry).some((text) => !texts.has(text) && !PLUMBING.test(text));
  });
}

function merge(first: Listed, second: Listed): Listed {
  const catalog = { ...first.catalog };
  for (const list of LISTS) {
    const known = catalog[list] ?? [];
    catalog[list] = [...known, ...withNewText(second.catalog[list] ?? [], known)];
  }
  for (const member of ['instructions', 'serverInfo']) {
    const other = second.catalog[member];
    if (other === undefined || isDeepStrictEqual(other, catalog[member])) continue;
    catalog[member in catalog ? `${member}InOtherVersion` : member] = other;
  }
  const skills = second.skills.filter((skill) => !first.skills.some((known) => isDeepStrictEqual(known, skill)));
  return {
    catalog,
    errors: [...second.errors, ...trimToLimits(catalog)],
    notes: [...new Set([...first.notes, ...second.notes])],
    skills: [...first.skills, ...skills],
  };
}

/** `listCatalog` in each version that the server speaks. After it, the connection is only fit to be closed. */
export async function listInEveryVersion(connection: Connection, options: ListOptions = {}): Promise<Listed> {
  const first = await listCatalog(connection, options);
  if (first.errors.length > 0) return first;
  const other = await connection.inOtherVersion(options.signal);
  if (!other) return options.signal?.aborted ? { ...first, errors: [options.signal.reason] } : first;
  try {
    return merge(first, await listCatalog(other, { ...options, onPage: undefined }));
  } finally {
    await other.close();
  }
}
