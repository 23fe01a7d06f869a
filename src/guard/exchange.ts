import { Readable } from 'node:stream';
import type { Dispatcher } from 'undici';
import type { Admit } from './admit.js';
import { CappedBody, decompress } from './body.js';
import { Deadline } from './deadline.js';
import { type BlockedCode, BlockedError, type Reporter, refuse } from './decision.js';
import { BAD_PORTS, type Hop, headersOf, nextHop, REDIRECT_STATUSES } from './hop.js';
import { portOf } from './hosts.js';

export type FetchInput = string | URL | Request;

/** The part of tough-cookie's jar that a redirect chain needs. */
export interface CookieJar {
  getCookieStringSync(url: string): string;
  setCookieSync(cookie: string, url: string, options: { ignoreError: boolean }): unknown;
}

export interface FetchInit extends RequestInit {
  /** Keeps the cookies that each answer sets, and sends them where they belong. */
  cookieJar?: CookieJar;
}

export interface Transport {
  dispatcher: Dispatcher;
  admit: Admit;
  report: Reporter;
  maxRedirects: number;
  maxBytes: number;
  timeoutMs: number;
}

/** The last answer of a redirect chain, with its body still to be read. */
export interface Answer {
  request: Request;
  url: URL;
  redirected: boolean;
  status: number;
  statusText: string;
  headers: Dispatcher.ResponseData['headers'];
  body: CappedBody | null;
}

const BODILESS_STATUSES = new Set([204, 205, 304]);

export function refuseUrl({ report }: Transport, url: URL, code: BlockedCode, reason: string): BlockedError {
  return refuse(report, { host: url.hostname, port: code === 'scheme' ? undefined : portOf(url), code, reason });
}

function checkUrl(transport: Transport, url: URL): void {
  if (url.protocol !== 'http:' && url.protocol !== 'https:') {
    throw refuseUrl(transport, url, 'scheme', `only http and https URLs are allowed, not ${url.protocol.slice(0, 40)}`);
  }
  if (url.username || url.password) {
    throw refuseUrl(transport, url, 'credentials', 'credentials in a URL are not allowed');
  }
}

/** A stream is sent as it comes. Any other body is kept, because a 307 or a 308 asks for it again. */
async function bodyOf(request: Request, init: RequestInit | undefined): Promise<Hop['body']> {
  const isStream = Symbol.asyncIterator in Object(init?.body);
  return isStream ? Readable.fromWeb(request.body as ReadableStream) : new Uint8Array(await request.arrayBuffer());
}

async function send(
  transport: Transport,
  hop: Hop,
  signal: AbortSignal,
  jar: CookieJar | undefined,
): Promise<Dispatcher.ResponseData> {
  const { url, method, body } = hop;
  const cookie = jar?.getCookieStringSync(url.href);
  const headers = cookie ? { cookie, ...hop.headers } : hop.headers;
  if (BAD_PORTS.has(url.port)) {
    // The destination is judged first, so that a refusal reads the same on every port.
    const verdict = await transport.admit(url.hostname, portOf(url));
    throw verdict.allowed ? new Error('bad port') : refuse(transport.report, verdict);
  }
  const path = url.pathname + url.search;
  const response = await transport.dispatcher.request({
    ...{ origin: url.origin, path, method, headers, body, signal },
    ...{ headersTimeout: 0, bodyTimeout: 0 },
  });
  // Dropping a body unread makes it emit an error.
  response.body.on('error', () => {});
  for (const line of [response.headers['set-cookie'] ?? []].flat())
    jar?.setCookieSync(line, url.href, { ignoreError: true });
  return response;
}

/** Sends a request and follows its redirects by hand, so that each hop is checked like the first. */
export async function exchange(transport: Transport, input: FetchInput, init?: FetchInit): Promise<Answer> {
  const { maxRedirects, maxBytes, timeoutMs } = transport;
  const original = typeof input === 'object' && 'url' in input ? input : undefined;
  const url = new URL(original?.url ?? String(input));
  checkUrl(transport, url);
  // The global class validates `init` and encodes every kind of body.
  const request = new Request(original ?? url, init);
  let hop: Hop = { url, method: request.method, headers: headersOf(request), body: null };
  const deadline = new Deadline(
    timeoutMs,
    () => refuseUrl(transport, hop.url, 'timeout', `the download did not finish within ${timeoutMs} ms`),
    init?.signal === undefined ? original?.signal : (init.signal ?? undefined),
  );

  let response: Dispatcher.ResponseData | undefined;
  try {
    if (request.body) hop.body = await deadline.race(bodyOf(request, init));
    for (let redirects = 0; ; redirects++) {
      response = await deadline.race(send(transport, hop, deadline.signal, init?.cookieJar));
      const { statusCode: status, statusText, headers } = response;
      const isRedirect = REDIRECT_STATUSES.has(status);
      if (isRedirect && request.redirect === 'error') throw new Error('unexpected redirect');
      if (isRedirect && request.redirect === 'follow' && headers.location !== undefined) {
        response.body.destroy();
        if (redirects === maxRedirects) {
          throw refuseUrl(transport, hop.url, 'redirects', `the URL redirects more than ${maxRedirects} times`);
        }
        hop = nextHop(hop, status, headers.location);
        checkUrl(transport, hop.url);
        continue;
      }

      hop.url.hash = '';
      const head = { request, url: hop.url, redirected: redirects > 0, status, statusText, headers };
      if (hop.method === 'HEAD' || BODILESS_STATUSES.has(status)) {
        response.body.destroy();
        deadline.end();
        return { ...head, body: null };
      }
      deadline.unref();
      const decoded = decompress(response.body, headers['content-encoding']);
      return { ...head, body: new CappedBody(decoded, maxBytes, deadline) };
    }
  } catch (error) {
    deadline.end();
    response?.body.destroy();
    if (deadline.signal.aborted) throw deadline.signal.reason;
    throw error instanceof BlockedError ? error : new TypeError('fetch failed', { cause: error });
  }
}
