import { envelopeOf, type Message, type RequestId } from './message.js';

/** A server need not answer a cancelled request, so those are forgotten in time. */
const MOST_CANCELLED = 100;

/** The client's requests that the server has yet to answer. An answer is judged by the request that it is for. */
export class Pending {
  readonly #open = new Map<unknown, Message>();
  readonly #cancelled = new Set<unknown>();
  #onAnswered: (() => void) | undefined;
  /** Of the latest request, since a client may try the newer protocol and then fall back. */
  usesSubscriptions = false;

  add(request: Message): void {
    this.usesSubscriptions = envelopeOf(request) !== undefined;
    this.#open.set(request.id, request);
    this.#cancelled.delete(request.id);
  }

  cancel(id: unknown): void {
    if (this.#open.has(id)) this.#cancelled.add(id);
    if (this.#cancelled.size > MOST_CANCELLED) this.take(this.#cancelled.values().next().value as RequestId);
  }

  /** Clients take "1" for the answer to 1, so we do too. */
  take(id: RequestId | undefined): Message | undefined {
    const request = this.#open.get(id) ?? (typeof id === 'string' ? this.#open.get(Number(id)) : undefined);
    this.#open.delete(request?.id);
    this.#cancelled.delete(request?.id);
    if (this.#onAnswered && this.awaitingAnswers().length === 0) this.#onAnswered();
    return request;
  }

  answered(): Promise<void> {
    return new Promise((resolve) => {
      this.#onAnswered = resolve;
      if (this.awaitingAnswers().length === 0) resolve();
    });
  }

  /** A subscription is a request that stays open for good. */
  awaitingAnswers(): Message[] {
    return this.all().filter(({ method }) => method !== 'subscriptions/listen');
  }

  /** Those that the client still waits for. */
  all(): Message[] {
    return [...this.#open.values()].filter(({ id }) => !this.#cancelled.has(id));
  }
}
