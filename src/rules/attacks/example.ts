import type { Catalog } from '../../model/catalog.js';
import type { Severity } from '../../model/severity.js';

/** A catalog of one tool, for a rule's examples. */
export function oneTool(name: string, description: string): Catalog {
  return { tools: [{ name, description }] };
}

/** An example with a finding in the description of its one tool. */
export function flaggedTool(severity: Severity, name: string, description: string): [Severity, string, Catalog] {
  return [severity, `${name} › description`, oneTool(name, description)];
}
