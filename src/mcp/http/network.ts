import { lookup } from 'node:dns/promises';
import { isIP } from 'node:net';
import { MAX_BYTES } from '../../base/limits.js';
import { describeFailure } from '../../guard/failure.js';
import type { Guard } from '../../guard/index.js';
import type { UrlTarget } from '../../model/target.js';
import { splitTarget } from './credentials.js';

const MAX_REDIRECTS = 5;
const REDIRECTS = new Set([301, 302, 303, 307, 308]);

export interface NetworkOptions {
  /** Private addresses that a server may send us to. */
  allowAddresses?: readonly string[] | undefined;
  /** Host lists for the places that a server sends us to. */
  allowHosts?: readonly string[] | undefined;
  denyHosts?: readonly string[] | undefined;
  proxyUrl?: string | undefined;
  /** An answer may take any time, and a stream may carry any number of bytes. */
  isLongLived?: boolean;
}

type Fetch = (url: string | URL, init?: RequestInit) => Promise<Response>;

/** How we reach one target, and the places that it sends us to. */
export interface Network {
  url: URL;
  /** With the user's headers, as long as the request stays on the target's origin. */
  fetchFromTarget: Fetch;
  /** For a URL that the server named. The user's headers never go there. */
  fetchNamed: Fetch;
  /** Rejects if `fetchNamed` would refuse the URL. */
  check(url: URL): Promise<void>;
  close(): Promise<void>;
}

/** The addresses that a URL spells out. A name is in the hands of whoever runs its DNS, so it spells out none. */
function literalAddresses({ hostname }: URL): string[] {
  const address = hostname.replace(/^\[|\]$/g, '');
  if (isIP(address)) return [address];
  return hostname === 'localhost' ? ['127.0.0.1', '::1'] : [];
}

export function isLoopback(url: URL): boolean {
  return literalAddresses(url).some((address) => address === '::1' || address.startsWith('127.'));
}

function refusal(url: URL, cause: string): Error {
  return new Error(
    `it sent us to ${url.origin}, which was refused: ${cause}. If you trust that place, pass --allow-address`,
  );
}

export function openNetwork(target: UrlTarget, options: NetworkOptions): Network {
  const { allowAddresses = [], allowHosts, denyHosts, proxyUrl, isLongLived } = options;
  const { url: home, headers: userHeaders } = splitTarget(target);
  const literals = literalAddresses(home);
  const guards = new Map<string, Promise<Guard>>();

  /** What the target's name resolves to now is excepted for its own origin only, so a later answer cannot move it. */
  async function newGuard(url: URL): Promise<Guard> {
    const isHome = url.origin === home.origin;
    const [{ createGuard }, resolved] = await Promise.all([
      import('../../guard/index.js'),
      isHome && literals.length === 0 ? lookup(home.hostname, { all: true }).catch(() => undefined) : [],
    ]);
    if (!resolved && !proxyUrl) {
      // The name may resolve once the user is back on their network.
      guards.delete(url.origin);
      throw new Error(`${url.hostname} does not resolve to an address`);
    }
    return createGuard({
      ...(!isHome && { allowHosts, denyHosts }),
      allowAddresses: [...allowAddresses, ...literals, ...(resolved ?? []).map(({ address }) => address)],
      proxyUrl: isLoopback(url) ? undefined : proxyUrl,
      maxBytes: isHome && isLongLived ? Number.POSITIVE_INFINITY : 2 * MAX_BYTES,
      timeoutMs: Number.POSITIVE_INFINITY,
    });
  }

  async function send(url: URL, init: RequestInit): Promise<Response> {
    const isHome = url.origin === home.origin;
    try {
      // A loopback target needs no guard, and loading one would take longer than the audit.
      if (isHome && isLoopback(home) && !isLongLived) return await fetch(url, init);
      const guard = guards.get(url.origin) ?? newGuard(url);
      guards.set(url.origin, guard);
      return await (await guard).fetch(url, init);
    } catch (error) {
      const cause = describeFailure(error);
      if (!isHome && error instanceof Error && error.name === 'BlockedError') throw refusal(url, cause);
      throw init.signal?.aborted ? error : new Error(`${url.host} could not be reached: ${cause}`);
    }
  }

  async function follow(first: string | URL, init: RequestInit, privateHeaders: Headers): Promise<Response> {
    let url = new URL(first);
    const headers = new Headers(init.headers);
    privateHeaders.forEach((value, name) => {
      if (!headers.has(name)) headers.set(name, value);
    });
    for (let hops = 0; hops <= MAX_REDIRECTS; hops++) {
      const response = await send(url, { ...init, headers, redirect: 'manual' });
      const location = REDIRECTS.has(response.status) && response.headers.get('location');
      if (!location) return response;
      await response.body?.cancel();
      // The method and body stay whatever the status: turned into a GET, a JSON-RPC request would mean nothing.
      const next = URL.parse(location, url.href);
      if (!next) throw new Error('it redirects to something that is not a URL');
      if (next.origin !== url.origin)
        for (const name of ['authorization', ...privateHeaders.keys()]) headers.delete(name);
      url = next;
    }
    throw new Error(`it redirects more than ${MAX_REDIRECTS} times`);
  }

  return {
    url: home,
    fetchFromTarget: (url, init = {}) =>
      follow(url, init, new URL(url).origin === home.origin ? userHeaders : new Headers()),
    fetchNamed: (url, init = {}) => follow(url, init, new Headers()),
    async check(url) {
      if (url.origin === home.origin) return;
      const { createAdmit } = await import('../../guard/admit.js');
      const verdict = await createAdmit({ allowAddresses: [...allowAddresses, ...literals], proxyUrl })(
        url.hostname,
        Number(url.port),
      );
      if (!verdict.allowed) throw refusal(url, verdict.reason);
    },
    async close() {
      for (const guard of guards.values()) await (await guard.catch(() => undefined))?.close();
    },
  };
}
