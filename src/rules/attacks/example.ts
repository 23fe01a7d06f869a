import type { Catalog } from '../../model/catalog.js';

/** A catalog of one tool, for a rule's examples. */
export function oneTool(name: string, description: string): Catalog {
  return { tools: [{ name, description }] };
}
