import { MAX_BYTES, TOO_LARGE } from '../../base/limits.js';
import { callOf, isKnownToPass, refusalOf } from '../listings/calls.js';
import { noticeName, noticeText } from '../listings/filter.js';
import { originOf } from './from-server.js';
import type { Gate } from './gate.js';
import { ERROR_CODE, errorText, type Message, parseLine, toLine, toolResultText } from './message.js';
import { LINE_TOO_LONG } from './peer.js';

function mayPassAtOnce(message: Message, gate: Gate): boolean {
  const call = callOf(message);
  return !call || (!message.ambiguity && !isForNotice(message, gate) && isKnownToPass(call, gate));
}

function isForNotice({ method, params }: Message, { settings }: Gate): boolean {
  return method === 'tools/call' && String(params.name).startsWith('atalaya_') && params.name === noticeName(settings);
}

/** The gateway's own answer to a request that does not go to the server. */
async function ownAnswerTo(message: Message, gate: Gate): Promise<string | undefined> {
  const call = callOf(message);
  if (!call || mayPassAtOnce(message, gate)) return undefined;
  if (isForNotice(message, gate)) return toolResultText(message, noticeText(gate), false);
  const refusal = message.ambiguity
    ? { reason: 'ambiguous', message: `Atalaya refused this call, because ${message.ambiguity}.` }
    : await refusalOf(call, message, gate);
  if (!refusal) return undefined;
  const { method, subject } = originOf(message);
  const { message: explanation, ...facts } = refusal;
  gate.settings.log({ method, subject, decision: 'refused', ...facts });
  return errorText(message.id, ERROR_CODE.invalidParams, explanation);
}

function forward(messages: Message[], isBatch: boolean, { pending, server }: Gate): Promise<void> | undefined {
  for (const message of messages) {
    if (message.method !== undefined && message.id !== undefined) pending.add(message);
    if (message.method === 'notifications/cancelled') pending.cancel(message.params.requestId);
  }
  const texts = messages.map(({ text }) => text);
  return texts.length > 0 ? server.send(toLine(texts, isBatch)) : undefined;
}

async function checkThenForward(messages: Message[], isBatch: boolean, gate: Gate): Promise<void> {
  const passing: Message[] = [];
  const answers: string[] = [];
  for (const message of messages) {
    const answer = await ownAnswerTo(message, gate);
    if (!answer) passing.push(message);
    else if (message.id !== undefined) answers.push(answer);
  }
  if (answers.length > 0) await gate.client.send(toLine(answers, isBatch));
  await forward(passing, isBatch, gate);
}

/** Passes the client's messages on, in order, until its output ends. */
export async function relayFromClient(gate: Gate): Promise<void> {
  let queue = Promise.resolve();
  let queuedCharacters = 0;
  for await (const line of gate.client.lines) {
    const parsed = line === LINE_TOO_LONG ? undefined : parseLine(line);
    if (line === LINE_TOO_LONG || !parsed) {
      const cause = line === LINE_TOO_LONG ? TOO_LARGE : 'is not a JSON-RPC message';
      await gate.client.send(errorText(undefined, ERROR_CODE.parse, `Atalaya did not pass on a line that ${cause}`));
      continue;
    }
    const [messages, isBatch] = [[parsed].flat(), Array.isArray(parsed)];
    // A call can be waiting for a listing, and the server for the client's answer before it lists. So answers never wait.
    const areAnswers = messages.every(({ method }) => method === undefined);
    if (areAnswers || (queuedCharacters === 0 && messages.every((message) => mayPassAtOnce(message, gate)))) {
      await forward(messages, isBatch, gate);
      continue;
    }
    queuedCharacters += line.length;
    queue = queue.then(async () => {
      await checkThenForward(messages, isBatch, gate);
      queuedCharacters -= line.length;
    });
    if (queuedCharacters > MAX_BYTES / 16) await queue;
  }
  await queue;
}
