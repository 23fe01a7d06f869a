import {
  auth,
  extractWWWAuthenticateParams,
  type OAuthClientProvider,
  type OAuthDiscoveryState,
  type StoredOAuthClientInformation,
  type StoredOAuthTokens,
} from '@modelcontextprotocol/client';
import { untilAborted, withDeadline } from '../../base/deadline.js';
import { messageOf } from '../../base/errors.js';
import { clip } from '../../base/reveal.js';
import type { UrlTarget } from '../../model/target.js';
import { type ConnectOptions, DEFAULT_TIMEOUT_MS } from '../connect.js';
import { type LoginCallback, listenForLogin } from './login-callback.js';
import { isLoopback, type Network, openNetwork } from './network.js';

const LOGIN_MS = 300_000;

export interface LoginOptions extends ConnectOptions {
  openPage(url: URL): void | Promise<void>;
}

/** All that a login learns. It lives in memory only. */
interface Session {
  client?: StoredOAuthClientInformation;
  discovery?: OAuthDiscoveryState;
  verifier?: string;
  page?: URL;
  tokens?: StoredOAuthTokens;
}

function providerFor(session: Session, callback: LoginCallback): OAuthClientProvider {
  const keep =
    <Key extends keyof Session>(key: Key) =>
    (value: Session[Key]): void => {
      session[key] = value;
    };
  return {
    redirectUrl: callback.url,
    clientMetadata: {
      client_name: 'Atalaya',
      redirect_uris: [callback.url],
      grant_types: ['authorization_code'],
      response_types: ['code'],
      token_endpoint_auth_method: 'none',
    },
    // The SDK would print what the server wrote.
    sdkLogger: {},
    state: () => callback.state,
    clientInformation: () => session.client,
    saveClientInformation: keep('client'),
    discoveryState: () => session.discovery,
    saveDiscoveryState: keep('discovery'),
    codeVerifier: () => session.verifier ?? '',
    saveCodeVerifier: keep('verifier'),
    redirectToAuthorization: keep('page'),
    tokens: () => session.tokens,
    saveTokens: keep('tokens'),
  };
}

async function obtainToken(
  network: Network,
  callback: LoginCallback,
  challenge: string | null,
  options: LoginOptions,
): Promise<string> {
  const { signal: outer, timeoutMs = DEFAULT_TIMEOUT_MS } = options;
  const session: Session = {};
  const provider = providerFor(session, callback);
  const { resourceMetadataUrl, scope } = extractWWWAuthenticateParams(
    new Response(null, { headers: { 'www-authenticate': challenge ?? '' } }),
  );

  function step(answer: { authorizationCode?: string; iss?: string | undefined }): Promise<unknown> {
    return withDeadline(timeoutMs, 'the authorization server did not answer in time', outer, (deadline) => {
      // The SDK shrugs off a failed discovery request and guesses on, which would bury a refusal.
      const failed = new AbortController();
      const signal = AbortSignal.any([deadline, failed.signal]);
      const fetchFn: Network['fetchNamed'] = (url, init) =>
        network.fetchNamed(url, { ...init, signal }).catch((error) => {
          failed.abort(error);
          throw error;
        });
      return untilAborted(
        auth(provider, { serverUrl: network.url, resourceMetadataUrl, scope, fetchFn, ...answer }),
        signal,
      );
    });
  }

  await step({});
  const { page } = session;
  if (!page || !(page.protocol === 'https:' || (page.protocol === 'http:' && isLoopback(page)))) {
    throw new Error('its login page is not an https address');
  }
  await network.check(page);
  const query = await withDeadline(LOGIN_MS, 'it was not finished within 5 minutes', outer, async (signal) => {
    const [answer] = await untilAborted(Promise.all([callback.answer, options.openPage(page)]), signal);
    return answer;
  });
  const authorizationCode = query.get('code');
  if (!authorizationCode) throw new Error(`the authorization server answered ${query.get('error') ?? 'with no code'}`);
  await step({ authorizationCode, iss: query.get('iss') ?? undefined });
  if (!session.tokens) throw new Error('the authorization server gave no token');
  return session.tokens.access_token;
}

/** Runs the OAuth flow that a 401's challenge asks for, and returns the target with the token among its headers. */
export async function logIn(target: UrlTarget, challenge: string | null, options: LoginOptions): Promise<UrlTarget> {
  const network = openNetwork(target, options);
  const callback = await listenForLogin();
  try {
    const token = await obtainToken(network, callback, challenge, options);
    const others = Object.entries(target.headers ?? {}).filter(([name]) => name.toLowerCase() !== 'authorization');
    return { ...target, headers: { ...Object.fromEntries(others), Authorization: `Bearer ${token}` } };
  } catch (error) {
    throw new Error(`the login failed: ${clip(messageOf(error), 400)}`);
  } finally {
    callback.close();
    await network.close();
  }
}
