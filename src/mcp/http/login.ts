import {
  auth,
  computeScopeUnion,
  extractWWWAuthenticateParams,
  type OAuthClientProvider,
  type OAuthDiscoveryState,
  OAuthError,
  type StoredOAuthClientInformation,
  type StoredOAuthTokens,
} from '@modelcontextprotocol/client';
import { untilAborted, withDeadline } from '../../base/deadline.js';
import { messageOf } from '../../base/errors.js';
import { clip } from '../../base/reveal.js';
import type { UrlTarget } from '../../model/target.js';
import { createMask } from '../../secrets/mask.js';
import { DEFAULT_TIMEOUT_MS } from '../connect.js';
import { listenForLogin } from './login-callback.js';
import type { LoginClient } from './login-client.js';
import { isLoopback, type Network, type NetworkOptions, openNetwork } from './network.js';

const LOGIN_MS = 300_000;

export interface LoginOptions extends NetworkOptions {
  openPage(url: URL): void | Promise<void>;
  client?: LoginClient | undefined;
  signal?: AbortSignal | undefined;
  /** For each exchange with the authorization server. */
  timeoutMs?: number | undefined;
}

/** What a login leaves, and a refresh needs. A pre-registered client's secret is not part of it. */
export interface Grant {
  registration?: StoredOAuthClientInformation;
  discovery?: OAuthDiscoveryState;
  tokens?: StoredOAuthTokens;
}

interface Attempt extends Grant {
  redirectUrl: string;
  state: string;
  /** Asks for a refresh token. */
  isKept: boolean;
  /** The authorization server of an earlier login. */
  knownIssuer?: string | undefined;
  verifier?: string;
  page?: URL;
}

function providerFor(attempt: Attempt, { id, secret, metadataUrl }: LoginClient = {}): OAuthClientProvider {
  const keep =
    <Key extends keyof Attempt>(key: Key) =>
    (value: Attempt[Key]): void => {
      attempt[key] = value;
    };
  return {
    redirectUrl: attempt.redirectUrl,
    clientMetadataUrl: metadataUrl,
    clientMetadata: {
      client_name: 'Atalaya',
      redirect_uris: [attempt.redirectUrl],
      grant_types: attempt.isKept ? ['authorization_code', 'refresh_token'] : ['authorization_code'],
      response_types: ['code'],
      token_endpoint_auth_method: 'none',
    },
    // The SDK would print what the server wrote.
    sdkLogger: {},
    state: () => attempt.state,
    clientInformation(context) {
      const { knownIssuer = context?.issuer } = attempt;
      if (secret && knownIssuer !== context?.issuer) {
        throw new Error(`the server names a new authorization server, and the client's secret is for ${knownIssuer}`);
      }
      return id ? { client_id: id, client_secret: secret, issuer: context?.issuer } : attempt.registration;
    },
    saveClientInformation: keep('registration'),
    discoveryState: () => attempt.discovery,
    saveDiscoveryState: keep('discovery'),
    codeVerifier: () => attempt.verifier ?? '',
    saveCodeVerifier: keep('verifier'),
    redirectToAuthorization: keep('page'),
    tokens: () => attempt.tokens,
    saveTokens: keep('tokens'),
  };
}

/** Takes the flow as far as it goes without the user. */
function advance(
  network: Network,
  attempt: Attempt,
  options: LoginOptions,
  request: Omit<Parameters<typeof auth>[1], 'serverUrl'>,
): ReturnType<typeof auth> {
  const { signal: outer, timeoutMs = DEFAULT_TIMEOUT_MS } = options;
  return withDeadline(timeoutMs, 'the authorization server did not answer in time', outer, (deadline) => {
    // The SDK shrugs off a failed discovery request and guesses on, which would bury a refusal.
    const failed = new AbortController();
    const signal = AbortSignal.any([deadline, failed.signal]);
    const fetchFn: Network['fetchNamed'] = (url, init) =>
      network.fetchNamed(url, { ...init, signal }).catch((error) => {
        failed.abort(error);
        throw error;
      });
    const provider = providerFor(attempt, options.client);
    return untilAborted(auth(provider, { serverUrl: network.url, fetchFn, ...request }), signal);
  });
}

