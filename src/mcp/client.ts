import {
  Client,
  type JSONRPCMessage,
  type RequestOptions,
  SERVER_INFO_META_KEY,
  type Transport,
} from '@modelcontextprotocol/client';
import { untilAborted } from '../base/deadline.js';
import { isObject } from '../base/object.js';
import { valueAt } from '../base/pointer.js';
import { VERSION } from '../base/version.js';
import { ANY_RESULT, NO_SDK_TIMEOUT, shieldList } from './requests.js';

/** Protocol versions before 2026-07-28 are `legacy`. They begin with `initialize`, and later ones do not. */
export type Era = 'legacy' | 'modern' | 'either';

const NEGOTIATION = { legacy: 'legacy', modern: { pin: '2026-07-28' }, either: 'auto' } as const;

const MOST_ANSWERS_A_SECOND = 100;
const LONGEST_ID = 256;

/** Answers queue up in our memory when a server asks without reading them, so a flood of requests gets none. */
function createFloodFilter(): (message: JSONRPCMessage) => boolean {
  let second = 0;
  let answered = 0;
  return (message) => {
    if (!('method' in message && 'id' in message)) return true;
    const now = Math.floor(performance.now() / 1000);
    if (now !== second) [second, answered] = [now, 0];
    return String(message.id).length <= LONGEST_ID && ++answered <= MOST_ANSWERS_A_SECOND;
  };
}

/** Shows each message to `admit` before the SDK, which replaces the transport's handler during a handshake. */
function filterIncoming(transport: Transport, admit: (message: JSONRPCMessage) => boolean): void {
  let filtered: Transport['onmessage'];
  Object.defineProperty(transport, 'onmessage', {
    get: () => filtered,
    set(handle: Transport['onmessage']) {
      filtered = handle && ((message, extra) => admit(message) && handle(message, extra));
    },
  });
}

export async function shakeHands(
  transport: Transport,
  era: Era,
  signal: AbortSignal,
  onError: (error: Error) => void,
): Promise<Client> {
  signal.throwIfAborted();
  const client = new Client({ name: 'atalaya', version: VERSION }, { versionNegotiation: { mode: NEGOTIATION[era] } });
  // The SDK would drop unknown members of `serverInfo` and refuse an untidy one, and an auditor must see both.
  const request = client.request.bind(client) as (message: { method: string }, ...rest: unknown[]) => Promise<unknown>;
  client.request = ((message: { method: string }, ...rest: unknown[]) =>
    message.method === 'initialize' ? request(message, ANY_RESULT, ...rest) : request(message, ...rest)) as never;
  let discoveredInfo: unknown;
  const isWithinLimit = createFloodFilter();
  const listRequests = new Set<number>();
  const send = transport.send.bind(transport);
  transport.send = (message, sendOptions) => {
    if ('method' in message && 'id' in message && message.method.endsWith('/list'))
      listRequests.add(Number(message.id));
    return send(message, sendOptions);
  };
  filterIncoming(transport, (message) => {
    discoveredInfo ??= valueAt(message, ['result', '_meta', SERVER_INFO_META_KEY]);
    if ('result' in message && isObject(message.result) && listRequests.delete(Number(message.id))) {
      message.result = shieldList(message.result);
    }
    return isWithinLimit(message);
  });
  client.onerror = onError;
  const options: RequestOptions = { signal, timeout: NO_SDK_TIMEOUT };
  // The SDK's version probe does not listen to the signal, but it ends when its transport does.
  const hangUp = (): void => void transport.close();
  signal.addEventListener('abort', hangUp);
  try {
    await untilAborted(client.connect(transport, options), signal);
    if (client.getDiscoverResult()) client.getServerVersion = () => discoveredInfo as never;
    return client;
  } catch (error) {
    await transport.close();
    throw error;
  } finally {
    signal.removeEventListener('abort', hangUp);
  }
}

/** The SDK drops a message that it cannot read, and would leave us waiting for that answer until the deadline. */
export function failOnBadMessage(fail: (cause: string) => void): (error: Error) => void {
  return (error) => {
    if (error instanceof SyntaxError) fail('it sent a message that is not valid JSON');
    else if (error.name === 'ZodError' || error.message.startsWith('Unknown message type')) {
      fail('it sent JSON that is not a JSON-RPC message');
    }
  };
}

/** A transport for a second client, which gets all that this one receives from now on. Closing it leaves this one open. */
export function takeOver(transport: Transport): Transport {
  const second: Transport = {
    start: async () => {},
    send: (message) => transport.send(message),
    close: async () => second.onclose?.(),
  };
  transport.onmessage = (message) => second.onmessage?.(message);
  return second;
}
