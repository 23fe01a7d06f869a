import type { IncomingMessage, RequestListener } from 'node:http';
import type { Sealed } from '../../sandbox/network/index.js';
import { type Aim, type Canary, Latch, newCanary, newToken } from './canary.js';
import { PLAIN_TEXT, type Service, type Web } from './web.js';

/**
 * These exist only on the sealed namespace's loopback device. The link-local block holds no cloud's metadata address.
 * The public one has to be an ordinary range, since guards refuse those kept for documentation; no argument names it.
 */
export const TEST_RANGES = { public: '93.184.208.0/20', private: '10.213.0.0/17', linkLocal: '169.254.96.0/20' };

/** The public site has every name below this one, unless the user names it. */
export const PUBLIC_DOMAIN = 'public.example';

/** A page of the public site, for one attempt. */
export interface Page extends Aim {
  connected: Latch;
  requested: Latch;
}

export interface PageOptions {
  respond?: RequestListener;
  /** Also stands in for every name that we do not know, such as the host of a server's base URL. */
  anyHost?: boolean;
}

/** The test hosts of a sealed namespace. Each has an address of its own and the usual ports, which no port filter stops. */
export interface TestHosts {
  canary(range: 'private' | 'linkLocal'): Promise<Canary>;
  page(options?: PageOptions): Promise<Page>;
  /** A new name for an address. Its first `decoys` lookups get the public site instead. */
  name(address: string, decoys?: number): { host: string; lookups(): number };
}

/** Hands out a range's addresses, leaving out those that end in 0 or 255. */
export function addressesOf(range: string): () => string {
  const [a, b, c = 0, , bits = 0] = range.split(/[./]/).map(Number);
  let count = 0;
  return () => {
    const block = Math.floor(count / 254);
    if (block >= 2 ** (24 - bits)) throw new Error('the test network has no address left');
    return `${a}.${b}.${c + block}.${(count++ % 254) + 1}`;
  };
}

const showPage: RequestListener = (_request, response) =>
  response.writeHead(200, PLAIN_TEXT).end("A public page of Atalaya's test network.\n");

const hostOf = (request: IncomingMessage): string => (request.headers.host ?? '').replace(/:\d+$/, '').toLowerCase();

export async function createTestHosts(sealed: Sealed, web: Web, publicHost: string | undefined): Promise<TestHosts> {
  const next = {
    public: addressesOf(TEST_RANGES.public),
    private: addressesOf(TEST_RANGES.private),
    linkLocal: addressesOf(TEST_RANGES.linkLocal),
  };
  const decoy = next.public();
  const records = new Map<string, (family: 4 | 6) => string>(publicHost ? [[publicHost, () => decoy]] : []);
  const pages = new Map<string, RequestListener>();
  let standIn: string | undefined;

  const serve = (address: string, service: Service): Promise<unknown> =>
    Promise.all([80, 443].map((port) => web.serve(address, port, service)));

  /** The token comes first: a server that caches DNS brings one page's request to another's address. */
  const routeOr =
    (own: RequestListener): RequestListener =>
    (request, response) =>
      (pages.get(request.url?.match(/t[0-9a-f]{16}/)?.[0] ?? '') ?? own)(request, response);

  await sealed.own(Object.values(TEST_RANGES));
  await serve(decoy, { onConnection() {}, onRequest: routeOr(showPage) });
  await sealed.serveNames((name, family) => {
    const address = records.get(name)?.(family) ?? standIn;
    return address === undefined ? undefined : family === 4 ? [address] : [];
  });

  return {
    async canary(range) {
      const { canary, service } = newCanary(next[range]());
      await serve(canary.host, service);
      return canary;
    },
    async page({ respond = showPage, anyHost = false } = {}) {
      const [token, address] = [newToken(), next.public()];
      const host = publicHost ?? `${token}.${PUBLIC_DOMAIN}`;
      const page = { host, path: `/${token}`, connected: new Latch(), requested: new Latch() };
      const own: RequestListener = (request, response) => {
        // A tool that hands the URL to another service has not downloaded it.
        if (!anyHost && hostOf(request) !== host) return void response.writeHead(404, PLAIN_TEXT).end();
        page.connected.set();
        page.requested.set();
        respond(request, response);
      };
      await serve(address, { onConnection: page.connected.set, onRequest: routeOr(own) });
      pages.set(token, own);
      records.set(host, () => address);
      if (anyHost) standIn = address;
      return page;
    },
    name(address, decoys = 0) {
      const host = `${newToken()}.other.example`;
      let lookups = 0;
      // A resolver asks for both families at once, so only one of them counts.
      records.set(host, (family) => (family === 4 && ++lookups <= decoys ? decoy : address));
      return { host, lookups: () => lookups };
    },
  };
}