function loginError(error: unknown, { tokens, registration }: Grant, { client }: LoginOptions): Error {
  const secrets = [client?.secret, registration?.client_secret, tokens?.access_token, tokens?.refresh_token];
  // The SDK quotes a parser's excerpt of an answer, and a piece of a secret cannot be masked.
  const message = messageOf(error).replace(/(?:SyntaxError: )?Unexpected token.*/s, 'its answer is not JSON');
  const cause = clip(createMask(secrets.filter((secret) => secret !== undefined))(message), 400);
  const advice = /dynamic client registration/i.test(cause) ? '. Pass --client-id or --client-metadata-url' : '';
  return new Error(`the login failed: ${cause}${advice}`);
}

/** Sends the user to the login page that a challenge leads to. With `earlier`, the grant is meant to be kept. */
export async function signIn(
  network: Network,
  challenge: string | null,
  options: LoginOptions,
  earlier?: Grant,
): Promise<Grant> {
  const asked = extractWWWAuthenticateParams(new Response(null, { headers: { 'www-authenticate': challenge ?? '' } }));
  const further = asked.error === 'insufficient_scope' ? [earlier?.tokens?.scope, asked.scope] : [];
  const scope = computeScopeUnion(options.client?.scope ?? asked.scope, ...further);
  const request = { resourceMetadataUrl: asked.resourceMetadataUrl, scope };
  const callback = await listenForLogin(options.client?.callbackPort);
  const { url: redirectUrl, state } = callback;
  const attempt: Attempt = { redirectUrl, state, isKept: earlier !== undefined, knownIssuer: earlier?.tokens?.issuer };
  try {
    await advance(network, attempt, options, request);
    const { page } = attempt;
    if (!page || !(page.protocol === 'https:' || (page.protocol === 'http:' && isLoopback(page)))) {
      throw new Error('its login page is not an https address');
    }
    await network.check(page);
    const [query] = await withDeadline(LOGIN_MS, 'it was not finished within 5 minutes', options.signal, (signal) =>
      untilAborted(Promise.all([callback.answer, options.openPage(page)]), signal),
    );
    const authorizationCode = query.get('code');
    if (!authorizationCode)
      throw new Error(`the authorization server answered ${query.get('error') ?? 'with no code'}`);
    await advance(network, attempt, options, { ...request, authorizationCode, iss: query.get('iss') ?? undefined });
    const { registration, discovery, tokens } = attempt;
    if (!tokens) throw new Error('the authorization server gave no token');
    return { registration, discovery, tokens: { scope, ...tokens } };
  } catch (error) {
    throw loginError(error, attempt, options);
  } finally {
    callback.close();
  }
}

/** Undefined when the grant has ended, so that the user must sign in again. */
export async function refresh(network: Network, grant: Grant, options: LoginOptions): Promise<Grant | undefined> {
  if (!grant.tokens?.refresh_token) return undefined;
  // Without a redirect, the SDK would take this for a flow between machines.
  const attempt: Attempt = { ...grant, redirectUrl: 'http://127.0.0.1/callback', state: '', isKept: true };
  try {
    if ((await advance(network, attempt, options, {})) !== 'AUTHORIZED') return undefined;
    return { ...grant, tokens: { ...grant.tokens, ...attempt.tokens } };
  } catch (error) {
    if (error instanceof OAuthError) return undefined;
    throw loginError(error, attempt, options);
  }
}

/** Signs in for one use, and returns the target with the token among its headers. Nothing is stored. */
export async function logIn(target: UrlTarget, challenge: string | null, options: LoginOptions): Promise<UrlTarget> {
  const network = openNetwork(target, options);
  try {
    const { tokens } = await signIn(network, challenge, options);
    const others = Object.entries(target.headers ?? {}).filter(([name]) => name.toLowerCase() !== 'authorization');
    return { ...target, headers: { ...Object.fromEntries(others), Authorization: `Bearer ${tokens?.access_token}` } };
  } finally {
    await network.close();
  }
}
