import { randomBytes } from 'node:crypto';
import { untilAborted, withDeadline } from '../../base/deadline.js';
import { codeOf } from '../../base/errors.js';
import { isObject, type JsonObject } from '../../base/object.js';
import { LIST_REQUESTS, METHOD_NOT_FOUND, PageReader } from '../../mcp/pages.js';
import { LISTS, type ListName } from '../../model/catalog.js';
import type { Message } from '../relay/message.js';
import type { Peer } from '../relay/peer.js';
import type { Approvals } from './approvals.js';
import type { Listings } from './listings.js';

/** Many servers have no templates, and some of those never answer for them. */
const patienceFor = (list: ListName): number => (list === 'resourceTemplates' ? 5_000 : 30_000);

/** Asks the server for a list on the gateway's own behalf, when the client has not asked for all of it. */
export class Lister {
  readonly #server: Peer;
  readonly #listings: Listings;
  readonly #approvals: Approvals;
  readonly #idPrefix = `atalaya-${randomBytes(4).toString('hex')}-`;
  readonly #answers = new Map<unknown, (answer: Message) => void>();
  readonly #closed = new AbortController();
  /** Lists that are known whole, and that the server has not said to have changed since. */
  readonly #current = new Set<ListName>();
  readonly #tried = new Set<ListName>();
  #requests = 0;

  constructor(server: Peer, listings: Listings, approvals: Approvals) {
    this.#server = server;
    this.#listings = listings;
    this.#approvals = approvals;
  }

  isCurrent(list: ListName): boolean {
    return this.#current.has(list);
  }

  noteListing(list: ListName, isCurrent: boolean): void {
    if (isCurrent) this.#current.add(list);
    else this.#current.delete(list);
  }

  /** True when the message answers one of the gateway's own requests, and so is not for the client. */
  takeAnswer(message: Message): boolean {
    if (message.method !== undefined || !String(message.id).startsWith(this.#idPrefix)) return false;
    this.#answers.get(message.id)?.(message);
    return true;
  }

  /** Its errors hold none of the server's text. */
  async list(list: ListName, envelope: JsonObject | undefined): Promise<void> {
    const { method } = LIST_REQUESTS[list];
    const reader = new PageReader((name, params, signal) => this.#ask(name, { ...params, _meta: envelope }, signal));
    const values: unknown[] = [];
    this.#tried.add(list);
    await withDeadline(patienceFor(list), `${method} was not answered in time`, this.#closed.signal, async (signal) => {
      try {
        for await (const page of reader.newEntries(method, list, signal)) for (const value of page) values.push(value);
      } catch (error) {
        if (codeOf(error) !== METHOD_NOT_FOUND || values.length > 0) throw error;
      }
    });
    await this.#listings.take(list, values, { isFirst: true, isLast: true });
    this.#current.add(list);
  }

  /** A list that no client asks for at first use could otherwise change unnoticed until one does. */
  pinTheRest(envelope: JsonObject | undefined, isBeingListed: (list: ListName) => boolean): void {
    for (const list of LISTS) {
      if (this.#tried.has(list) || !this.#approvals.isUnread(list) || isBeingListed(list)) continue;
      // One that fails stays unread, and is pinned when it first comes.
      this.list(list, envelope).catch(() => {});
    }
  }

  close(): void {
    this.#closed.abort(new Error('the server ended'));
  }

  async #ask(method: string, params: JsonObject, signal = this.#closed.signal): Promise<JsonObject> {
    const id = `${this.#idPrefix}${++this.#requests}`;
    try {
      const answered = new Promise<Message>((resolve) => this.#answers.set(id, resolve));
      void this.#server.send(JSON.stringify({ jsonrpc: '2.0', id, method, params }));
      const { body, ambiguity } = await untilAborted(answered, signal);
      if (isObject(body.result) && !ambiguity) return body.result;
      const error = new Error(ambiguity ? `in the answer to ${method}, ${ambiguity}` : `${method} failed`);
      throw Object.assign(error, { code: codeOf(body.error) });
    } finally {
      this.#answers.delete(id);
    }
  }
}
