import { canonicalCatalog } from '../../model/canonical.js';
import { catalogOf, PARTS, type Part, valuesOf } from '../../model/held.js';
import { updateLock } from '../../pins/lock-file.js';
import type { Pin } from '../../pins/pin.js';
import { userPinFile } from '../../pins/user-pins.js';
import { PRIVATE_FILE } from './folder.js';

export function emptyPin(name: string): Pin {
  return { name, catalog: {}, unread: [...PARTS] };
}

/** Changes the pin that the gateway keeps for a server. `change` is given the pin as it is now, under the lock. */
export async function updateUserPin(name: string, change: (pin: Pin) => Pin): Promise<void> {
  await updateLock(
    userPinFile(name),
    (lock) => ({ ...lock, servers: [change(lock.servers[0] ?? emptyPin(name))] }),
    PRIVATE_FILE,
  );
}

export function withValues(pin: Pin, part: Part, change: (pinned: unknown[]) => unknown[]): Pin {
  const values = change(valuesOf(pin.catalog, part));
  return { ...pin, catalog: canonicalCatalog({ ...pin.catalog, ...catalogOf(part, values) }) };
}
