import { isObject } from '../base/object.js';
import { type Catalog, LISTS } from './catalog.js';

export function compareText(a: string, b: string): number {
  return a < b ? -1 : Number(a > b);
}

/** A copy with sorted keys. `required` is a set, which some servers list in another order at each start. */
export function canonical(value: unknown, key?: string | number): unknown {
  if (Array.isArray(value)) {
    const isSet = key === 'required' && value.every((name) => typeof name === 'string');
    return isSet ? value.toSorted() : value.map((element) => canonical(element));
  }
  if (!isObject(value)) return value;
  const names = Object.keys(value).sort();
  return Object.fromEntries(names.map((name) => [name, canonical(value[name], name)]));
}

/** What tells one entry of a list from the others, across versions of a server. */
export function identityOf(entry: unknown): string {
  const identity = isObject(entry) ? (entry.uri ?? entry.uriTemplate ?? entry.name) : undefined;
  return typeof identity === 'string' ? identity : '(unnamed)';
}

/** What counts as a change: all but empty lists and the version number, which moves with every harmless release. */
export function pinnable(catalog: Catalog): Catalog {
  const kept = Object.entries(catalog).filter(([key]) => !LISTS.some((list) => list === key && !catalog[list]?.length));
  const result: Catalog = Object.fromEntries(kept);
  if (isObject(catalog.serverInfo)) {
    const { version, ...rest } = catalog.serverInfo;
    if (/^[\w.+-]{0,40}$/.test(String(version))) result.serverInfo = rest;
  }
  return result;
}

/** The same for two listings that differ only in the order of keys and entries. */
export function canonicalCatalog(catalog: Catalog): Catalog {
  const result = canonical(pinnable(catalog)) as Catalog;
  for (const list of LISTS) {
    result[list]?.sort(
      (a, b) => compareText(identityOf(a), identityOf(b)) || compareText(JSON.stringify(a), JSON.stringify(b)),
    );
  }
  return result;
}
