import { connect, isIP, type Server, type Socket } from 'node:net';
import { hostname } from 'node:os';
import { UsageError } from '../../base/errors.js';
import { normalizeHost } from '../../guard/hosts.js';
import type { ProxyDecision } from '../../proxy/index.js';
import type { Sealed } from '../../sandbox/network/index.js';
import { OWN_NAME_ADDRESS } from '../../sandbox/network/names.js';

/** One TCP route out of the namespace. */
export interface Route {
  host: string;
  port: number;
}

export interface Forwarding {
  /** Where each route's name leads inside. */
  addresses: Map<string, string>;
  close(): void;
}

export function parseRoute(text: string): Route {
  const [, written = '', port] = /^(\[.+\]|[^:]+):(\d{1,5})$/.exec(text) ?? [];
  const host = normalizeHost(written);
  if (!host || !/^[\w.:-]+$/.test(host) || !(Number(port) >= 1 && Number(port) <= 65_535)) {
    throw new UsageError(`--forward takes host:port, such as db.example.com:5432, not ${JSON.stringify(text)}`);
  }
  return { host, port: Number(port) };
}

/** An address stays itself, and the names in the namespace's hosts file keep their address. */
function insideAddress(host: string, position: number): string {
  if (isIP(host)) return host;
  if (host === 'localhost') return '127.0.0.1';
  return host === hostname().toLowerCase() ? OWN_NAME_ADDRESS : `127.77.${position >> 7}.${(position % 128) + 1}`;
}

/** Listens inside under each route's own host and port, so that the server's settings need no change. */
export async function forward(
  sealed: Sealed,
  routes: Route[],
  onDecision: (decision: ProxyDecision) => void,
): Promise<Forwarding> {
  const hosts = [...new Set(routes.map(({ host }) => host))];
  const addresses = new Map(hosts.map((host, position) => [host, insideAddress(host, position)]));
  const foreign = [...addresses.values()].filter((address) => !/^127\.|^::1$/.test(address));
  if (foreign.length > 0) await sealed.own(foreign);

  const listeners = new Map<string, Server>();
  const sockets = new Set<Socket>();
  function join(inner: Socket, { host, port }: Route): void {
    onDecision({ method: 'FORWARD', allowed: true, host, port });
    const outer = connect({ host, port, noDelay: true }).on('error', (error) =>
      onDecision({ method: 'FORWARD', allowed: true, host, port, detail: error.message }),
    );
    for (const [from, to] of [[inner, outer] as const, [outer, inner] as const]) {
      sockets.add(from);
      from.allowHalfOpen = true;
      from.on('error', () => to.destroy()).on('close', () => sockets.delete(from));
      from.setNoDelay().pipe(to);
    }
  }
  const close = (): void => {
    for (const listener of listeners.values()) listener.close();
    for (const socket of sockets) socket.destroy();
  };

  async function listen(address: string, route: Route): Promise<void> {
    const key = `${address} ${route.port}`;
    if (listeners.has(key)) return;
    listeners.set(
      key,
      (await sealed.listen(address, route.port)).on('connection', (socket) => join(socket, route)),
    );
  }

  try {
    for (const route of routes) {
      await listen(addresses.get(route.host) as string, route);
      // A client may take either of localhost's addresses, where the machine has both.
      if (route.host === 'localhost') await listen('::1', route).catch(() => {});
    }
  } catch (error) {
    close();
    throw error;
  }
  return { addresses, close };
}
