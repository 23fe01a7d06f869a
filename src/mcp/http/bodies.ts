import { createParser, type EventSourceMessage } from 'eventsource-parser';
import { MAX_BYTES, TOO_LARGE } from '../../base/limits.js';

/** Where a stream of events can be taken up again, and how long its server wants us to wait first. */
export interface StreamPosition {
  lastEventId?: string;
  retryMs?: number;
}

export function isEventStream({ headers }: Response): boolean {
  return /^\s*text\/event-stream/i.test(headers.get('content-type') ?? '');
}

export async function textOf({ body }: Response): Promise<string> {
  const chunks: Uint8Array[] = [];
  let size = 0;
  for await (const chunk of body ?? []) {
    size += chunk.length;
    if (size > MAX_BYTES) throw new RangeError(`it sent a message that ${TOO_LARGE}`);
    chunks.push(chunk);
  }
  return new TextDecoder().decode(Buffer.concat(chunks));
}

/** Reads from the network only as fast as the events are taken. */
export async function* eventsOf({ body }: Response, position: StreamPosition = {}): AsyncGenerator<EventSourceMessage> {
  const events: EventSourceMessage[] = [];
  const parser = createParser({
    onEvent: (event) => events.push(event),
    onRetry(retryMs) {
      position.retryMs = retryMs;
    },
  });
  const decoder = new TextDecoder();
  let sinceLastEvent = 0;
  for await (const chunk of body ?? []) {
    parser.feed(decoder.decode(chunk, { stream: true }));
    sinceLastEvent = events.length > 0 ? 0 : sinceLastEvent + chunk.length;
    if (sinceLastEvent > MAX_BYTES) throw new RangeError(`it sent a message that ${TOO_LARGE}`);
    for (const event of events.splice(0)) {
      position.lastEventId = event.id ?? position.lastEventId;
      yield event;
    }
  }
}

/** Why an answer that holds no MCP message is no answer, if its status or type says. */
export function whyNoEndpoint({ status, headers }: Response): string | undefined {
  const isPage = /html/i.test(headers.get('content-type') ?? '');
  if (status === 403) return 'it refused access (HTTP 403)';
  if (status >= 500 || status === 429) return `it answered HTTP ${status}`;
  if (status < 300 && !isPage) return undefined;
  const answer = isPage ? `with an HTML page (HTTP ${status})` : `HTTP ${status}`;
  return `it answered ${answer}, so this is no MCP endpoint. Its path is often /mcp or /sse`;
}
