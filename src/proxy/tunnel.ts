import type { Socket } from 'node:net';
import type { Connector } from '../guard/connector.js';
import type { Reporter } from '../guard/decision.js';
import { closeWithReply, replyFor } from './reply.js';
import type { Target } from './target.js';

const ESTABLISHED = Buffer.from('HTTP/1.1 200 Connection established\r\n\r\n');
const LAST_WORDS_MS = 5_000;

/** Joins a client to a destination that the guard admits. Either side may stop sending and still listen. */
export function tunnel(client: Socket, head: Buffer, target: Target, connector: Connector, report: Reporter): void {
  let joined: Socket | undefined;
  const giveUp = connector.connect(
    { host: target.host, port: target.port, tunnel: true, report },
    (error, destination) => {
      if (client.destroyed) return void destination?.destroy();
      if (error) return closeWithReply(client, replyFor(error));
      joined = destination;
      destination.allowHalfOpen = true;
      destination.on('error', () => client.destroy());
      client.write(ESTABLISHED);
      if (head.length > 0) destination.write(head);
      client.pipe(destination).pipe(client);
    },
  );

  client.on('close', () => {
    if (!joined) return giveUp();
    const destination = joined;
    const hasLastWords = client.readableEnded && client.writableFinished && destination.writableLength > 0;
    if (!hasLastWords) return void destination.destroy();
    // After an orderly end, what the client sent last may still be on its way out.
    destination.setTimeout(LAST_WORDS_MS, () => destination.destroy()).destroySoon();
  });
}
