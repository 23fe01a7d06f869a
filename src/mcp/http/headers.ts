// From protocol 2026-07-28, a request repeats parts of its body in headers, so that gateways can route it unread.
import { isObject, type JsonObject } from '../../base/object.js';

export const VERSION_KEY = 'io.modelcontextprotocol/protocolVersion';

const HEADER_NAME = /^[\w!#$%&'*+.^`|~-]+$/;
const PLAIN_VALUE = /^(?!=\?base64\?.*\?=$)[!-~](?:[\t -~]*[!-~])?$/;

/** The parameter that `Mcp-Name` repeats, by method. */
const NAMING_PARAMETERS: [RegExp, string][] = [
  [/^(?:tools\/call|prompts\/get|events\/(?:poll|stream|(?:un)?subscribe))$/, 'name'],
  [/^resources\/read$/, 'uri'],
  [/^tasks\/(?:get|update|cancel)$/, 'taskId'],
];

function headerValue(text: string): string {
  return PLAIN_VALUE.test(text) ? text : `=?base64?${Buffer.from(text).toString('base64')}?=`;
}

/** The `Mcp-Param-*` headers of a call: one for each argument that the tool's schema marks with `x-mcp-header`. */
export function paramHeaders(inputSchema: unknown, args: unknown): Record<string, string> {
  const headers: Record<string, string> = {};
  if (!isObject(inputSchema) || !isObject(inputSchema.properties) || !isObject(args)) return headers;
  for (const [key, schema] of Object.entries(inputSchema.properties)) {
    const name = isObject(schema) ? schema['x-mcp-header'] : undefined;
    const value = args[key];
    if (isObject(value)) Object.assign(headers, paramHeaders(schema, value));
    else if (typeof name === 'string' && HEADER_NAME.test(name) && /^(?:string|number|boolean)$/.test(typeof value)) {
      headers[`Mcp-Param-${name}`] = headerValue(String(value));
    }
  }
  return headers;
}

/** The protocol version that a message names. Before 2026-07-28, only the handshake names one. */
export function versionOf({ params }: JsonObject): string | undefined {
  const version = isObject(params) && isObject(params._meta) ? params._meta[VERSION_KEY] : undefined;
  return typeof version === 'string' ? version : undefined;
}

/** `Mcp-Method` and `Mcp-Name`. */
export function routingHeaders({ method, params }: JsonObject): Record<string, string> {
  if (typeof method !== 'string') return {};
  const parameter = NAMING_PARAMETERS.find(([methods]) => methods.test(method))?.[1];
  const name = parameter && isObject(params) ? params[parameter] : undefined;
  return { 'mcp-method': headerValue(method), ...(typeof name === 'string' && { 'mcp-name': headerValue(name) }) };
}
