import { request } from 'node:http';
import { connect, isIP, type Socket } from 'node:net';
import { connect as connectTls } from 'node:tls';
import { BlockedError } from './decision.js';
import { authorityOf, normalizeHost } from './hosts.js';
import type { Upstream } from './upstream-url.js';

export class UpstreamError extends Error {
  override name = 'UpstreamError';
}

/** Why an Atalaya proxy answered in the destination's place, from its status line and its Proxy-Status header. */
export function ownProxyError(status: number, statusText = '', proxyStatus: unknown): Error | undefined {
  const reason = String(proxyStatus).startsWith('atalaya;') && /\(([ -~]{1,400})\)$/.exec(statusText)?.[1];
  if (!reason) return undefined;
  return status === 403 ? new BlockedError('address', reason) : new UpstreamError(reason);
}

export function dialUpstream({ host, port, secure }: Upstream): Socket {
  return secure ? connectTls({ host, port, servername: isIP(host) ? undefined : host }) : connect({ host, port });
}

/** Turns a connection to the upstream proxy into one to the destination. */
export function openTunnel(socket: Socket, upstream: Upstream, host: string, port: number): Promise<void> {
  const path = authorityOf(host, port);
  return new Promise((resolve, reject) => {
    request({ method: 'CONNECT', path, headers: { host: path, ...upstream.headers }, createConnection: () => socket })
      .on('error', reject)
      .on('connect', ({ statusCode = 0, statusMessage, headers }, _socket, head) => {
        if (statusCode < 200 || statusCode > 299) {
          const refusal = ownProxyError(statusCode, statusMessage, headers['proxy-status']);
          return reject(refusal ?? new UpstreamError(`the upstream proxy answered ${statusCode} for ${path}`));
        }
        if (head.length > 0) socket.unshift(head);
        resolve();
      })
      .end();
  });
}

/**
 * The request target of plain HTTP through the upstream proxy. It is forwarded rather than tunnelled, because most
 * company proxies allow CONNECT only to port 443.
 */
export function absoluteTarget(host: string, port: number, path: string): string {
  // Without its slash, a path such as `@other.example` would become part of the authority.
  if (!path.startsWith('/')) throw new TypeError('a path sent through the upstream proxy must start with /');
  return `http://${authorityOf(normalizeHost(host) ?? 'invalid', port).replace(/:80$/, '')}${path}`;
}
