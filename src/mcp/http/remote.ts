import { randomUUID } from 'node:crypto';
import { setMaxListeners } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { isObject, type JsonObject } from '../../base/object.js';
import { valueAt } from '../../base/pointer.js';
import { describeFailure } from '../../guard/failure.js';
import type { UrlTarget } from '../../model/target.js';
import { isEventStream, textOf, whyNoEndpoint } from './bodies.js';
import { paramHeaders, routingHeaders, versionOf } from './headers.js';
import type { LoginOptions } from './login.js';
import { type Endpoint, openEndpoint } from './remote-endpoint.js';
import { Inbox, messagesIn } from './remote-inbox.js';
import { openSse } from './remote-sse.js';
import { listen, type OpenStream, readAnswers } from './remote-streams.js';

/** A two-way channel of JSON-RPC texts. It changes no message, and answers a request that fails with an error. */
export interface Remote {
  /** Resolves once the message is on its way. It never rejects. */
  send(line: string): Promise<void>;
  /** One line each. It ends when the channel is closed, or when a server of the old SSE transport hangs up. */
  messages: AsyncIterable<string>;
  close(): Promise<void>;
}

const MOST_UNDER_WAY = 1_000;
/** Separate requests can overtake each other, so the next message waits this long for a notification's receipt. */
const RECEIPT_MS = 2_000;
const GOODBYE_MS = 1_000;
const INITIALIZED = '{"jsonrpc":"2.0","method":"notifications/initialized"}';

interface Outgoing {
  line: string;
  /** The first of a batch. */
  message: JsonObject;
  /** Of the requests among them. */
  ids: unknown[];
  abort: AbortController;
}

function toOutgoing(line: string): Outgoing {
  const messages = messagesIn(line);
  const ids = messages.filter((message) => 'method' in message && 'id' in message).map(({ id }) => id);
  return { line, message: messages[0] ?? {}, ids, abort: new AbortController() };
}

class Channel implements Remote {
  readonly #closing = new AbortController();
  readonly #inbox = new Inbox(this.#closing.signal);
  readonly #endpoint: Endpoint;
  readonly #prefersSse: boolean;
  readonly #underWay = new Map<Outgoing, Promise<void>>();
  /** By tool. A schema may ask for arguments in headers. */
  readonly #schemas = new Map<unknown, unknown>();
  #handshake: Promise<void> | undefined;
  #initialize: JsonObject | undefined;
  #version: string | undefined;
  #session: string | undefined;
  #sseUrl: URL | undefined;
  #listening = new AbortController();
  #closed: Promise<void> | undefined;

