import { Client, type RequestOptions, type Transport } from '@modelcontextprotocol/client';
import { untilAborted } from '../base/deadline.js';
import { VERSION } from '../base/version.js';
import { ANY_RESULT, NO_SDK_TIMEOUT } from './requests.js';

export type Era = 'legacy' | 'modern' | 'either';

const NEGOTIATION = { legacy: 'legacy', modern: { pin: '2026-07-28' }, either: 'auto' } as const;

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
  client.onerror = onError;
  const options: RequestOptions = { signal, timeout: NO_SDK_TIMEOUT };
  // The SDK's version probe does not listen to the signal, but it ends when its transport does.
  const hangUp = (): void => void transport.close();
  signal.addEventListener('abort', hangUp);
  try {
    await untilAborted(client.connect(transport, options), signal);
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
