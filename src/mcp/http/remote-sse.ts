// The transport of protocol 2024-11-05: one stream brings all that the server says, and names where to post.
import { eventsOf, isEventStream } from './bodies.js';
import type { Endpoint } from './remote-endpoint.js';
import type { Inbox } from './remote-inbox.js';

export interface SseSession {
  postUrl: URL;
  /** Resolves when the stream has ended, and the session with it. */
  ended: Promise<void>;
}

/** Undefined when the server does not speak this transport. */
export async function openSse(endpoint: Endpoint, inbox: Inbox, signal: AbortSignal): Promise<SseSession | undefined> {
  const response = await endpoint.request({ method: 'GET', headers: { accept: 'text/event-stream' }, signal });
  if (!response.ok || !isEventStream(response)) return void (await response.body?.cancel());
  const events = eventsOf(response);
  // A server of the newer transport may open a stream too, and say nothing on it.
  const first = await Promise.race([
    events.next(),
    new Promise<undefined>((resolve) => setTimeout(resolve, 5_000, undefined).unref()),
  ]);
  if (first?.value?.event !== 'endpoint') return undefined;
  const postUrl = URL.parse(first.value.data, endpoint.url.href);
  if (postUrl?.origin !== endpoint.url.origin) throw new Error('it asks for messages at another origin');

  async function listen(): Promise<void> {
    for await (const { event = 'message', data } of events) if (event === 'message') await inbox.receive(data);
  }
  return { postUrl, ended: listen().catch(() => {}) };
}
