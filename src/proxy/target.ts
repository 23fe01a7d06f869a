import { isIPv6 } from 'node:net';
import { portOf } from '../guard/hosts.js';

export interface Target {
  host: string;
  port: number;
}

export interface ForwardTarget extends Target {
  secure: boolean;
  /** For the Host header. */
  authority: string;
  path: string;
}

// These only cut the text. The URL parser reads the authority, and the path goes on byte for byte, as signed URLs need.
const ABSOLUTE_FORM = /^(https?:\/\/)([^/\\?#@]+)([/?][^#]*)?(?:#.*)?$/i;
const AUTHORITY_FORM = /^([^/\\?#@]+):(\d+)$/;

function parse(origin: string): URL | undefined {
  try {
    const url = new URL(origin);
    return url.port === '0' ? undefined : url;
  } catch {
    return undefined;
  }
}

export function forwardTarget(requestTarget: string, hostHeader = ''): ForwardTarget | undefined {
  const [, scheme, authority, rest = ''] = ABSOLUTE_FORM.exec(requestTarget) ?? [];
  // Python's httpx leaves the brackets off an IPv6 address here, and keeps them in the Host header.
  const lostBrackets = hostHeader.startsWith('[') && hostHeader.slice(1).replace(']', '') === authority;
  const url = scheme && parse(scheme + (lostBrackets ? hostHeader : authority));
  if (!url) return undefined;
  const path = rest.startsWith('/') ? rest : `/${rest}`;
  return { host: url.hostname, port: portOf(url), secure: url.protocol === 'https:', authority: url.host, path };
}

export function tunnelTarget(requestTarget: string): Target | undefined {
  const [, host, port] = AUTHORITY_FORM.exec(requestTarget) ?? [];
  // httpx leaves them off here too, where the port always follows the last colon.
  const url = host && parse(`http://${isIPv6(host) ? `[${host}]` : host}:${port}`);
  return url ? { host: url.hostname, port: portOf(url) } : undefined;
}
