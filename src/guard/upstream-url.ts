import { unescape as percentDecode } from 'node:querystring';
import { normalizeHost, portOf } from './hosts.js';

/** The operator's own proxy. It is trusted, so its address is not judged. */
export interface Upstream {
  host: string;
  port: number;
  secure: boolean;
  /** Its credentials, if the URL had any. */
  headers: Record<string, string>;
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
