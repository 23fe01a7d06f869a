import { createHash } from 'node:crypto';
import type { CappedBody } from './body.js';
import { type Answer, exchange, type FetchInit, type FetchInput, refuseUrl, type Transport } from './exchange.js';

export interface FetchedText {
  /** After redirects. */
  url: string;
  status: number;
  /** The Content-Type header, or '' without one. */
  contentType: string;
  text: string;
  /** The body was longer than `maxBytes`, and `text` is its start. */
  truncated: boolean;
}

function streamOf(body: CappedBody, tooLarge: () => Error): ReadableStream<Uint8Array> {
  return new ReadableStream({
    type: 'bytes',
    async pull(controller): Promise<void> {
      const chunk = await body.read();
      // A copy, because a byte stream takes over the memory that it is given.
      if (chunk) return controller.enqueue(new Uint8Array(chunk));
      if (body.truncated) throw tooLarge();
      controller.close();
      (controller.byobRequest as { respond(bytes: number): void } | undefined)?.respond(0);
    },
    cancel: () => body.cancel(),
  });
}

/** Subresource Integrity: one digest of the strongest algorithm named has to match. */
function checkIntegrity(bytes: Uint8Array, integrity: string): void {
  const digests = [...integrity.matchAll(/(sha(?:256|384|512))-([\w+/-]+)/gi)];
  const algorithms = digests.map(([, algorithm = '']) => algorithm.toLowerCase());
  const strongest = algorithms.sort().at(-1);
  if (!strongest) return;
  const actual = createHash(strongest).update(bytes).digest();
  if (digests.some(([, , digest = '']) => actual.equals(Buffer.from(digest, 'base64')))) return;
  throw new TypeError('fetch failed', { cause: new Error('integrity mismatch') });
}

/** Adds what only `fetch` can set on a Response, and keeps it on clones. */
function asFetched(response: Response, answer: Answer): Response {
  const { clone } = response;
  return Object.defineProperties(response, {
    url: { value: answer.url.href },
    redirected: { value: answer.redirected },
    type: { value: 'basic' },
    status: { value: answer.status },
    statusText: { value: answer.statusText },
    clone: { value: () => asFetched(clone.call(response), answer) },
  });
}

export async function guardedFetch(transport: Transport, input: FetchInput, init?: FetchInit): Promise<Response> {
  const answer = await exchange(transport, input, init);
  const { body, request, url } = answer;
  const tooLarge = (): Error =>
    refuseUrl(transport, url, 'size', `the response is larger than ${transport.maxBytes} bytes`);

  let content: ReadableStream<Uint8Array> | Uint8Array | null;
  if (body && request.integrity) {
    content = await body.readAll();
    if (body.truncated) throw tooLarge();
    checkIntegrity(content, request.integrity);
  } else content = body && streamOf(body, tooLarge);

  // Some sites answer 999, which the constructor refuses.
  const response = new Response(content, { status: Math.min(answer.status, 599) });
  for (const [name, values = []] of Object.entries(answer.headers)) {
    for (const value of typeof values === 'string' ? [values] : values) response.headers.append(name, value);
  }
  return asFetched(response, answer);
}

export async function fetchText(transport: Transport, input: FetchInput, init?: FetchInit): Promise<FetchedText> {
  // The tables of legacy charsets are loaded only by those who ask for text.
  const { decodeText } = await import('./text.js');
  const { url, status, headers, body, request } = await exchange(transport, input, init);
  const contentType = [headers['content-type'] ?? ''].flat().at(-1) ?? '';
  const bytes = (await body?.readAll()) ?? new Uint8Array();
  checkIntegrity(bytes, request.integrity);
  const text = decodeText(bytes, contentType);
  const truncated = body?.truncated ?? false;
  // The cut may fall inside a character.
  return { url: url.href, status, contentType, text: truncated ? text.replace(/\ufffd$/, '') : text, truncated };
}
