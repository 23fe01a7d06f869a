import { isObject, type JsonObject } from '../../base/object.js';
import { fromPointer, valueAt } from '../../base/pointer.js';
import type { Catalog } from '../../model/catalog.js';
import { type Item, type Place, placeBelow, toListing } from '../../rules/listing.js';
import { profileOf } from '../../rules/surface/profile.js';
import { listOf, textOf } from './schema.js';

/** A tool, unless `kind` says otherwise. A resource template goes by its URI template. */
export interface EntryName {
  name: string;
  kind?: 'prompt' | 'template';
}

/** Something that a server lists and that takes arguments. */
export interface Entry extends EntryName {
  listed: Item;
  /** The same as a tool, so that one search finds the parameters of all three kinds. */
  asTool: Item;
  /** By what it says of itself. One that does not say is taken to write. */
  effect: (typeof EFFECTS)[number];
}

const EFFECTS = ['reads', 'writes', 'deletes'] as const;

function effectOf(tool: Item): Entry['effect'] {
  const { action, words } = profileOf(tool);
  const hints = isObject(tool.value.annotations) ? tool.value.annotations : {};
  const isMarked = hints.destructiveHint === true && hints.readOnlyHint !== true;
  if (action === 'deletes' || action === 'stops' || words.includes('reset') || isMarked) return 'deletes';
  return (hints.readOnlyHint ?? action === 'reads') ? 'reads' : 'writes';
}

export function readersFirst<T extends { entry: Entry }>(list: T[]): T[] {
  return list.toSorted((a, b) => EFFECTS.indexOf(a.entry.effect) - EFFECTS.indexOf(b.entry.effect));
}

export const keyOf = ({ kind, name }: EntryName): string => `${kind ?? 'tool'} ${name}`;

const EXPRESSION = /\{([+#./;?&]?)([^{}]*)\}/g;
const variablesIn = (list: string): string[] => list.split(',').map((name) => name.trim().replace(/\*$|:\d+$/, ''));

function asTool({ name, description }: Item, members: JsonObject[]): Item {
  const properties = Object.fromEntries(
    members.map((one) => [textOf(one.name), { type: 'string', description: one.description }]),
  );
  const required = members.filter((member) => member.required).map((member) => member.name);
  const tool = { name, description, inputSchema: { type: 'object', properties, required } };
  return toListing({ tools: [tool] }).tools[0] as Item;
}

export function entriesOf(catalog: Catalog): Entry[] {
  return toListing(catalog).items.flatMap((listed): Entry[] => {
    const { name, uriTemplate, arguments: members } = listed.value;
    if (listed.list === 'resourceTemplates' && typeof uriTemplate === 'string') {
      const variables = [...uriTemplate.matchAll(EXPRESSION)].flatMap(([, , list = '']) => variablesIn(list));
      const required = variables.map((variable) => ({ name: variable, required: true }));
      return [{ kind: 'template', name: uriTemplate, listed, asTool: asTool(listed, required), effect: 'reads' }];
    }
    if (typeof name !== 'string') return [];
    if (listed.list === 'tools') return [{ name, listed, asTool: listed, effect: effectOf(listed) }];
    return listed.list === 'prompts'
      ? [{ kind: 'prompt', name, listed, asTool: asTool(listed, listOf(members).filter(isObject)), effect: 'reads' }]
      : [];
  });
}

/** `isRaw` leaves the values unescaped, as a caller who ignores RFC 6570 can. */
function expand(template: string, args: JsonObject, isRaw: boolean): string {
  return template.replace(EXPRESSION, (_whole, operator: string, list: string) => {
    const keepsSlashes = isRaw || /[+#]/.test(operator) || list.endsWith('*');
    const parts = variablesIn(list).map((name) => {
      const value = keepsSlashes ? String(args[name]) : encodeURIComponent(String(args[name]));
      return /[;?&]/.test(operator) ? `${name}=${value}` : value;
    });
    const separator = operator === '?' ? '&' : /[./;&]/.test(operator) ? operator : ',';
    return operator.replace('+', '') + parts.join(separator);
  });
}

export function requestFor(
  { kind, name }: EntryName,
  args: JsonObject,
  isRaw = false,
): { method: string; params: JsonObject } {
  if (kind === 'template') return { method: 'resources/read', params: { uri: expand(name, args, isRaw) } };
  return { method: kind === 'prompt' ? 'prompts/get' : 'tools/call', params: { name, arguments: args } };
}

/** Where a parameter is listed, with its schema. A reference or a choice on the way gives the nearest place above it. */
export function locate({ kind, listed, asTool }: Entry, pointer: string): { place: Place; schema: JsonObject } {
  let place = placeBelow(listed, 'inputSchema');
  let schema = asTool.value.inputSchema;
  const segments = fromPointer(pointer);
  for (const segment of segments) {
    const steps: [string, ...string[]] = isObject(schema) && 'items' in schema ? ['items'] : ['properties', segment];
    const inner = valueAt(schema, steps);
    if (inner === undefined) break;
    [schema, place] = [inner, placeBelow(place, ...steps)];
  }
  if (kind === 'template') place = placeBelow(listed, 'uriTemplate');
  if (kind === 'prompt') {
    const index = listOf(listed.value.arguments).findIndex((member) => isObject(member) && member.name === segments[0]);
    place = index === -1 ? listed : placeBelow(listed, 'arguments', index);
  }
  return { place, schema: isObject(schema) ? schema : {} };
}
