import dns from 'node:dns';
import { isIP, type LookupFunction } from 'node:net';
import type { AddressRange } from './addresses.js';
import type { Admission, Verdict } from './decision.js';
import { createPolicy, type PolicyOptions } from './policy.js';

export interface AdmitOptions extends PolicyOptions {
  /** Shaped like `dns.lookup`, which is the default. */
  lookup?: LookupFunction;
  /** A company's HTTP proxy that every connection goes through. Proxy variables in the environment are never read. */
  proxyUrl?: string;
}

export type Admit = (host: string, port: number) => Promise<Verdict>;

interface Answer {
  addresses: string[];
  problem?: string;
}

const LOOKUP_MS = 10_000;
// Where only the upstream proxy has a way out, the local resolver often never answers.
const LOOKUP_BESIDE_UPSTREAM_MS = 1_500;
// Names that mean something only inside a network, and that an upstream proxy would resolve inside its own.
const LOCAL_NAME = /^[^.]+$|\.(?:localhost|localdomain|local|internal|home\.arpa)$/;

function resolveName(lookup: LookupFunction, name: string, patienceMs: number): Promise<Answer> {
  let timer: NodeJS.Timeout;
  return new Promise<string[]>((resolve, reject) => {
    timer = setTimeout(() => reject(new Error('the resolver did not answer')), patienceMs).unref();
    lookup(name, { all: true }, (error, answer) => {
      if (error) reject(error);
      else resolve(Array.isArray(answer) ? answer.map((entry) => entry?.address) : answer ? [answer] : []);
    });
  })
    .then(
      (addresses) => ({ addresses }),
      (error) => ({ addresses: [], problem: String(error?.message ?? error) }),
    )
    .finally(() => clearTimeout(timer));
}

function explain(host: string, range: AddressRange): string {
  const kind = `${/^[aeiou]/.test(range) ? 'an' : 'a'} ${range} address`;
  const reason = `${host} ${isIP(host) ? 'is' : 'resolves to'} ${kind}, which is not public`;
  return range === 'benchmarking'
    ? `${reason}. Behind a fake-IP VPN, add 198.18.0.0/15 to the allowed addresses (--allow-address)`
    : reason;
}

/** Judges a destination: the host lists, then every address of one lookup. The verdict holds the addresses to dial. */
export function createAdmit(options: AdmitOptions, reportOnly = false): Admit {
  const policy = createPolicy(options);
  const lookup = options.lookup ?? (dns.lookup as LookupFunction);
  if (typeof lookup !== 'function') throw new TypeError('lookup must be a function shaped like dns.lookup');
  const upstream = options.proxyUrl !== undefined;

  return async (text, port) => {
    const listed = policy.checkHost(text);
    const host = listed.host ?? text;
    if (!listed.allowed && !(reportOnly && listed.host)) {
      return { allowed: false, host, port, code: 'host', reason: listed.reason };
    }
    const { addresses, problem }: Answer = isIP(host)
      ? { addresses: [host] }
      : await resolveName(lookup, host, upstream ? LOOKUP_BESIDE_UPSTREAM_MS : LOOKUP_MS);
    const facts: Admission = { allowed: true, host, port, addresses };
    if (!listed.allowed) facts.wouldRefuse = listed.reason;

    if (addresses.length === 0 && (!upstream || LOCAL_NAME.test(host))) {
      const reason = `${host} does not resolve to an address`;
      return { ...facts, allowed: false, code: 'address', reason, detail: problem };
    }
    for (const address of addresses) {
      // Only a plain address is dialled as it is written; anything else the socket would look up again.
      const { allowed, range } = policy.checkAddress(isIP(address) ? address : '');
      if (allowed) continue;
      const detail = range === 'invalid' ? undefined : `to permit it, add ${address} to the allowed addresses`;
      return { ...facts, allowed: false, code: 'address', reason: explain(host, range), range, detail };
    }
    return upstream ? { ...facts, upstream } : facts;
  };
}
