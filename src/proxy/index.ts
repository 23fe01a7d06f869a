import { once } from 'node:events';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo, Socket } from 'node:net';
import { MAX_HEADER_BYTES } from '../guard/hop.js';
import { authorityOf } from '../guard/hosts.js';
import { Clients } from './clients.js';
import { createHandlers } from './handlers.js';
import { PROXY_DEFAULTS, type ProxyOptions } from './options.js';

export type { ProxyDecision, ProxyOptions } from './options.js';

export interface RunningProxy {
  /** `http://host:port`, or `unix:` and the socket's path. */
  url: string;
  /** Absent on a Unix socket. */
  port?: number;
  /** Serves a connection that the listener accepted before it was taken over. */
  serve(socket: Socket): void;
  /** Stops listening, gives requests and tunnels under way `graceMs` to finish, and then cuts them. */
  close(graceMs?: number): Promise<void>;
}

const HEADERS_MS = 30_000;
const MOST_PIPELINED = 64;

export async function startProxy(options: ProxyOptions): Promise<RunningProxy> {
  const { idleMs = PROXY_DEFAULTS.idleMs, maxConnections = PROXY_DEFAULTS.maxConnections } = options;
  const handlers = createHandlers(options);
  const server = createServer({
    insecureHTTPParser: false,
    maxHeaderSize: MAX_HEADER_BYTES,
    requireHostHeader: false,
    // An upload may take as long as it keeps moving, but headers may not drip.
    requestTimeout: 0,
    headersTimeout: Math.min(idleMs, HEADERS_MS),
    connectionsCheckingInterval: Math.min(idleMs, 5_000),
    // The idle limit covers the time between requests too.
    keepAliveTimeout: 0,
  });
  server.maxConnections = maxConnections;

  await once(server.listen(options.listen), 'listening');

  const clients = new Clients(idleMs);
  server.on('connection', (socket) => clients.add(socket));
  server.on('drop', (peer) => {
    const reason = `more than ${maxConnections} connections are open`;
    options.onDecision?.({ client: peer?.remoteAddress, allowed: false, host: '', code: 'limit', reason });
  });
  server.on('request', (request: IncomingMessage, response: ServerResponse) => {
    const { socket } = request;
    if (clients.count(socket, 1) > MOST_PIPELINED) return void socket.destroy();
    response.on('finish', () => {
      if (clients.count(socket, -1) === 0 && !server.listening) socket.destroySoon();
    });
    // Pipelined requests wait for their turn, so that one connection never holds many to destinations.
    if (response.socket) handlers.request(request, response);
    else response.once('socket', () => process.nextTick(handlers.request, request, response));
  });
  server.on('connect', (request: IncomingMessage, socket: Socket, head: Buffer) => {
    // Behind an unanswered request, the tunnel's bytes would mix with that answer.
    if (clients.count(socket, 1) > 1) socket.destroy();
    else handlers.connect(request, socket, head);
  });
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
    serve: (socket) => void server.emit('connection', socket),
    async close(graceMs = PROXY_DEFAULTS.graceMs): Promise<void> {
      if (server.listening) server.close();
      clients.closeUnused();
      const cut = setTimeout(() => clients.closeAll(), graceMs);
      await closed;
      clearTimeout(cut);
      clients.closeAll();
      handlers.close();
    },
  };
}
