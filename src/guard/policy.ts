import { type AddressVerdict, addressClassifier } from './addresses.js';
import { hostMatcher, normalizeHost } from './hosts.js';
import { remembering } from './remembering.js';

export interface PolicyOptions {
  /** Only these hosts, such as `docs.example.com` or `*.example.org`. Absent: any public host. Empty: none. */
  allowHosts?: readonly string[];
  /** Never these hosts, even when `allowHosts` covers them. */
  denyHosts?: readonly string[];
  /** Addresses or CIDR ranges that are allowed although they are not public. */
  allowAddresses?: readonly string[];
}

export type HostVerdict =
  | { allowed: true; host: string }
  /** `host` is the normalised host, and is absent when the text is not a host at all. */
  | { allowed: false; host?: string; reason: string };

/** The pure half of the guard: it resolves nothing and connects nowhere. */
export interface Policy {
  checkHost(host: string): HostVerdict;
  checkAddress(address: string): AddressVerdict;
}

function listOf(options: PolicyOptions, name: keyof PolicyOptions): readonly string[] | undefined {
  const list = options[name];
  if (list === undefined || (Array.isArray(list) && list.every((item) => typeof item === 'string'))) return list;
  throw new TypeError(`${name} must be an array of strings`);
}

/** Throws a TypeError that names a malformed entry, because a list that silently matches nothing protects nothing. */
export function createPolicy(options: PolicyOptions = {}): Policy {
  const isAllowed = hostMatcher(listOf(options, 'allowHosts') ?? ['*']);
  const isDenied = hostMatcher(listOf(options, 'denyHosts') ?? []);
  return {
    checkHost: remembering((text): HostVerdict => {
      const host = normalizeHost(text);
      if (!host) return { allowed: false, reason: 'the host is not a valid name or address' };
      if (isDenied(host)) return { allowed: false, host, reason: `${host} is on the list of denied hosts` };
      if (!isAllowed(host)) return { allowed: false, host, reason: `${host} is not on the list of allowed hosts` };
      return { allowed: true, host };
    }),
    checkAddress: remembering(addressClassifier(listOf(options, 'allowAddresses') ?? [])),
  };
}
