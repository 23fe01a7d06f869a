import type { Socket } from 'node:net';
import type { Connector } from '../guard/connector.js';
import type { Reporter } from '../guard/decision.js';
import { closeWithReply, replyFor } from './reply.js';
import type { Target } from './target.js';

// A peer that has vanished looks like one that has only stopped sending, so that state gets less patience.
const HALF_CLOSED_IDLE_MS = 30_000;

/** Joins a client to a destination that the guard admits, until either ends or both fall silent. */
export function tunnel(
  client: Socket,
  head: Buffer,
  target: Target,
  { connector, idleMs }: { connector: Connector; idleMs: number },
  report: Reporter,
): void {
  const giveUp = connector.connect({ ...target, tunnel: true, report }, (error, destination) => {
    client.off('close', giveUp);
    if (client.destroyed) return void destination?.destroy();
    if (error) return closeWithReply(client, replyFor(error));

    const endBoth = (): void => {
      client.destroy();
      destination.destroy();
    };
    const halfClosed = (): void => {
      if (idleMs > HALF_CLOSED_IDLE_MS) client.setTimeout(HALF_CLOSED_IDLE_MS);
    };
    // Every byte passes the client's socket, so its timer serves for both.
    client.setTimeout(idleMs, endBoth).on('end', halfClosed);
    client.on('close', () => (client.readableEnded && !client.errored ? destination.destroySoon() : endBoth()));
    destination.allowHalfOpen = true;
    destination.on('error', endBoth).on('end', halfClosed);

    client.write('HTTP/1.1 200 Connection established\r\n\r\n');
    if (head.length > 0) destination.write(head);
    client.pipe(destination).pipe(client);
  });
  client.on('close', giveUp);
}
