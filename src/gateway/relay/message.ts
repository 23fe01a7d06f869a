import { findDuplicateKey } from '../../base/duplicate-key.js';
import { cutBelowDepth, MAX_DEPTH } from '../../base/limits.js';
import { isObject, type JsonObject } from '../../base/object.js';
import { elementsAt } from './edit.js';

export type RequestId = string | number;

/** A JSON-RPC message, with the text that is passed on. Writing the body out again would round large numbers. */
export interface Message {
  text: string;
  body: JsonObject;
  id: RequestId | undefined;
  /** Absent in a response. */
  method: string | undefined;
  params: JsonObject;
  /** Why the other side might read it differently than we do. */
  ambiguity: string | undefined;
}

const ENVELOPE = ['jsonrpc', 'id', 'method', 'params', 'result', 'error'];

/** Go's JSON decoder ignores letter case, so it would take `Result` for `result`. */
export function hasLookalikeKey(object: JsonObject, names: readonly string[]): boolean {
  return Object.keys(object).some((key) => !names.includes(key) && names.includes(key.toUpperCase().toLowerCase()));
}

function ambiguityOf(text: string, body: JsonObject): string | undefined {
  if (findDuplicateKey(text, body)) return 'it has a key twice';
  if (hasLookalikeKey(body, ENVELOPE)) return 'it has a JSON-RPC key in another letter case';
  // Some servers write out the member that they do not use.
  const roles = ['method', 'result', 'error'].filter((key) => body[key] !== undefined && body[key] !== null);
  if (roles.length > 1) return `it has both "${roles[0]}" and "${roles[1]}"`;
  return cutBelowDepth(body) ? `it is nested deeper than the limit of ${MAX_DEPTH} levels` : undefined;
}

function isMessage(value: unknown): value is JsonObject {
  if (!isObject(value) || value.jsonrpc !== '2.0') return false;
  return 'method' in value ? typeof value.method === 'string' : 'result' in value || 'error' in value;
}

function toMessage(text: string, body: JsonObject): Message {
  return {
    text,
    body,
    id: typeof body.id === 'string' || typeof body.id === 'number' ? body.id : undefined,
    method: body.method as string | undefined,
    params: isObject(body.params) ? body.params : {},
    ambiguity: ambiguityOf(text, body),
  };
}

/** One message, or the batch that protocol version 2025-03-26 allows. Undefined for any other line. */
export function parseLine(line: string): Message | Message[] | undefined {
  try {
    const value: unknown = JSON.parse(line);
    // In valid JSON a line break is only padding, but a client could end the line there and find another message.
    const text = line.trim().replace(/[\r\n]/g, ' ');
    if (!Array.isArray(value)) return isMessage(value) ? toMessage(text, value) : undefined;
    if (value.length === 0 || !value.every(isMessage)) return undefined;
    return elementsAt(text, []).map((element, index) => toMessage(element, value[index] as JsonObject));
  } catch {
    return undefined;
  }
}

export function toLine(texts: string[], isBatch: boolean): string {
  return isBatch ? `[${texts.join(',')}]` : texts.join();
}

/** From protocol version 2026-07-28, each request says who asks, and there is no handshake. */
export function envelopeOf({ params: { _meta: meta } }: Pick<Message, 'params'>): JsonObject | undefined {
  if (!isObject(meta) || !('io.modelcontextprotocol/protocolVersion' in meta)) return undefined;
  const keys = ['protocolVersion', 'clientInfo', 'clientCapabilities'].map((key) => `io.modelcontextprotocol/${key}`);
  return Object.fromEntries(keys.map((key) => [key, meta[key]]));
}

export const ERROR_CODE = { parse: -32700, invalidParams: -32602, internal: -32603 } as const;

export function errorText(id: RequestId | undefined, code: number, message: string): string {
  return JSON.stringify({ jsonrpc: '2.0', id: id ?? null, error: { code, message } });
}

export function toolResultText(request: Message, text: string, isError: boolean): string {
  const result = { ...(envelopeOf(request) && { resultType: 'complete' }), content: [{ type: 'text', text }], isError };
  return JSON.stringify({ jsonrpc: '2.0', id: request.id, result });
}

/** A tool's failure is a result, so that the model can tell the user about it. */
export function failureText(request: Message, message: string): string {
  const isToolCall = request.method === 'tools/call' && !request.params.task;
  return isToolCall ? toolResultText(request, message, true) : errorText(request.id, ERROR_CODE.internal, message);
}
