import type { Socket } from 'node:dgram';
import type { Answer } from 'dns-packet';

/** A name's addresses of one family. `undefined` says that there is no such name. */
export type Resolver = (name: string, family: 4 | 6) => Promise<string[] | undefined> | string[] | undefined;

const SERVER_FAILURE = 2;
const NO_SUCH_NAME = 3;
/** More might not fit a UDP answer, and there is no DNS over TCP here. */
const MOST_ADDRESSES = 8;

async function respond(message: Buffer, resolve: Resolver): Promise<Buffer | undefined> {
  const { default: packet } = await import('dns-packet');
  const query = packet.decode(message);
  const question = query.questions?.[0];
  if (query.type !== 'query' || !question) return undefined;
  const { name, type } = question;
  let code = 0;
  let answers: Answer[] = [];
  if (type === 'A' || type === 'AAAA') {
    try {
      const addresses = await resolve(name.toLowerCase(), type === 'A' ? 4 : 6);
      if (addresses) answers = addresses.slice(0, MOST_ADDRESSES).map((data) => ({ name, type, ttl: 0, data }));
      else code = NO_SUCH_NAME;
    } catch {
      code = SERVER_FAILURE;
    }
  }
  const flags = packet.RECURSION_DESIRED | packet.RECURSION_AVAILABLE | code;
  return packet.encode({ id: query.id, type: 'response', flags, questions: [question], answers });
}

/** Answers address queries, with a TTL of 0. Other record types get an empty answer, and garbage gets none. */
export function serveDns(socket: Socket, resolve: Resolver): void {
  socket.on('error', () => {});
  socket.on('message', (message, { address, port }) => {
    respond(message, resolve)
      .then((response) => response && socket.send(response, port, address))
      .catch(() => {});
  });
}
