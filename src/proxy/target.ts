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
const ABSOLUTE_FORM = /^(https?:\/\/[^/\\?#@]+)([/?][^#]*)?(?:#.*)?$/i;
const AUTHORITY_FORM = /^[^/\\?#@]+:\d+$/;

function parse(origin: string): URL | undefined {
  try {
    const url = new URL(origin);
    return url.port === '0' ? undefined : url;
  } catch {
    return undefined;
  }
}

export function forwardTarget(requestTarget: string): ForwardTarget | undefined {
  const [, origin, rest = ''] = ABSOLUTE_FORM.exec(requestTarget) ?? [];
  const url = origin && parse(origin);
  if (!url) return undefined;
  const path = rest.startsWith('/') ? rest : `/${rest}`;
  return { host: url.hostname, port: portOf(url), secure: url.protocol === 'https:', authority: url.host, path };
}

export function tunnelTarget(requestTarget: string): Target | undefined {
  const url = AUTHORITY_FORM.test(requestTarget) && parse(`http://${requestTarget}`);
  return url ? { host: url.hostname, port: portOf(url) } : undefined;
}
