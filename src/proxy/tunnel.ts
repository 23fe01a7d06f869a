import type { Socket } from 'node:net';
import type { Connector } from '../guard/connector.js';
import type { Reporter } from '../guard/decision.js';
import { closeWithReply, replyFor } from './reply.js';
import type { Target } from './target.js';

const ESTABLISHED = Buffer.from('HTTP/1.1 200 Connection established\r\n\r\n');
const LAST_WORDS_MS = 5_000;

/** What `pipe` does, without the dozen listeners that it adds and removes for each tunnel. */
function pump(from: Socket, to: Socket): void {
  from.on('data', (chunk) => {
    if (to.write(chunk)) return;
    from.pause();
    to.once('drain', () => from.resume());
  });
  // When the other side has ended too, closing says the same as a shutdown and saves one.
  const end = (): void => void (to.readableEnded && to.writableLength === 0 ? to.destroy() : to.end());
  if (from.readableEnded) end();
  else from.on('end', end);
}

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
      pump(client, destination);
      pump(destination, client);
    },
  );

  client.on('close', () => {
    if (!joined) return giveUp();
    const destination = joined;
    const hasLastWords = client.readableEnded && destination.readableEnded && destination.writableLength > 0;
    if (!hasLastWords) return void destination.destroy();
    // After an orderly end, what the client sent last may still be on its way out.
    destination.setTimeout(LAST_WORDS_MS, () => destination.destroy()).destroySoon();
  });
}
