import type { UrlTarget } from '../../model/target.js';
import { splitTarget } from './credentials.js';
import type { LoginOptions } from './login.js';
import { openNetwork } from './network.js';
import { StoredLogin } from './stored-login.js';

/** The first token may be stale, and so may one that another process left. */
const MOST_RENEWALS = 2;

export interface EndpointRequest {
  method: 'GET' | 'POST' | 'DELETE';
  headers: Record<string, string>;
  body?: string;
  signal: AbortSignal;
  /** Default: the server's own. */
  url?: URL;
  /** Nothing that the user asked for waits on it, so it never opens a login page. */
  isBackground?: boolean;
}

/** A remote server's HTTP endpoint, with the user's headers or their stored login. */
export interface Endpoint {
  url: URL;
  request(request: EndpointRequest): Promise<Response>;
  close(): Promise<void>;
}

export function openEndpoint(target: UrlTarget, options: LoginOptions): Endpoint {
  const network = openNetwork(target, { ...options, isLongLived: true });
  const hasOwnCredentials = splitTarget(target).headers.has('authorization');
  const login = hasOwnCredentials ? undefined : new StoredLogin(target.name, network, options);

  async function request({ url = network.url, isBackground, ...init }: EndpointRequest): Promise<Response> {
    for (let renewals = 0; ; renewals++) {
      const token = await login?.token();
      const headers = token ? { ...init.headers, authorization: `Bearer ${token}` } : init.headers;
      const response = await network.fetchFromTarget(url, { ...init, headers });
      const challenge = response.headers.get('www-authenticate');
      const needsMoreScope = response.status === 403 && /error="?insufficient_scope/.test(challenge ?? '');
      if (response.status !== 401 && !(needsMoreScope && login && renewals === 0)) return response;
      await response.body?.cancel();
      if (!login) throw new Error('it refused the credentials that it was given (HTTP 401)');
      if (isBackground || renewals === MOST_RENEWALS || (renewals > 0 && login.isFresh)) {
        throw new Error('it refused the token of the login (HTTP 401)');
      }
      await login.renew(token, challenge, needsMoreScope);
    }
  }

  return { url: network.url, request, close: network.close };
}
