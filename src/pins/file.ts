import { z } from 'zod';
import { stringifyJson } from '../base/json.js';
import { isObject } from '../base/object.js';
import { readStored } from '../base/stored.js';
import { canonicalCatalog, compareText } from '../model/canonical.js';
import { type Catalog, LISTS } from '../model/catalog.js';
import type { ServerReport } from '../model/report.js';

const isCatalog = (value: unknown): boolean =>
  isObject(value) && LISTS.every((list) => value[list] === undefined || Array.isArray(value[list]));

const pinSchema = z.looseObject({
  name: z.string(),
  client: z.string().optional(),
  catalog: z.custom<Catalog>(isCatalog, 'expected a catalog'),
});

const lockSchema = z.looseObject({ version: z.literal(1), servers: z.array(pinSchema) });

export type Pin = z.infer<typeof pinSchema>;
export type Lock = z.infer<typeof lockSchema>;

export const EMPTY_LOCK: Lock = { version: 1, servers: [] };

export function readLock(file: string): Promise<Lock> {
  return readStored(file, lockSchema);
}

export async function writeLock(file: string, lock: Lock): Promise<void> {
  const { default: writeFileAtomic } = await import('write-file-atomic');
  await writeFileAtomic(file, stringifyJson(lock));
}

function keyOf({ name, client }: { name: string; client?: string | undefined }): string {
  return `${name}\0${client ?? ''}`;
}

/**
 * Replaces the pins of the servers that were read whole, and keeps all others. One client can give a name to several
 * servers, one in each project, so a name may have several pins; they all stay while any of those servers is unread.
 */
export function withPins(lock: Lock, servers: readonly ServerReport[]): Lock {
  const read = servers.filter(({ status }) => status === 'audited');
  const replaced = new Set(read.map(keyOf));
  for (const server of servers) if (server.status !== 'audited') replaced.delete(keyOf(server));
  const pins: Pin[] = [
    ...lock.servers.filter((pin) => !replaced.has(keyOf(pin))),
    ...read.map(({ name, client, catalog }) => ({
      name,
      ...(client && { client }),
      catalog: canonicalCatalog(catalog),
    })),
  ];
  const distinct = new Map(pins.map((pin) => [`${keyOf(pin)}\0${JSON.stringify(pin.catalog)}`, pin]));
  return { ...lock, servers: [...distinct].sort(([a], [b]) => compareText(a, b)).map(([, pin]) => pin) };
}
