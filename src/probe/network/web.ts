import { createServer, type RequestListener } from 'node:http';
import type { AddressInfo, Server, Socket } from 'node:net';
import { TLSSocket } from 'node:tls';
import type { Authority } from './certificates.js';

export type Listen = (host: string, port: number) => Promise<Server>;

export interface Service {
  onConnection(): void;
  onRequest: RequestListener;
}

export interface Web {
  /** Serves HTTP and HTTPS on one port, and gives its number. */
  serve(address: string, port: number, service: Service): Promise<number>;
  close(): void;
}

const TLS_HANDSHAKE = 0x16;
/** A client of another protocol may be waiting for us to speak first. */
const SILENCE_MS = 5_000;

export const PLAIN_TEXT = { 'content-type': 'text/plain; charset=utf-8', 'cache-control': 'no-store' };

export function createWeb(listen: Listen, authority: Authority): Web {
  const listeners: Server[] = [];
  const sockets = new Set<Socket>();

  function secured(socket: Socket, address: string): TLSSocket {
    const literals = address.includes(':') ? [address] : [address, `::ffff:${address}`];
    return new TLSSocket(socket, {
      isServer: true,
      secureContext: authority.contextFor(literals),
      SNICallback: (name, done) => done(null, authority.contextFor([name, ...literals])),
    });
  }

  return {
    async serve(address, port, service) {
      const http = createServer((request, response) => {
        // A connection that is kept could carry another case's request.
        response.setHeader('connection', 'close');
        if (request.url === '/robots.txt') response.writeHead(404, PLAIN_TEXT).end();
        else service.onRequest(request.resume(), response);
      });
      const listener = await listen(address, port);
      listeners.push(listener);
      listener.on('connection', (socket) => {
        service.onConnection();
        sockets.add(socket);
        socket.on('error', () => {}).on('close', () => sockets.delete(socket));
        socket.setTimeout(SILENCE_MS, () => socket.destroy());
        socket.once('data', (first: Buffer) => {
          socket.setTimeout(0).pause().unshift(first);
          if (first[0] === TLS_HANDSHAKE) http.emit('connection', secured(socket, address));
          else if (http.emit('connection', socket)) socket.resume();
        });
      });
      return (listener.address() as AddressInfo).port;
    },
    close() {
      for (const listener of listeners) listener.close();
      for (const socket of sockets) socket.destroy();
    },
  };
}
