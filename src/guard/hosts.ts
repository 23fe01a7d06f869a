import { isIP } from 'node:net';
import { domainToASCII } from 'node:url';
import ipaddr from './ipaddr.cjs';

// The URL parser would stop at these or drop them, and so read only a part of the text.
const NOT_IN_A_HOST = /[\s/\\?#@]/;
const LONGEST_NAME = 253;

/**
 * The one form in which a host is matched and dialled: lower case, Punycode, no trailing dot, and an address in its
 * canonical spelling without brackets. Undefined when the text is not a host.
 */
export function normalizeHost(text: string): string | undefined {
  if (typeof text !== 'string' || text.length > 4 * LONGEST_NAME || NOT_IN_A_HOST.test(text)) return undefined;
  const isBracketed = text.startsWith('[');
  if (isBracketed && !text.endsWith(']')) return undefined;
  const parsed = domainToASCII(text.includes(':') && !isBracketed ? `[${text}]` : text);
  if (parsed.startsWith('[')) {
    const address = ipaddr.IPv6.parse(parsed.slice(1, -1));
    return address.isIPv4MappedAddress() ? address.toIPv4Address().toString() : parsed.slice(1, -1);
  }
  const name = parsed.endsWith('.') ? parsed.slice(0, -1) : parsed;
  return name.length > LONGEST_NAME || name.split('.').includes('') ? undefined : name;
}

/** `host:port` as a URL or a CONNECT request writes it. */
export function authorityOf(host: string, port: number): string {
  return `${host.includes(':') ? `[${host}]` : host}:${port}`;
}

export function portOf(url: URL): number {
  return Number(url.port || (url.protocol === 'https:' ? 443 : 80));
}

/** A test for normalised hosts. `*.example.org` covers every name below example.org, and `*` every host. */
export function hostMatcher(patterns: readonly string[]): (host: string) => boolean {
  const exact = new Set<string>();
  const suffixes: string[] = [];
  for (const pattern of patterns) {
    const text = pattern.trim();
    if (text === '*') {
      suffixes.push('');
      continue;
    }
    const isWildcard = text.startsWith('*.');
    const host = normalizeHost(isWildcard ? text.slice(2) : text);
    if (!host || !/^[\w.:-]+$/.test(host) || (isWildcard && isIP(host))) {
      throw new TypeError(
        `${JSON.stringify(pattern)} is not a host pattern. Write docs.example.com or *.example.com, with no scheme, port or path`,
      );
    }
    if (isWildcard) suffixes.push(`.${host}`);
    else exact.add(host);
  }
  return (host) => exact.has(host) || suffixes.some((suffix) => host.endsWith(suffix));
}
