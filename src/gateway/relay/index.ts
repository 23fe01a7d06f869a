import { setFlagsFromString } from 'node:v8';
import { codeOf, messageOf } from '../../base/errors.js';
import { valueAt } from '../../base/pointer.js';
import { LIST_REQUESTS } from '../../mcp/pages.js';
import { isList, type Part } from '../../model/held.js';
import type { Approvals } from '../listings/approvals.js';
import { Lister } from '../listings/lister.js';
import { Listings } from '../listings/listings.js';
import type { Settings } from '../settings.js';
import { relayFromClient } from './from-client.js';
import { originOf, relayFromServer } from './from-server.js';
import type { Gate } from './gate.js';
import type { Peer } from './peer.js';
import { Pending } from './pending.js';
import { loadModel } from './screening.js';

/** From protocol version 2026-07-28, a client hears only what it has subscribed to. */
async function tellOfChanges(parts: Part[], { client, pending }: Gate): Promise<void> {
  for (const capability of new Set(parts.filter(isList).map((list) => LIST_REQUESTS[list].capability))) {
    const notification = { jsonrpc: '2.0', method: `notifications/${capability}/list_changed` };
    if (!pending.usesSubscriptions) await client.send(JSON.stringify(notification));
    for (const { id, method, params } of pending.all()) {
      if (method !== 'subscriptions/listen' || !valueAt(params, ['notifications', `${capability}ListChanged`]))
        continue;
      const _meta = { 'io.modelcontextprotocol/subscriptionId': id };
      await client.send(JSON.stringify({ ...notification, params: { _meta } }));
    }
  }
}

/** Stands between a client and a server until the server's output ends. */
export async function relay(client: Peer, server: Peer, approvals: Approvals, settings: Settings): Promise<void> {
  const listings = new Listings(settings, approvals);
  const lister = new Lister(server, listings, approvals);
  const gate: Gate = { client, server, settings, approvals, listings, lister, pending: new Pending() };
  const warnOf = (error: unknown): void => settings.warn(messageOf(error));
  const stopWatching = approvals.watch(() => {
    listings.reconsider().then((parts) => tellOfChanges(parts, gate), warnOf);
  });
  // The server takes longer to start than this takes.
  loadModel();
  // A user runs many gateways all day, and left to itself V8 trades about 50 MiB in each for a little speed.
  setFlagsFromString('--semi-space-growth-factor=1 --heap-growing-percent=30');
  relayFromClient(gate)
    // The client's input is closed under us once the server has ended.
    .catch((error) => codeOf(error) === 'ERR_STREAM_PREMATURE_CLOSE' || warnOf(error))
    .finally(() => server.end(gate.pending.answered()));
  try {
    await relayFromServer(gate);
  } finally {
    stopWatching();
    lister.close();
    for (const { method, subject, isLogged } of gate.pending.all().map(originOf)) {
      if (isLogged) settings.log({ method, subject, decision: 'passed', reason: 'not answered' });
    }
  }
}
