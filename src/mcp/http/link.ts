import { type Client, SSEClientTransport, StreamableHTTPClientTransport } from '@modelcontextprotocol/client';
import { untilAborted } from '../../base/deadline.js';
import { MAX_BYTES, TOO_LARGE } from '../../base/limits.js';
import type { UrlTarget } from '../../model/target.js';
import { type Era, failOnBadMessage, shakeHands } from '../client.js';
import { type Link, LoginNeededError } from '../link.js';
import { whyNoEndpoint } from './bodies.js';
import { hasCredentials } from './credentials.js';
import { type NetworkOptions, openNetwork } from './network.js';

const GOODBYE_MS = 1_000;

/** Some older servers answer the newer era's first request with a 500, so the plain handshake gets a try of its own. */
const ATTEMPTS: { transport: 'http' | 'sse'; era: Era }[] = [
  { transport: 'http', era: 'either' },
  { transport: 'http', era: 'legacy' },
  { transport: 'sse', era: 'legacy' },
];

function withSizeLimit(response: Response, onTooLarge: () => void): Response {
  if (!response.body) return response;
  let size = 0;
  const counter = new TransformStream<Uint8Array, Uint8Array>({
    transform(chunk, stream) {
      size += chunk.length;
      if (size <= MAX_BYTES) return stream.enqueue(chunk);
      onTooLarge();
      stream.terminate();
    },
  });
  return new Response(response.body.pipeThrough(counter), response);
}

export interface HttpOptions extends NetworkOptions {
  /** Try only Streamable HTTP before 2026-07-28. */
  onlyLegacy?: boolean;
}

export function httpLink(target: UrlTarget, options: HttpOptions): Link {
  const network = openNetwork(target, options);
  const broken = new AbortController();
  const fail = (cause: string): void => broken.abort(new Error(cause));
  let lastResponse: Response | undefined;
  let opened: { client: Client; transport: SSEClientTransport | StreamableHTTPClientTransport } | undefined;

  async function fetchForSdk(url: string | URL, init?: RequestInit): Promise<Response> {
    // Streamable HTTP opens a stream for notifications, which a server may refuse and which we do not need.
    const isOptional = opened?.transport instanceof StreamableHTTPClientTransport && (init?.method ?? 'GET') !== 'POST';
    try {
      lastResponse = await network.fetchFromTarget(url, init);
    } catch (error) {
      if (!init?.signal?.aborted && !isOptional) broken.abort(error);
      throw error;
    }
    if (lastResponse.status === 401 && !isOptional) {
      broken.abort(new LoginNeededError(lastResponse.headers.get('www-authenticate'), hasCredentials(target)));
    }
    return withSizeLimit(lastResponse, () => fail(`it sent an answer that ${TOO_LARGE}`));
  }

  return {
    async open(signal) {
      let firstFailure: unknown;
      // The type in a config is often wrong or outdated, so it only sets the order.
      const attempts = ATTEMPTS.filter(
        ({ transport, era }) => !options.onlyLegacy || (transport === 'http' && era === 'legacy'),
      );
      for (const attempt of target.transport === 'sse' ? attempts.toReversed() : attempts) {
        const Transport = attempt.transport === 'sse' ? SSEClientTransport : StreamableHTTPClientTransport;
        const transport = new Transport(network.url, { fetch: fetchForSdk, redirectPolicy: 'follow' });
        try {
          opened = { client: await shakeHands(transport, attempt.era, signal, failOnBadMessage(fail)), transport };
          return { client: opened.client, transport: attempt.transport };
        } catch (error) {
          signal.throwIfAborted();
          const cause = lastResponse && whyNoEndpoint(lastResponse);
          if (attempt.era === 'legacy') firstFailure ??= cause ? new Error(cause) : error;
        }
      }
      throw firstFailure;
    },
    broken: broken.signal,
    warnings: () => [],
    stderr: () => '',
    async close() {
      if (opened?.transport instanceof StreamableHTTPClientTransport && !broken.signal.aborted) {
        await untilAborted(opened.transport.terminateSession(), AbortSignal.timeout(GOODBYE_MS)).catch(() => {});
      }
      await opened?.client.close();
      await network.close();
    },
  };
}
