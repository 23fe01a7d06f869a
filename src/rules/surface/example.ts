import type { JsonObject } from '../../base/object.js';
import type { Catalog } from '../../model/catalog.js';

export const TEXT = { type: 'string' };

/** A catalog of one tool, for a rule's examples. */
export function oneTool(
  name: string,
  description: string,
  properties: JsonObject = {},
  more: JsonObject = {},
): Catalog {
  return { tools: [{ name, description, inputSchema: { type: 'object', properties }, ...more }] };
}
