import { isIPv6 } from 'node:net';
import { portOf } from '../guard/hosts.js';
import { remembering } from '../guard/remembering.js';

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

const parse = remembering((origin): Omit<ForwardTarget, 'path'> | undefined => {
  const url = URL.canParse(origin) ? new URL(origin) : undefined;
  if (!url || url.port === '0') return undefined;
  return { host: url.hostname, port: portOf(url), secure: url.protocol === 'https:', authority: url.host };
});

export function forwardTarget(requestTarget: string, hostHeader = ''): ForwardTarget | undefined {
  const [, scheme, authority, rest = ''] = ABSOLUTE_FORM.exec(requestTarget) ?? [];
  // Python's httpx leaves the brackets off an IPv6 address here, and keeps them in the Host header.
  const lostBrackets = hostHeader.startsWith('[') && hostHeader.slice(1).replace(']', '') === authority;
  const origin = scheme && parse(scheme + (lostBrackets ? hostHeader : authority));
  if (!origin) return undefined;
  const path = rest.startsWith('/') ? rest : `/${rest}`;
  return { host: origin.host, port: origin.port, secure: origin.secure, authority: origin.authority, path };
}

export function tunnelTarget(requestTarget: string): Target | undefined {
  const [, host, port] = AUTHORITY_FORM.exec(requestTarget) ?? [];
  // httpx leaves them off here too, where the port always follows the last colon.
  return host ? parse(`http://${host.includes(':') && isIPv6(host) ? `[${host}]` : host}:${port}`) : undefined;
}
