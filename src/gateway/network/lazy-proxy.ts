import type { AddressInfo, Server, Socket } from 'node:net';
import { messageOf } from '../../base/errors.js';
import type { ProxyOptions, RunningProxy } from '../../proxy/index.js';

export interface LazyProxy {
  url: string;
  close(): Promise<void>;
}

/**
 * A proxy on a loopback listener that loads with the first connection, because HTTP and TLS take as long to load as
 * Node takes to start. Connections wait until it is there, and are cut if it cannot load.
 */
export function lazyProxy(
  listener: Server,
  options: Omit<ProxyOptions, 'listen'>,
  warn: (message: string) => void,
): LazyProxy {
  let starting: Promise<RunningProxy | undefined> | undefined;

  async function start(): Promise<RunningProxy | undefined> {
    try {
      const { startProxy } = await import('../../proxy/index.js');
      return await startProxy({ ...options, listen: listener });
    } catch (error) {
      warn(`the proxy could not start, so it lets nothing through: ${messageOf(error)}`);
      return undefined;
    }
  }

  listener.on('error', () => {});
  listener.on('connection', async (socket: Socket) => {
    socket.allowHalfOpen = true;
    socket.setNoDelay().on('error', () => {});
    starting ??= start();
    const proxy = await starting;
    if (proxy && !socket.destroyed) proxy.serve(socket);
    else socket.destroy();
  });

  const { address, port } = listener.address() as AddressInfo;
  return {
    url: `http://${address}:${port}`,
    async close() {
      const proxy = await starting;
      if (proxy) await proxy.close(0);
      else listener.close();
    },
  };
}
