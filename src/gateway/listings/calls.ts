// Decides whether a client's request may reach the server.
import { messageOf } from '../../base/errors.js';
import { isObject } from '../../base/object.js';
import type { ListName } from '../../model/catalog.js';
import { idOf } from '../../model/held.js';
import { explainHold } from '../announce.js';
import type { Gate } from '../relay/gate.js';
import { envelopeOf, type Message } from '../relay/message.js';
import type { Entry } from './entries.js';

/** What a request asks for. A resource's URI is an argument, and so has no place in the log. */
export type Call = { list: 'tools' | 'prompts'; name: string } | { list: 'resourceTemplates'; uri: string };

export interface Refusal {
  reason: string;
  /** For the client. */
  message: string;
  id?: string;
}

export function callOf({ method, params }: Message): Call | undefined {
  if (method === 'tools/call') return { list: 'tools', name: String(params.name) };
  if (method === 'prompts/get') return { list: 'prompts', name: String(params.name) };
  if (method === 'resources/read' || method === 'resources/subscribe') {
    return { list: 'resourceTemplates', uri: String(params.uri) };
  }
  const { ref } = params;
  const isForPrompt = method === 'completion/complete' && isObject(ref) && ref.type === 'ref/prompt';
  return isForPrompt ? { list: 'prompts', name: String(ref.name) } : undefined;
}

/** Takes each expression for any text, so it errs towards a match. A pattern built from a server's text could hang. */
function fitsTemplate(uri: string, template: string): boolean {
  const [start = '', ...literals] = template.split(/\{[^{}]*\}/);
  const end = literals.pop();
  if (end === undefined) return uri === start;
  let offset = start.length;
  for (const literal of literals) {
    const found = uri.indexOf(literal, offset);
    if (found < 0) return false;
    offset = found + literal.length;
  }
  return uri.startsWith(start) && uri.slice(offset).endsWith(end);
}

function entriesFor(call: Call, { listings }: Gate): [ListName, Entry[]][] {
  if ('name' in call) return [[call.list, listings.entriesOf(call.list).filter(({ name }) => name === call.name)]];
  return [
    ['resources', listings.entriesOf('resources').filter(({ name }) => name === call.uri)],
    [call.list, listings.entriesOf(call.list).filter(({ name }) => fitsTemplate(call.uri, name))],
  ];
}

function refusalOfListed(call: Call, gate: Gate): Refusal | undefined {
  const { approvals, listings, settings } = gate;
  if (call.list === 'tools' && approvals.isSwitchedOff(call.name)) {
    return { reason: 'switched-off', message: 'Atalaya refused this call, because the user switched the tool off.' };
  }
  const [held] = entriesFor(call, gate).flatMap(([list, entries]) => listings.heldAmong(list, entries));
  return held && { reason: held.reason, id: idOf(held), message: explainHold(held, settings) };
}

function isUnlisted(call: Call, { listings }: Gate): call is Extract<Call, { name: string }> {
  return 'name' in call && !listings.entriesOf(call.list).some(({ name }) => name === call.name);
}

/** The server answers for a name that it never listed. But it may not get a call through by ceasing to list it. */
function refusalOfUnlisted(call: Call, gate: Gate): Refusal | undefined {
  if (!isUnlisted(call, gate)) return undefined;
  if (!gate.approvals.mustBeListed(call.list, call.name) && !gate.listings.wasEverHeld(call.name)) return undefined;
  return { reason: 'not-listed', message: 'Atalaya refused this call, because the server lists nothing of that name.' };
}

/** The usual case, which needs no waiting. */
export function isKnownToPass(call: Call, gate: Gate): boolean {
  return gate.lister.isCurrent(call.list) && !isUnlisted(call, gate) && !refusalOfListed(call, gate);
}

/** Looks again at what the server lists and at what the user has decided, since either may have changed. */
export async function refusalOf(call: Call, request: Message, gate: Gate): Promise<Refusal | undefined> {
  const { approvals, lister } = gate;
  try {
    await approvals.refresh();
    const known = refusalOfListed(call, gate);
    if (known?.reason === 'switched-off') return known;
    if (lister.isCurrent(call.list) && !isUnlisted(call, gate)) return known;
    await lister.list(call.list, envelopeOf(request)).catch((error) => {
      if ('name' in call) throw error;
      // Templates that cannot be listed cannot reach the client either, and the resource itself is screened.
      lister.noteListing(call.list, true);
    });
    return refusalOfListed(call, gate) ?? refusalOfUnlisted(call, gate);
  } catch (error) {
    const message = `Atalaya refused this call, because it could not check what the server lists: ${messageOf(error)}`;
    return { reason: 'unscreened', message };
  }
}
