import { once } from 'node:events';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo, Socket } from 'node:net';
import { authorityOf } from '../guard/hosts.js';
import { createHandlers } from './handlers.js';
import { PROXY_DEFAULTS, type ProxyOptions } from './options.js';

export type { ProxyDecision, ProxyOptions } from './options.js';

export interface RunningProxy {
  /** `http://host:port`, or `unix:` and the socket's path. */
  url: string;
  /** Absent on a Unix socket. */
  port?: number;
  /** Stops listening, gives requests and tunnels under way `graceMs` to finish, and then cuts them. */
  close(graceMs?: number): Promise<void>;
}

const HEADERS_MS = 30_000;
const KEEP_ALIVE_MS = 65_000;
const MOST_PIPELINED = 64;

export async function startProxy(options: ProxyOptions): Promise<RunningProxy> {
  const { idleMs = PROXY_DEFAULTS.idleMs, maxConnections = PROXY_DEFAULTS.maxConnections } = options;
  const handlers = createHandlers(options, idleMs);
  /** Each open connection, with the number of its requests that are not answered yet. */
  const clients = new Map<Socket, number>();
  const server = createServer({
    insecureHTTPParser: false,
    requireHostHeader: false,
    // An upload may take as long as it keeps moving, but headers may not drip.
    requestTimeout: 0,
    headersTimeout: Math.min(idleMs, HEADERS_MS),
    connectionsCheckingInterval: Math.min(idleMs, 5_000),
    keepAliveTimeout: Math.min(idleMs, KEEP_ALIVE_MS),
  });
  server.timeout = idleMs;
  server.maxConnections = maxConnections;

  function countRequest(socket: Socket, change: number): number {
    const open = (clients.get(socket) ?? 0) + change;
    if (clients.has(socket)) clients.set(socket, open);
    return open;
  }

  server.on('connection', (socket) => {
    clients.set(socket, 0);
    socket.on('close', () => clients.delete(socket));
  });
  server.on('drop', (peer) => {
    const reason = `more than ${maxConnections} connections are open`;
    options.onDecision?.({ client: peer?.remoteAddress, allowed: false, host: '', code: 'limit', reason });
  });
  server.on('request', (request: IncomingMessage, response: ServerResponse) => {
    const { socket } = request;
    if (countRequest(socket, 1) > MOST_PIPELINED) return void socket.destroy();
    response.on('finish', () => {
      if (countRequest(socket, -1) === 0 && !server.listening) socket.destroySoon();
    });
    // Pipelined requests wait for their turn, so that one connection never holds many to destinations.
    if (response.socket) handlers.request(request, response);
    else response.once('socket', () => process.nextTick(handlers.request, request, response));
  });
  server.on('connect', (request: IncomingMessage, socket: Socket, head: Buffer) => {
    // Behind an unanswered request, the tunnel's bytes would mix with that answer.
    if (countRequest(socket, 1) > 1) socket.destroy();
    else handlers.connect(request, socket, head);
  });

  await once(server.listen(options.listen), 'listening');
  // Running out of file descriptors fails one accept, and must not end the proxy.
  server.on('error', (error) =>
    options.onDecision?.({ allowed: false, host: '', code: 'limit', reason: error.message }),
  );
  const closed = new Promise((resolve) => server.once('close', resolve));
  const bound = server.address() as AddressInfo | string;

  return {
    ...(typeof bound === 'string'
      ? { url: `unix:${bound}` }
      : { url: `http://${authorityOf(bound.address, bound.port)}`, port: bound.port }),
    async close(graceMs = PROXY_DEFAULTS.graceMs): Promise<void> {
      if (server.listening) server.close();
      for (const [socket, open] of clients) if (open === 0) socket.destroySoon();
      const cut = setTimeout(() => {
        for (const socket of clients.keys()) socket.destroy();
      }, graceMs);
      await closed;
      clearTimeout(cut);
      handlers.close();
    },
  };
}
