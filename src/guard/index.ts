import type { Agent as HttpAgent } from 'node:http';
import type { Agent as HttpsAgent } from 'node:https';
import type { Dispatcher } from 'undici';
import type { AdmitOptions } from './admit.js';
import { createHttpAgent, createHttpsAgent } from './agents.js';
import { createConnector } from './connector.js';
import type { Decision } from './decision.js';
import { createDispatcher } from './dispatcher.js';
import type { FetchInit, Transport } from './exchange.js';
import { type FetchedText, fetchText, guardedFetch } from './fetch.js';

export { type AddressRange, type AddressVerdict, classifyAddress } from './addresses.js';
export { type BlockedCode, BlockedError, type Decision } from './decision.js';
export type { FetchedText } from './fetch.js';

export interface GuardOptions extends AdmitOptions {
  /** Default 3. */
  maxRedirects?: number;
  /** Counted after decompression. Default 200,000. */
  maxBytes?: number;
  /** For the whole redirect chain and the body. Default 5,000. */
  timeoutMs?: number;
  /** Called for each new connection and each refusal. If it throws, the request fails. */
  onDecision?(decision: Decision): void;
}

export interface Guard {
  /** Takes and gives what the global `fetch` does. Reading past `maxBytes` fails. */
  fetch(input: string | URL | Request, init?: FetchInit): Promise<Response>;
  /** Downloads and decodes text, cut at `maxBytes`. */
  fetchText(input: string | URL | Request, init?: FetchInit): Promise<FetchedText>;
  /** For undici. Like the agents, it checks hosts and addresses, and leaves the limits to the client. */
  readonly dispatcher: Dispatcher;
  readonly httpAgent: HttpAgent;
  readonly httpsAgent: HttpsAgent;
  /** Ends every connection, including those in use. */
  close(): Promise<void>;
}

const OPTION_NAMES: readonly string[] = [
  ...['allowHosts', 'denyHosts', 'allowAddresses', 'lookup', 'proxyUrl'],
  ...['maxRedirects', 'maxBytes', 'timeoutMs', 'onDecision'],
];
const LONGEST_TIMER_MS = 2 ** 31 - 1;

function limit(name: string, value: number, least: number): number {
  if (value >= least && (Number.isInteger(value) || value === Number.POSITIVE_INFINITY)) return value;
  throw new TypeError(`${name} must be a whole number of at least ${least}, or Infinity`);
}

/** Throws a TypeError for a malformed or unknown option: a misspelt `allowHosts` would otherwise allow every host. */
export function createGuard(options: GuardOptions = {}): Guard {
  const unknown = Object.keys(options).find((name) => !OPTION_NAMES.includes(name));
  if (unknown) throw new TypeError(`createGuard has no option ${unknown}. It has: ${OPTION_NAMES.join(', ')}`);
  const report = (decision: Decision): void => options.onDecision?.(decision);
  const connector = createConnector(options);
  const transport: Transport = {
    maxRedirects: limit('maxRedirects', options.maxRedirects ?? 3, 0),
    maxBytes: limit('maxBytes', options.maxBytes ?? 200_000, 0),
    timeoutMs: Math.min(limit('timeoutMs', options.timeoutMs ?? 5_000, 1), LONGEST_TIMER_MS),
    dispatcher: createDispatcher(connector, report),
    admit: connector.admit,
    report,
  };
  const httpAgent = createHttpAgent(connector, report);
  const httpsAgent = createHttpsAgent(connector, report);
  return {
    fetch: (input, init) => guardedFetch(transport, input, init),
    fetchText: (input, init) => fetchText(transport, input, init),
    dispatcher: transport.dispatcher,
    httpAgent,
    httpsAgent,
    async close(): Promise<void> {
      connector.close();
      httpAgent.destroy();
      httpsAgent.destroy();
      await transport.dispatcher.destroy();
    },
  };
}
