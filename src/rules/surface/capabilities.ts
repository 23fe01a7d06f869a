import type { Capability } from '../../report/schema.js';
import type { Item } from '../../text/fields.js';

export function capabilitiesOf(_tool: Item): Capability[] {
  return [];
}
