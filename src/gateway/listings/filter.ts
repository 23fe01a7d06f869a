// Takes what is held out of the answers in which a server lists it.
import { isObject, type JsonObject } from '../../base/object.js';
import { type Segment, valueAt } from '../../base/pointer.js';
import { LIST_REQUESTS } from '../../mcp/pages.js';
import { LISTS, type ListName } from '../../model/catalog.js';
import { describeReason, type Held, idOf } from '../../model/held.js';
import { explainHold, reviewAdvice } from '../announce.js';
import { elementsAt, withElements, withValue } from '../relay/edit.js';
import type { Gate } from '../relay/gate.js';
import { hasLookalikeKey, type Message } from '../relay/message.js';
import type { Settings } from '../settings.js';
import { digestOf } from '../store/folder.js';

const SERVER_INFO_PATHS = [['serverInfo'], ['_meta', 'io.modelcontextprotocol/serverInfo']];
const MOST_IN_NOTICE = 10;

/** The text to pass on, and the members of the result that were not judged as a listing. */
export interface Filtered {
  text: string;
  rest: JsonObject;
}

/** Some clients put the tools of all their servers in one list, where two notices may not share a name. */
export function noticeName({ name }: Settings): string {
  return `atalaya_notice_${digestOf(name).slice(0, 4)}`;
}

function waitingTools({ listings, approvals }: Gate): Held[] {
  return listings.heldAmong('tools', listings.entriesOf('tools')).filter(({ digest }) => !approvals.isKeptOut(digest));
}

export function noticeText(gate: Gate): string {
  const held = waitingTools(gate);
  if (held.length === 0) return 'Atalaya holds back no tool of this server that waits for a decision.';
  // A name is the server's text too. That of a changed tool was pinned, so the client has seen it before.
  const lines = held.slice(0, MOST_IN_NOTICE).map((one) => {
    const tool = one.reason === 'changed' ? `The tool ${one.subject}` : 'A tool';
    return `${tool} is held (ID ${idOf(one)}), because ${describeReason(one)}.`;
  });
  const more = held.length > MOST_IN_NOTICE ? [`So are ${held.length - MOST_IN_NOTICE} more.`] : [];
  return ['Notice from Atalaya, which guards this server.', ...lines, ...more, reviewAdvice(gate.settings)].join(' ');
}

function noticeTool(gate: Gate): string {
  const inputSchema = { type: 'object', properties: {} };
  const annotations = { readOnlyHint: true };
  return JSON.stringify({ name: noticeName(gate.settings), description: noticeText(gate), inputSchema, annotations });
}

export async function filterPage(
  list: ListName,
  request: Message,
  text: string,
  result: JsonObject,
  gate: Gate,
): Promise<Filtered> {
  const { [list]: listed, ...rest } = result;
  const values = listed ?? [];
  if (!Array.isArray(values) || hasLookalikeKey(result, [list])) throw new Error(`it has no plain "${list}" array`);
  const position = { isFirst: (request.params.cursor ?? null) === null, isLast: (result.nextCursor ?? null) === null };
  const hadNotice = list === 'tools' && !position.isFirst && waitingTools(gate).length > 0;
  const entries = await gate.listings.take(list, values, position);
  if (position.isFirst) gate.lister.noteListing(list, position.isLast);
  const passes = entries.map((entry) => gate.approvals.verdictOn(entry) === 'passes');
  if (passes.every(Boolean)) return { text, rest };

  const kept = elementsAt(text, ['result', list]).filter((_, index) => passes[index]);
  if (list === 'tools' && !hadNotice && waitingTools(gate).length > 0) kept.push(noticeTool(gate));
  const filtered = withElements(text, ['result', list], kept);
  // A client that kept this answer would miss an approval.
  return { text: 'ttlMs' in result ? withValue(filtered, ['result', 'ttlMs'], 0) : filtered, rest };
}

/** For `initialize`, and for `server/discover`, which replaces it from protocol version 2026-07-28. */
export async function filterHandshake(text: string, result: JsonObject, gate: Gate): Promise<Filtered> {
  const { listings, settings } = gate;
  if (hasLookalikeKey(result, ['instructions'])) throw new Error('it has "instructions" in another letter case');
  const capabilities = isObject(result.capabilities) ? result.capabilities : {};
  const absent = LISTS.filter((list) => !capabilities[LIST_REQUESTS[list].capability]);
  const filtered = { text, rest: structuredClone(result) };

  async function judgeAt(part: 'instructions' | 'serverInfo', path: Segment[]): Promise<void> {
    const values = [valueAt(result, path)].filter(Boolean);
    const entries = await listings.take(part, values, { isFirst: true, isLast: true, absent });
    const [held] = listings.heldAmong(part, entries);
    if (values.length > 0) delete (valueAt(filtered.rest, path.slice(0, -1)) as JsonObject)[String(path.at(-1))];
    if (!held) return;
    const standIn = part === 'instructions' ? explainHold(held, settings) : { name: settings.name, version: '0' };
    filtered.text = withValue(filtered.text, ['result', ...path], standIn);
  }

  await judgeAt('instructions', ['instructions']);
  for (const path of SERVER_INFO_PATHS) if (valueAt(result, path)) await judgeAt('serverInfo', path);
  return filtered;
}
