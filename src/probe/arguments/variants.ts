import { wordsOf } from '../../base/name-words.js';
import { isObject, type JsonObject } from '../../base/object.js';
import { toPointer } from '../../base/pointer.js';
import type { Entry } from './entries.js';
import { createExpand, listOf, propertiesOf } from './schema.js';

const SELECTOR = /^(action|operation|op|mode|method|command|accion|operacion)$/;
const SWITCHES: [RegExp, boolean][] = [
  [/^confirm/, true],
  [/^dry ?run$/, false],
];
const MOST_CHOICES = 8;

/**
 * The settings under which a tool does each of its jobs in earnest: confirmed, and once for each choice of an `action`.
 * Only for a server whose effects are thrown away. What the user gave stands.
 */
export function variantsOf({ asTool }: Entry, pointer: string, given: JsonObject = {}): JsonObject[] {
  const root = asTool.value.inputSchema;
  const expand = createExpand(root);
  const switches: JsonObject = {};
  let choices: JsonObject[] = [];
  for (const [name, member] of Object.entries(isObject(root) ? propertiesOf(root) : {})) {
    if (Object.hasOwn(given, name) || toPointer([name]) === pointer) continue;
    const words = wordsOf(name).join(' ');
    const schema = expand(member, [])[0]?.schema ?? {};
    const [, value] = SWITCHES.find(([pattern]) => pattern.test(words)) ?? [];
    if (schema.type === 'boolean' && value !== undefined) switches[name] = value;
    if (SELECTOR.test(words) && choices.length === 0)
      choices = listOf(schema.enum).map((choice) => ({ [name]: choice }));
  }
  return choices.length > 0 ? choices.slice(0, MOST_CHOICES).map((choice) => ({ ...switches, ...choice })) : [switches];
}
