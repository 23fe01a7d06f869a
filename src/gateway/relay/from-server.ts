import { messageOf } from '../../base/errors.js';
import { TOO_LARGE } from '../../base/limits.js';
import { isObject, type JsonObject } from '../../base/object.js';
import { clip } from '../../base/reveal.js';
import { LIST_REQUESTS } from '../../mcp/pages.js';
import { LISTS, type ListName } from '../../model/catalog.js';
import { createMask } from '../../secrets/mask.js';
import { holdMessage } from '../announce.js';
import { callOf } from '../listings/calls.js';
import { type Filtered, filterHandshake, filterPage } from '../listings/filter.js';
import type { Gate } from './gate.js';
import { ERROR_CODE, envelopeOf, errorText, failureText, type Message, parseLine, toLine } from './message.js';
import { LINE_TOO_LONG } from './peer.js';
import { type Screened, screenContent, unscreened } from './screening.js';
import { withWarning } from './warning.js';

const LONGEST_STRAY_LINE = 2_000;
const ASKS_THE_CLIENT = ['sampling/createMessage', 'elicitation/create'];

/** The text for the client, or why there is none. */
type Outcome = { text: string } | { explanation: string };

/** A message, or the request that it answers. */
interface Origin {
  noun: string;
  method: string;
  subject?: string | undefined;
  isLogged: boolean;
}

const listAskedFor = ({ method }: Message): ListName | undefined =>
  LISTS.find((list) => LIST_REQUESTS[list].method === method);

function contentOf({ body: { jsonrpc, id, ...content } }: Message): JsonObject {
  return content;
}

async function decide(message: Message, screened: Screened, origin: Origin, gate: Gate): Promise<Outcome> {
  const { approvals, settings } = gate;
  const { noun, method, subject, isLogged } = origin;
  if (screened.decision === 'warned') {
    settings.log({ method, subject, decision: 'warned', reason: screened.rules });
    return { text: withWarning(message) };
  }
  if (screened.decision === 'held') {
    const { decision, ...facts } = screened;
    // When the user's decisions cannot be read, those that were read last stand.
    await approvals.refresh().catch(() => {});
    if (!approvals.isApproved(facts.digest)) {
      return { explanation: await holdMessage({ ...facts, noun, subject: subject ?? method }, method, settings) };
    }
  }
  if (isLogged || screened.decision === 'held') settings.log({ method, subject, decision: 'passed' });
  return { text: message.text };
}

function screen(message: Message, origin: Origin, gate: Gate, content = contentOf(message)): Promise<Outcome> {
  const screened = message.ambiguity
    ? unscreened(message.text, message.ambiguity, gate.settings)
    : screenContent(content, origin.subject ?? '', gate.settings);
  return decide(message, screened, origin, gate);
}

function filterListing(response: Message, request: Message, gate: Gate): Promise<Filtered> | undefined {
  const { result } = response.body;
  if (!isObject(result) || response.ambiguity) return undefined;
  const list = listAskedFor(request);
  if (list) return filterPage(list, request, response.text, result, gate);
  const isHandshake = request.method === 'initialize' || request.method === 'server/discover';
  return isHandshake ? filterHandshake(response.text, result, gate) : undefined;
}

export function originOf(request: Message): Origin {
  const call = callOf(request);
  const subject = call && 'name' in call ? call.name : undefined;
  return { noun: 'result', method: String(request.method), subject, isLogged: call !== undefined };
}

async function judgeResponse(response: Message, request: Message, gate: Gate): Promise<Outcome> {
  const origin = originOf(request);
  try {
    const filtering = filterListing(response, request, gate);
    if (!filtering) return await screen(response, origin, gate);
    const { text, rest } = await filtering;
    return await screen({ ...response, text }, origin, gate, { ...contentOf(response), result: rest });
  } catch (error) {
    const cause = createMask(gate.settings.secrets)(messageOf(error));
    const explanation = `Atalaya held the answer to ${origin.method}, because it could not be checked: ${cause}`;
    gate.settings.log({ method: origin.method, decision: 'held', reason: 'unscreened' });
    gate.settings.warn(explanation);
    return { explanation };
  }
}

async function onResponse(response: Message, gate: Gate): Promise<string | undefined> {
  const { pending, lister, settings } = gate;
  const request = pending.take(response.id);
  if (!request) {
    // A server answers with no ID when it could not read a request.
    if (response.id === undefined && response.body.error && !response.body.result) return onOther(response, gate);
    settings.log({ method: 'response', decision: 'refused', reason: 'it answers no request' });
    return undefined;
  }
  const outcome = await judgeResponse(response, request, gate);
  if (response.body.result && (listAskedFor(request) || callOf(request))) {
    lister.pinTheRest(envelopeOf(request), (list) => pending.all().some((other) => listAskedFor(other) === list));
  }
  return 'text' in outcome ? outcome.text : failureText(request, outcome.explanation);
}

async function onOther(message: Message, gate: Gate): Promise<string | undefined> {
  const { method = 'error', id } = message;
  for (const list of LISTS) {
    if (method === `notifications/${LIST_REQUESTS[list].capability}/list_changed`) gate.lister.noteListing(list, false);
  }
  const noun = id === undefined ? 'notification' : 'request';
  const outcome = await screen(message, { noun, method, isLogged: ASKS_THE_CLIENT.includes(method) }, gate);
  if ('text' in outcome) return outcome.text;
  if (id !== undefined) await gate.server.send(errorText(id, ERROR_CODE.internal, outcome.explanation));
  return undefined;
}

async function onMessage(message: Message, gate: Gate): Promise<string | undefined> {
  if (gate.lister.takeAnswer(message)) return undefined;
  return message.method === undefined ? onResponse(message, gate) : onOther(message, gate);
}

/** The line may have been the answer to any of them. */
async function failWaitingRequests({ pending, client, settings }: Gate): Promise<void> {
  const explanation = `Atalaya held a message of the server, because it ${TOO_LARGE}`;
  settings.warn(explanation);
  for (const request of pending.awaitingAnswers()) {
    pending.take(request.id);
    const { method, subject } = originOf(request);
    settings.log({ method, subject, decision: 'held', reason: 'unscreened' });
    await client.send(failureText(request, explanation));
  }
}

/** Passes the server's messages on, in order, until its output ends. */
export async function relayFromServer(gate: Gate): Promise<void> {
  const { client, server, settings } = gate;
  for await (const line of server.lines) {
    if (line === LINE_TOO_LONG) {
      await failWaitingRequests(gate);
      continue;
    }
    const parsed = parseLine(line);
    if (!parsed) {
      settings.warn(`not a message, so not passed on: ${clip(createMask(settings.secrets)(line), LONGEST_STRAY_LINE)}`);
      continue;
    }
    const texts: string[] = [];
    for (const message of [parsed].flat()) {
      const text = await onMessage(message, gate);
      if (text) texts.push(text);
    }
    if (texts.length > 0) await client.send(toLine(texts, Array.isArray(parsed)));
  }
}
