import type { Server } from 'node:net';
import type { Sandbox } from '../../sandbox/bubblewrap.js';
import { CannotSeal, type Sealed, seal } from '../../sandbox/network/index.js';

/** Every unicast address, made local to the sealed namespace, so that a connection to one comes to our listeners. */
const EVERY_ADDRESS = [
  '1.0.0.1/8',
  '2.0.0.1/7',
  '4.0.0.1/6',
  '8.0.0.1/5',
  '16.0.0.1/4',
  '32.0.0.1/3',
  '64.0.0.1/2',
  '128.0.0.1/2',
  '192.0.0.1/3',
];
const WEB_PORTS = [80, 443];
const MOST_HOSTS = 100;

/** A network that leads nowhere, and notes where its programs wanted to go. */
export interface DeadNetwork extends Pick<Sandbox, 'enter' | 'flags'> {
  /** The hosts that were tried since the last call. */
  takeHosts(): string[];
  /** Why none can be noted. */
  blindness?: string;
  close(): void;
}

export async function openDeadNetwork(): Promise<DeadNetwork> {
  let sealed: Sealed;
  try {
    sealed = await seal();
  } catch (error) {
    if (!(error instanceof CannotSeal)) throw error;
    return { flags: ['--unshare-net'], takeHosts: () => [], blindness: error.message, close() {} };
  }
  const [hosts, listeners] = [new Set<string>(), [] as Server[]];
  const note = (host: string): undefined => void (hosts.size < MOST_HOSTS && hosts.add(host));
  const close = (): void => {
    for (const listener of listeners) listener.close();
    sealed.close();
  };
  try {
    await sealed.own(EVERY_ADDRESS);
    await sealed.serveNames(note);
    for (const port of WEB_PORTS) {
      const listener = await sealed.listen('0.0.0.0', port);
      listeners.push(listener);
      listener.on('connection', (socket) => {
        if (socket.localAddress && !socket.localAddress.startsWith('127.')) note(socket.localAddress);
        socket.on('error', () => {}).resetAndDestroy();
      });
    }
    sealed.stopMakingSockets();
  } catch (error) {
    close();
    throw error;
  }
  return {
    enter: sealed.enter,
    takeHosts() {
      const taken = [...hosts].sort();
      hosts.clear();
      return taken;
    },
    close,
  };
}
