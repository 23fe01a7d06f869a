// The event streams of Streamable HTTP, which a server may cut and expect us to take up again.
import { setTimeout as sleep } from 'node:timers/promises';
import { eventsOf, isEventStream, type StreamPosition } from './bodies.js';
import type { Inbox } from './remote-inbox.js';

const RETRY_MS = { usual: 1_000, least: 50, most: 30_000 };
const MOST_IDLE_RESUMPTIONS = 3;
/** A stream that ends by itself leaves its connection for the next request, so it gets this long after its answer. */
const LINGER_MS = 1_000;

/** Asks for the stream that goes on from a position. */
export type OpenStream = (position: StreamPosition, signal: AbortSignal) => Promise<Response>;

function pause({ retryMs = RETRY_MS.usual }: StreamPosition, failures: number, signal: AbortSignal): Promise<void> {
  return sleep(Math.min(Math.max(retryMs, RETRY_MS.least) * 2 ** failures, RETRY_MS.most), undefined, { signal });
}

async function relay(response: Response, position: StreamPosition, inbox: Inbox, onEvent?: () => void): Promise<void> {
  for await (const { event = 'message', data } of eventsOf(response, position)) {
    if (event === 'message') await inbox.receive(data);
    onEvent?.();
  }
}

/** Relays a request's stream until these requests are answered, or it cannot be resumed. */
export async function readAnswers(
  first: Response,
  { ids, abort }: { ids: unknown[]; abort: AbortController },
  inbox: Inbox,
  openStream: OpenStream,
): Promise<void> {
  const position: StreamPosition = {};
  const isDone = (): boolean => !ids.some((id) => inbox.isWaiting(id));
  let lingering: NodeJS.Timeout | undefined;
  const hangUpWhenDone = (): void => {
    if (isDone()) lingering ??= setTimeout(() => abort.abort(), LINGER_MS);
  };
  for (let response = first, idle = 0; response.ok && idle < MOST_IDLE_RESUMPTIONS; ) {
    const before = position.lastEventId;
    await relay(response, position, inbox, hangUpWhenDone)
      .catch((error) => (!position.lastEventId || error instanceof RangeError ? Promise.reject(error) : undefined))
      .finally(() => clearTimeout(lingering));
    if (isDone() || !position.lastEventId) return;
    idle = position.lastEventId === before && position.retryMs === undefined ? idle + 1 : 0;
    await pause(position, 0, abort.signal);
    response = await openStream(position, abort.signal);
  }
}

/** Keeps a stream open for what the server says unasked, unless it has none. */
export async function listen(inbox: Inbox, openStream: OpenStream, signal: AbortSignal): Promise<void> {
  const position: StreamPosition = {};
  for (let failures = 0; !signal.aborted; failures++) {
    try {
      const response = await openStream(position, signal);
      if (response.ok && isEventStream(response)) {
        failures = 0;
        await relay(response, position, inbox);
      } else {
        await response.body?.cancel();
        if (response.status < 500 && response.status !== 409 && response.status !== 429) return;
      }
    } catch {
      // Requests report their own failures, and this stream comes back with the network or the login.
    }
    await pause(position, failures, signal).catch(() => {});
  }
}
