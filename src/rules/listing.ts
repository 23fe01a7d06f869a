import { isObject, type JsonObject } from '../base/object.js';
import type { Segment } from '../base/pointer.js';
import type { Protection } from '../launch/protection.js';
import { toolFilter } from '../launch/tool-filter.js';
import { type Catalog, LISTS, type ListName, nameOf } from '../model/catalog.js';
import { findSecrets, type Secret } from '../secrets/find.js';
import { holderBelow } from '../secrets/mask.js';

/** A place in a catalog. It links to its parent, because building a pointer for every string would cost more than the rules. */
export interface Place {
  readonly parent: Place | undefined;
  readonly key: Segment;
}

/** One string that a model would read: a value or a key, at any depth. */
export interface Field extends Place {
  readonly text: string;
  readonly isKey: boolean;
  /** The name that the text is the value of: its key or, for a default or an example, the parameter. */
  readonly holder: string | undefined;
  readonly secrets: readonly Secret[];
  /** Absent for the instructions, `serverInfo` and unknown top-level members. */
  readonly item: Item | undefined;
}

/** A tool, prompt, resource or resource template. */
export interface Item extends Place {
  readonly list: ListName;
  readonly name: string;
  /** Empty when the server listed something that is no object. */
  readonly value: JsonObject;
  /** "" when it has none. */
  readonly description: string;
  readonly fields: Field[];
}

export type ToolSwitches = Pick<Protection, 'allowTools' | 'denyTools'>;

/** A catalog taken apart once, for all rules. */
export interface Listing {
  readonly catalog: Catalog;
  readonly items: readonly Item[];
  readonly tools: readonly Item[];
  /** Those that no `atalaya run` wrapper switches off. */
  readonly usableTools: readonly Item[];
  readonly fields: readonly Field[];
}

/** Most of a catalog's strings are these words, and none of them can say anything. */
const VOCABULARY = new Set([
  ...'name title description inputSchema outputSchema annotations arguments uri mimeType'.split(' '),
  ...'type properties required items enum default additionalProperties $schema anyOf minimum maximum'.split(' '),
  ...'object string number integer boolean array null'.split(' '),
]);

export function placeBelow(parent: Place | undefined, ...keys: [Segment, ...Segment[]]): Place {
  return keys.reduce<Place | undefined>((above, key) => ({ parent: above, key }), parent) as Place;
}

export function segmentsOf(place: Place | undefined): Segment[] {
  const segments: Segment[] = [];
  for (let step = place; step; step = step.parent) segments.push(step.key);
  return segments.reverse();
}

export function toListing(catalog: Catalog, protection?: ToolSwitches): Listing {
  const items: Item[] = [];
  const fields: Field[] = [];

  function add(text: string, isKey: boolean, { parent, key }: Place, item?: Item, holder?: string): void {
    if (!text || VOCABULARY.has(text)) return;
    const field = { parent, key, text, isKey, holder, secrets: findSecrets(text, holder), item };
    fields.push(field);
    item?.fields.push(field);
  }

  function visit(value: unknown, place: Place, item?: Item, holder?: string): void {
    if (typeof value === 'string') add(value, false, place, item, holder);
    else if (Array.isArray(value)) {
      for (let key = 0; key < value.length; key++) visit(value[key], { parent: place, key }, item, holder);
    } else if (isObject(value)) {
      for (const key of Object.keys(value)) visitMember(value, { parent: place, key }, item, holder);
    }
  }

  function visitMember(owner: JsonObject, place: Place & { key: string }, item?: Item, holder?: string): void {
    add(place.key, true, place, item);
    visit(owner[place.key], place, item, holderBelow(holder, place.key));
  }

  for (const key of Object.keys(catalog)) {
    const parent = { parent: undefined, key };
    const list = LISTS.find((name) => name === key);
    if (!list) visitMember(catalog, parent);
    else {
      catalog[list]?.forEach((entry, index) => {
        const value = isObject(entry) ? entry : {};
        const description = typeof value.description === 'string' ? value.description : '';
        const item: Item = { parent, key: index, list, name: nameOf(entry, index), value, description, fields: [] };
        items.push(item);
        visit(entry, item, item);
      });
    }
  }
  const tools = items.filter((item) => item.list === 'tools');
  const isOn = toolFilter({ allow: protection?.allowTools, deny: protection?.denyTools });
  return { catalog, items, tools, usableTools: tools.filter(({ name }) => isOn(name)), fields };
}
