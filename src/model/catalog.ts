import { isObject, type JsonObject } from '../base/object.js';

/** What a server lists, as it listed it. Only the four lists are known to be arrays; all in them is hostile. */
export interface Catalog extends JsonObject {
  serverInfo?: unknown;
  instructions?: unknown;
  tools?: unknown[];
  prompts?: unknown[];
  resources?: unknown[];
  resourceTemplates?: unknown[];
}

export const LISTS = ['tools', 'prompts', 'resources', 'resourceTemplates'] as const;
export type ListName = (typeof LISTS)[number];

export const ENTRY_NOUNS: Record<ListName, string> = {
  tools: 'tool',
  prompts: 'prompt',
  resources: 'resource',
  resourceTemplates: 'resource template',
};

/** A listed entry's name, else its URI, else its position. */
export function nameOf(entry: unknown, index: number): string {
  const name = isObject(entry) ? (entry.name ?? entry.uri ?? entry.uriTemplate) : undefined;
  return typeof name === 'string' && name ? name : `#${index}`;
}
