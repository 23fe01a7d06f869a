import { canonical, canonicalCatalog, compareText } from '../model/canonical.js';
import type { Catalog } from '../model/catalog.js';
import type { Launch, ServerReport } from '../model/report.js';
import { withoutSecretTraces } from '../model/server-id.js';

/** What one server or skill was when it was approved, with secrets masked. */
export interface Pin {
  name: string;
  client?: string;
  /** Absent for a server. */
  subject?: 'skill';
  /** Absent for a saved catalog, and in a pin from a version 1 lock. */
  launch?: Launch;
  catalog: Catalog;
  /** Members of the catalog that `run` has not pinned, or only in part. An audit does not compare them. */
  unread?: string[];
}

export interface Lock {
  version: 2;
  servers: Pin[];
}

export const EMPTY_LOCK: Lock = { version: 2, servers: [] };

type Named = Pick<ServerReport, 'name' | 'client' | 'subject'>;

function nameKey({ name, subject = 'server' }: Named): string {
  return `${withoutSecretTraces(name)}\0${subject}`;
}

function clientKey(named: Named): string {
  return `${nameKey(named)}\0${named.client ?? ''}`;
}

/** Gives the pins with a server's name: its own client's, or else any. */
export function indexPins(lock: Lock): (server: Named) => Pin[] {
  const byName = new Map<string, Pin[]>();
  for (const pin of lock.servers) byName.set(nameKey(pin), [...(byName.get(nameKey(pin)) ?? []), pin]);
  return (server) => {
    const namesakes = byName.get(nameKey(server)) ?? [];
    const own = namesakes.filter(({ client }) => client === server.client);
    return own.length > 0 ? own : namesakes;
  };
}

function pinOf({ name, client, subject, launch, catalog }: ServerReport): Pin {
  return {
    name,
    ...(client && { client }),
    ...(subject === 'skill' && { subject }),
    ...(launch && { launch: canonical(launch) as Launch }),
    catalog: canonicalCatalog(catalog),
  };
}

/**
 * Replaces the pins of the `accepted` servers, and keeps all others. One client can give a name to several servers,
 * one in each project, so a name may have several pins; they all stay while any of those servers is `leftOut`.
 */
export function withPins(lock: Lock, accepted: readonly ServerReport[], leftOut: readonly Named[] = []): Lock {
  const replaced = new Set(accepted.map(clientKey));
  for (const server of leftOut) replaced.delete(clientKey(server));
  const pins = [...lock.servers.filter((pin) => !replaced.has(clientKey(pin))), ...accepted.map(pinOf)];
  const distinct = new Map(pins.map((pin) => [`${clientKey(pin)}\0${JSON.stringify([pin.catalog, pin.launch])}`, pin]));
  return { ...lock, servers: [...distinct].sort(([a], [b]) => compareText(a, b)).map(([, pin]) => pin) };
}
