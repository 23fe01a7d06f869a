import { pinnable } from '../../model/canonical.js';
import type { Finding, ServerReport } from '../../model/report.js';
import type { Lock } from '../../pins/file.js';
import { createFinding } from '../finding.js';
import { catalogChanged, changesSince } from './catalog-changed.js';
import { notPinned } from './not-pinned.js';

/** How a server that was read differs from the closest of the pins with its name. */
export function compareWithLock(lock: Lock, server: ServerReport): Finding[] {
  const subject = { name: server.name, catalog: server.catalog };
  const namesakes = lock.servers.filter(({ name }) => name === server.name);
  const ownClient = namesakes.filter(({ client }) => client === server.client);
  const [closest] = (ownClient.length > 0 ? ownClient : namesakes)
    .map((pin) => [...changesSince(pin.catalog, pinnable(server.catalog), server.status === 'audited')])
    .sort((a, b) => a.length - b.length);
  if (closest) return closest.map((hit) => createFinding(catalogChanged, hit, subject));
  const message = 'is not in the lock file, so a change in it would go unnoticed';
  return [createFinding(notPinned, { severity: 'low', evidence: server.name, message }, subject)];
}
