import { APIConnectionError, APIError } from 'openai';
import { messageOf } from '../base/errors.js';
import { ReviewFailure } from './failure.js';
import type { Settings } from './settings.js';

const TOO_LONG = /context[ _](?:length|size|window)|(?:prompt|input) is too long|request too large/i;
const FILTERED = /content_filter|content_policy_violation|invalid_prompt/;
const LONGEST_WAIT_MS = 60_000;

/** All that an error says about its cause, which services put in different members. */
export function wordsOfError({ code, param, type, message }: APIError): string {
  return [code, param, type, message].join(' ');
}

/** How long to wait before asking again, unless that is of no use. */
export function retryDelay(error: APIError, retries: number): number | undefined {
  const { status = 0, headers } = error;
  const isPassing = status === 408 || status === 429 || status >= 500;
  if (!isPassing || error.code === 'insufficient_quota' || TOO_LONG.test(wordsOfError(error))) return undefined;
  const after = headers?.get('retry-after') ?? '';
  const asked = [
    Number.parseFloat(headers?.get('retry-after-ms') ?? ''),
    Number.parseFloat(after) * 1000,
    Date.parse(after) - Date.now(),
  ].find(Number.isFinite);
  const delay = Math.max(0, asked ?? 500 * 2 ** retries);
  return delay <= LONGEST_WAIT_MS ? delay : undefined;
}

function rootCause(error: unknown): unknown {
  if (error instanceof AggregateError) return rootCause(error.errors[0]);
  return error instanceof Error && error.cause ? rootCause(error.cause) : error;
}

function explainStatus(status: number, { credential, model, service }: Settings): string {
  if (status === 401 || status === 403) {
    return credential
      ? 'the endpoint refused the key'
      : 'the endpoint wants a key, and OPENAI_API_KEY is sent only if OPENAI_BASE_URL names this address';
  }
  if (status === 404) return `check the address and the ${service === 'azure' ? 'deployment' : 'model'} "${model}"`;
  if (status === 429) return 'the rate limit or the quota is used up';
  return 'the endpoint answered with an error';
}

export function toFailure(error: unknown, settings: Settings): ReviewFailure {
  const cause = rootCause(error);
  if (cause instanceof ReviewFailure) return cause;
  if (error instanceof APIConnectionError) {
    return new ReviewFailure('endpoint', `could not reach ${settings.baseUrl}: ${messageOf(cause)}`);
  }
  // A parser's message quotes a piece of the text, and a piece of a key cannot be masked.
  if (error instanceof SyntaxError)
    return new ReviewFailure('endpoint', "the endpoint's answer could not be read: it is not valid JSON");
  if (!(error instanceof APIError)) {
    return new ReviewFailure('endpoint', `the endpoint's answer could not be read: ${messageOf(error)}`);
  }
  const { status = 0, message } = error;
  const words = wordsOfError(error);
  if (status >= 300 && status < 400) {
    return new ReviewFailure(
      'endpoint',
      `the endpoint redirects (${status}), which is never followed: give its final address`,
    );
  }
  if (FILTERED.test(words)) {
    return new ReviewFailure(
      'batch',
      `the service's content filter blocked the text, as it may an injection (${message})`,
    );
  }
  if (status === 413 || TOO_LONG.test(words)) {
    return new ReviewFailure('size', `the model's context is too small (${message})`);
  }
  return new ReviewFailure('endpoint', `${explainStatus(status, settings)} (${message})`);
}
