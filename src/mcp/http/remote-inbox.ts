import { once } from 'node:events';
import { PassThrough } from 'node:stream';
import { isObject, type JsonObject } from '../../base/object.js';

const INTERNAL_ERROR = -32603;

/** The messages of a text: one, a batch, or none when it is not JSON. */
export function messagesIn(text: string): JsonObject[] {
  try {
    return [JSON.parse(text)].flat().filter(isObject);
  } catch {
    return [];
  }
}

/** Takes an answer, and says whether the client gets it too. */
type OnAnswer = (answer: JsonObject) => boolean;

/** What a remote server sends, in order, and the requests that still wait for it. */
export class Inbox {
  readonly #queue = new PassThrough({ objectMode: true, highWaterMark: 1 }).setMaxListeners(0);
  readonly #waiting = new Map<unknown, OnAnswer>();
  readonly #closed: AbortSignal;

  constructor(closed: AbortSignal) {
    this.#closed = closed;
    closed.addEventListener('abort', () => this.#queue.end());
  }

  get messages(): AsyncIterable<string> {
    return this.#queue;
  }

  get waitingIds(): unknown[] {
    return [...this.#waiting.keys()];
  }

  expect(id: unknown, onAnswer: OnAnswer): void {
    this.#waiting.set(id, onAnswer);
  }

  isWaiting(id: unknown): boolean {
    return this.#waiting.has(id);
  }

  forget(id: unknown): void {
    this.#waiting.delete(id);
  }

  /** Resolves when there is room for more. Line breaks between JSON's tokens are all that changes. */
  async receive(text: string): Promise<void> {
    const messages = messagesIn(text);
    let isForClient = messages.length > 0;
    for (const message of messages) {
      const onAnswer = 'method' in message ? undefined : this.#waiting.get(message.id);
      if (onAnswer && this.#waiting.delete(message.id) && !onAnswer(message)) isForClient = false;
    }
    if (!isForClient || this.#closed.aborted || this.#queue.write(text.trim().replace(/[\r\n]+/g, ' '))) return;
    await once(this.#queue, 'drain', { signal: this.#closed }).catch(() => {});
  }

  /** Answers, in the server's place, each of these requests that still waits. */
  async fail(ids: readonly unknown[], cause: string | JsonObject): Promise<void> {
    const error = isObject(cause) ? cause : { code: INTERNAL_ERROR, message: `The remote server failed: ${cause}` };
    for (const id of ids) if (this.isWaiting(id)) await this.receive(JSON.stringify({ jsonrpc: '2.0', id, error }));
  }
}