  constructor(target: UrlTarget, options: LoginOptions) {
    setMaxListeners(0, this.#closing.signal);
    this.#endpoint = openEndpoint(target, { ...options, signal: this.#closing.signal });
    this.#prefersSse = target.transport === 'sse';
    options.signal?.addEventListener('abort', () => void this.close());
  }

  get messages(): AsyncIterable<string> {
    return this.#inbox.messages;
  }

  async send(line: string): Promise<void> {
    const outgoing = toOutgoing(line);
    const { message, ids } = outgoing;
    if ('method' in message) await this.#handshake;
    while (this.#underWay.size >= MOST_UNDER_WAY) await Promise.race(this.#underWay.values());
    if (this.#closing.signal.aborted) return;
    const cancelled = message.method === 'notifications/cancelled' ? this.#requestNamedBy(message) : undefined;
    // From 2026-07-28, hanging up is the cancellation.
    if (!cancelled || !versionOf(cancelled.message)) {
      const delivery = this.#start(outgoing, true);
      if (ids.length === 0) await Promise.race([delivery, sleep(RECEIPT_MS, undefined, { ref: false })]);
    }
    if (message.method === 'notifications/cancelled') this.#inbox.forget(valueAt(message, ['params', 'requestId']));
    cancelled?.abort.abort();
  }

  close(): Promise<void> {
    this.#closed ??= (async () => {
      this.#closing.abort();
      this.#listening.abort();
      for (const { abort } of this.#underWay.keys()) abort.abort();
      const goodbye = { headers: this.#sessionHeaders(), signal: AbortSignal.timeout(GOODBYE_MS), isBackground: true };
      if (this.#session) await this.#endpoint.request({ method: 'DELETE', ...goodbye }).catch(() => {});
      await this.#endpoint.close();
    })();
    return this.#closed;
  }

  #requestNamedBy(cancellation: JsonObject): Outgoing | undefined {
    const id = valueAt(cancellation, ['params', 'requestId']);
    return [...this.#underWay.keys()].find(({ ids }) => ids.length === 1 && ids[0] === id);
  }

  #start(outgoing: Outgoing, isFromClient: boolean): Promise<void> {
    const { message, ids } = outgoing;
    let onAnswered = (): void => {};
    if (message.method === 'initialize' && ids.length > 0) {
      [this.#initialize, this.#session, this.#version] = [message, undefined, undefined];
      const answered = new Promise<void>((resolve) => {
        onAnswered = resolve;
      });
      if (isFromClient) this.#handshake = answered;
    }
    for (const id of ids) {
      this.#inbox.expect(id, ({ result }) => {
        this.#learn(message, result);
        onAnswered();
        return isFromClient;
      });
    }
    const delivery = this.#deliver(outgoing, isFromClient)
      .catch((error) => this.#inbox.fail(ids, describeFailure(error)))
      .finally(() => this.#underWay.delete(outgoing));
    this.#underWay.set(outgoing, delivery);
    return delivery;
  }

  /** Notes what later requests' headers depend on. */
  #learn({ method }: JsonObject, result: unknown): void {
    if (!isObject(result)) return;
    if (method === 'initialize' && typeof result.protocolVersion === 'string') this.#version = result.protocolVersion;
    if (method !== 'tools/list' || !Array.isArray(result.tools)) return;
    for (const { name, inputSchema } of result.tools.filter(isObject)) this.#schemas.set(name, inputSchema);
  }

  #sessionHeaders(): Record<string, string> {
    return {
      ...(this.#version && { 'mcp-protocol-version': this.#version }),
      ...(this.#session && { 'mcp-session-id': this.#session }),
    };
  }

  #post({ line, message, abort }: Outgoing): Promise<Response> {
    const version = versionOf(message);
    // A client may try the newer protocol first, and then fall back with `initialize`, which resets this.
    if (version && !this.#initialize) this.#version = version;
    const { name, arguments: args } = isObject(message.params) ? message.params : ({} as JsonObject);
    const headers = {
      accept: 'application/json, text/event-stream',
      'content-type': 'application/json',
      ...this.#sessionHeaders(),
      ...(version && { 'mcp-protocol-version': version }),
      ...((version || !this.#initialize) && routingHeaders(message)),
      ...(version && message.method === 'tools/call' && paramHeaders(this.#schemas.get(name), args)),
    };
    return this.#endpoint.request({ method: 'POST', url: this.#sseUrl, headers, body: line, signal: abort.signal });
  }

  async #deliver(outgoing: Outgoing, mayRenewSession: boolean): Promise<void> {
    const { message, ids } = outgoing;
    const mayChooseTransport = message.method === 'initialize' && !this.#sseUrl;
    if (mayChooseTransport && this.#prefersSse) await this.#trySse();
    const session = this.#session;
    const response = await this.#post(outgoing);
    if (response.status === 404 && session && mayRenewSession && ids.length > 0) {
      await response.body?.cancel();
      await this.#renewSession(session);
      return this.#deliver(outgoing, false);
    }
    if (!response.ok) {
      const text = await textOf(response);
      const [answer] = messagesIn(text);
      if (answer?.jsonrpc && ids.includes(answer.id)) return this.#inbox.receive(text);
      const mayBeSse = mayChooseTransport && !this.#prefersSse && response.status < 500;
      if (mayBeSse && (await this.#trySse())) return this.#deliver(outgoing, false);
      const isRpcError = typeof valueAt(answer, ['error', 'code']) === 'number';
      return this.#inbox.fail(ids, isRpcError ? (answer?.error as JsonObject) : String(whyNoEndpoint(response)));
    }
    if (message.method === 'initialize') this.#session = response.headers.get('mcp-session-id') ?? undefined;
    if (message.method === 'notifications/initialized' && !this.#sseUrl) this.#listen();
    if (ids.length === 0 || this.#sseUrl) return void (await textOf(response));
    if (isEventStream(response)) await readAnswers(response, outgoing, this.#inbox, this.#streamOpener(false));
    else await this.#inbox.receive(await textOf(response));
    // After a 202, some servers answer on the stream that we listen to.
    if (response.status !== 202) await this.#inbox.fail(ids, whyNoEndpoint(response) ?? 'it ended without an answer');
  }

  async #trySse(): Promise<boolean> {
    const session = await openSse(this.#endpoint, this.#inbox, this.#closing.signal);
    this.#sseUrl = session?.postUrl;
    void session?.ended.then(async () => {
      await this.#inbox.fail(this.#inbox.waitingIds, 'it hung up');
      await this.close();
    });
    return session !== undefined;
  }

  /** A client on stdio cannot know that a session has ended, so its handshake is repeated for it. */
  async #renewSession(ended: string): Promise<void> {
    if (this.#session === ended) {
      const again = toOutgoing(JSON.stringify({ ...this.#initialize, id: randomUUID() }));
      this.#handshake = this.#start(again, false).then(async () => {
        if (this.#version) await this.#start(toOutgoing(INITIALIZED), false);
        // The next request then tries again.
        else this.#session = ended;
      });
    }
    await this.#handshake;
  }

  #streamOpener(isBackground: boolean): OpenStream {
    return ({ lastEventId }, signal) => {
      const resumption: Record<string, string> = lastEventId ? { 'last-event-id': lastEventId } : {};
      const headers = { accept: 'text/event-stream', ...this.#sessionHeaders(), ...resumption };
      return this.#endpoint.request({ method: 'GET', headers, signal, isBackground });
    };
  }

  #listen(): void {
    if (this.#closing.signal.aborted) return;
    this.#listening.abort();
    this.#listening = new AbortController();
    void listen(this.#inbox, this.#streamOpener(true), this.#listening.signal);
  }
}

/** Contacts nobody until the first message. Throws when the target's URL or one of its headers is malformed. */
export function openRemote(target: UrlTarget, options: LoginOptions): Remote {
  return new Channel(target, options);
}
