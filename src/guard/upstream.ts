import { request } from 'node:http';
import { connect, isIP, type Socket } from 'node:net';
import { unescape as percentDecode } from 'node:querystring';
import { connect as connectTls } from 'node:tls';
import { authorityOf, normalizeHost, portOf } from './hosts.js';

/** The operator's own proxy. It is trusted, so its address is not judged. */
export interface Upstream {
  host: string;
  port: number;
  secure: boolean;
  /** Its credentials, if the URL had any. */
  headers: Record<string, string>;
}

export class UpstreamError extends Error {
  override name = 'UpstreamError';
}

export function parseUpstream(proxyUrl: string): Upstream {
  const url = URL.canParse(proxyUrl) ? new URL(proxyUrl) : undefined;
  const host = url && /^https?:$/.test(url.protocol) && normalizeHost(url.hostname);
  // The value is not repeated, because it may hold a password.
  if (!url || !host) throw new TypeError('the proxy URL must look like http://proxy.example:3128 (http or https)');
  const credentials = Buffer.from(percentDecode(`${url.username}:${url.password}`)).toString('base64');
  return {
    host,
    port: portOf(url),
    secure: url.protocol === 'https:',
    headers: url.username || url.password ? { 'proxy-authorization': `Basic ${credentials}` } : {},
  };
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
      .on('connect', ({ statusCode = 0 }, _socket, head) => {
        if (statusCode < 200 || statusCode > 299) {
          return reject(new UpstreamError(`the upstream proxy answered ${statusCode} for ${path}`));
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
