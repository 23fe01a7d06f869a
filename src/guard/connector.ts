import { connect, isIP, type LookupFunction, type Socket } from 'node:net';
import { type Admit, type AdmitOptions, createAdmit } from './admit.js';
import { BlockedError, type Reporter } from './decision.js';
import { Roster } from './roster.js';
import { dialUpstream, openTunnel } from './upstream.js';
import { parseUpstream, type Upstream } from './upstream-url.js';

export interface Destination {
  host: string;
  port: number;
  /** With an upstream proxy: ask it for a tunnel, rather than hand back the connection to the proxy itself. */
  tunnel: boolean;
  report: Reporter;
  /** Starts TLS on the connection. The handshake is then part of the attempt, and of its time limit. */
  startTls?(socket: Socket, host: string): Socket;
}

export type Connected = (...result: [error: Error, socket: null] | [error: null, socket: Socket]) => void;

/** The only place where the guard opens a socket. */
export interface Connector {
  readonly upstream: Upstream | undefined;
  readonly admit: Admit;
  /** Resolves, judges and dials. Calls back once, never synchronously. The function that it returns gives up. */
  connect(destination: Destination, callback: Connected): () => void;
  /** Gives up every attempt under way, and refuses new ones. */
  close(): void;
}

const CONNECT_MS = 10_000;

function failure(code: string, message: string): Error {
  return Object.assign(new Error(message), { code });
}

/** The socket gets the addresses that were judged and never asks DNS itself, so rebinding has no window. */
function dial(host: string, port: number, addresses: string[]): Socket {
  const answers = addresses.map((address) => ({ address, family: isIP(address) }));
  const lookup: LookupFunction = (_name, _options, callback) => process.nextTick(callback, null, answers);
  return connect({ host, port, lookup, autoSelectFamily: true });
}

export function createConnector(options: AdmitOptions, reportOnly = false): Connector {
  const admit = createAdmit(options, reportOnly);
  const upstream = options.proxyUrl === undefined ? undefined : parseUpstream(options.proxyUrl);
  const attempts = new Roster<() => void>();
  let isClosed = false;

  function connectTo({ host, port, tunnel, report, startTls }: Destination, callback: Connected): () => void {
    let socket: Socket | undefined;
    let timer: NodeJS.Timeout | undefined;
    let isSettled = false;
    const settle = (error?: Error): void => {
      if (isSettled) return;
      isSettled = true;
      leave();
      clearTimeout(timer);
      if (error) {
        socket?.destroy();
        process.nextTick(callback, error, null);
      } else callback(null, socket as Socket);
    };
    const giveUp = (): void => {
      if (!isSettled) settle(failure('ECONNABORTED', 'the connection attempt was given up'));
    };
    const leave = attempts.add(giveUp);
    if (isClosed) {
      settle(failure('ECONNABORTED', 'the guard is closed'));
      return giveUp;
    }

    admit(host, port)
      .then((verdict) => {
        // The listener gets a copy: what it does to the list must not change where the socket goes.
        report({ ...verdict, addresses: verdict.addresses?.slice() });
        if (!verdict.allowed) throw new BlockedError(verdict.code, verdict.reason);
        if (isSettled) return;
        const dialled = upstream ? dialUpstream(upstream) : dial(verdict.host, port, verdict.addresses);
        socket = dialled;
        timer = setTimeout(() => settle(failure('ETIMEDOUT', `connecting to ${verdict.host} timed out`)), CONNECT_MS);
        // This listener stays, so that an error before the next owner adds its own cannot end the process.
        dialled.setNoDelay(true).on('error', settle);
        const secure = (): void => {
          if (!startTls || isSettled) return void settle();
          try {
            socket = startTls(dialled, verdict.host).on('error', settle).once('secureConnect', settle);
          } catch (badTlsOption) {
            settle(badTlsOption as Error);
          }
        };
        dialled.once(upstream?.secure ? 'secureConnect' : 'connect', () => {
          if (upstream && tunnel) openTunnel(dialled, upstream, verdict.host, port).then(secure, settle);
          else secure();
        });
      })
      .catch(settle);
    return giveUp;
  }

  return {
    upstream,
    admit,
    connect: connectTo,
    close(): void {
      isClosed = true;
      for (const giveUp of attempts.items()) giveUp();
    },
  };
}
