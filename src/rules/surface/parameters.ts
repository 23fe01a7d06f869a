import { isObject, type JsonObject } from '../../base/object.js';
import { fromPointer, valueAt } from '../../base/pointer.js';
import type { Item, Place } from '../listing.js';

/** How much a caller can say in a value: nothing but numbers and fixed choices, text of a set form, or any text. */
export type Freedom = 'closed' | 'narrow' | 'free';

export interface Parameter {
  place: Place;
  name: string;
  /** "" when it has none. */
  description: string;
  freedom: Freedom;
  format: unknown;
  choices: readonly unknown[];
}

type Shape = Omit<Parameter, 'place' | 'name'>;

const NO_CHOICES: readonly unknown[] = [];
const CLOSED_TYPES = /^(?:bool(?:ean)?|int(?:eger)?|number|float|null|object|dict)$/i;
const CLOSED_FORMATS = /^(?:date|time|date-time|duration|uuid|email)$/;
/** A wildcard, a negated class or a class with a space in it lets nearly anything through. */
const LOOSE_PATTERN = /(?<!\\)\.[*+{]|\\[Ss]|\[\^/;
const FIXED_HOST = /^\^https\??:(?:\\?\/){2}[\w\\.()?:|-]{4,200}\/./;
/** One enum can be shared by every parameter, and each would go through it. */
const MOST_CHOICES = 100;
const SHORTEST_HARMFUL = 4;
/** References can chain and loop without nesting, so the limit on a catalog's depth does not bound them. */
const DEEPEST_REFERENCE = 200;

/** Without any of these, the "schema" is a bare list of parameters, which some servers send. */
const SCHEMA_KEYWORD = /^(?:\$|properties$|(?:all|any|one)Of$|items$|additionalProperties$)/;

const RANK: Record<Freedom, number> = { closed: 0, narrow: 1, free: 2 };
const UNKNOWN: Shape = { description: '', freedom: 'free', format: undefined, choices: NO_CHOICES };
const CLOSED: Shape = { ...UNKNOWN, freedom: 'closed' };

function freedomOf({ type, pattern, format, maxLength, properties }: JsonObject): Freedom {
  const types = Array.isArray(type) ? type : [type ?? (properties && 'object')];
  if (type !== 'string' && types.every((name) => typeof name === 'string' && CLOSED_TYPES.test(name))) return 'closed';
  if (typeof format === 'string' && CLOSED_FORMATS.test(format)) return 'closed';
  if (typeof maxLength === 'number' && maxLength < SHORTEST_HARMFUL) return 'closed';
  if (typeof pattern !== 'string' || !pattern.startsWith('^')) return 'free';
  return FIXED_HOST.test(pattern) || (pattern.endsWith('$') && !LOOSE_PATTERN.test(pattern)) ? 'narrow' : 'free';
}

/** Most schemas are a type and some prose. Going through their few keys is much cheaper than asking for every keyword. */
function plainShapeOf(schema: JsonObject): Shape | undefined {
  let description = '';
  let freedom: Freedom = 'free';
  for (const key in schema) {
    const value = schema[key];
    if (key === 'description' && typeof value === 'string') description = value;
    else if (key === 'type' && typeof value === 'string')
      freedom = value !== 'string' && CLOSED_TYPES.test(value) ? 'closed' : 'free';
    else if (key !== 'title' && key !== 'default' && key !== 'minimum' && key !== 'maximum') return undefined;
  }
  return { description, freedom, format: undefined, choices: NO_CHOICES };
}

function pick(shapes: Shape[], direction: 1 | -1): Shape {
  return shapes.reduce((best, shape) => ((RANK[shape.freedom] - RANK[best.freedom]) * direction > 0 ? shape : best));
}

/** Every named value of a tool's schema, at any depth. A definition is read once, however often it is referred to. */
export function parametersOf(tool: Item, member: 'inputSchema' | 'outputSchema' = 'inputSchema'): Parameter[] {
  const root = tool.value[member];
  const rootPlace: Place = { parent: tool, key: member };
  const parameters: Parameter[] = [];
  const seen = new Map<JsonObject, Shape>();

  function follow(reference: string, depth: number): Shape {
    if (!reference.startsWith('#') || depth > DEEPEST_REFERENCE) return UNKNOWN;
    const segments = fromPointer(reference);
    const place = segments.reduce<Place>((parent, key) => ({ parent, key }), rootPlace);
    return read(valueAt(root, segments), place, depth);
  }

  function readAll(schemas: unknown[], parent: Place, depth: number): Shape[] {
    return schemas.map((schema, key) => read(schema, { parent, key }, depth));
  }

  function readMembers(members: JsonObject, parent: Place, depth: number): void {
    for (const name of Object.keys(members)) {
      const place = { parent, key: name };
      const { description, freedom, format, choices } = read(members[name], place, depth);
      parameters.push({ place, name, description, freedom, format, choices });
    }
  }

  function read(schema: unknown, parent: Place, depth: number): Shape {
    // Some servers write `"count": "integer"` where a schema belongs.
    if (typeof schema === 'string') return CLOSED_TYPES.test(schema) ? CLOSED : { ...UNKNOWN, description: schema };
    if (!isObject(schema)) return schema === false ? CLOSED : UNKNOWN;
    const known = plainShapeOf(schema) ?? seen.get(schema);
    if (known) return known;
    // A schema that refers back to itself adds no freedom by doing so.
    seen.set(schema, CLOSED);
    const shape = readKeywords(schema, parent, depth);
    seen.set(schema, shape);
    return shape;
  }

  function readKeywords(schema: JsonObject, parent: Place, depth: number): Shape {
    const { properties, additionalProperties, $ref, allOf } = schema;
    const below = depth + 1;
    if (isObject(properties)) readMembers(properties, { parent, key: 'properties' }, below);
    if (isObject(additionalProperties)) read(additionalProperties, { parent, key: 'additionalProperties' }, below);

    const choices = Array.isArray(schema.enum)
      ? schema.enum.slice(0, MOST_CHOICES)
      : schema.const === undefined
        ? undefined
        : [schema.const];
    const description = typeof schema.description === 'string' ? schema.description : '';
    const freedom = choices ? 'closed' : freedomOf(schema);
    const own: Shape = { description, freedom, format: schema.format, choices: choices ?? NO_CHOICES };

    // A value must meet all of these, so the strictest decides. Among alternatives, the loosest does.
    const demands: Shape[] = [];
    if (typeof $ref === 'string') demands.push(follow($ref, below));
    if (Array.isArray(allOf) && allOf.length > 0)
      demands.push(pick(readAll(allOf, { parent, key: 'allOf' }, below), -1));
    if (schema.items ?? schema.anyOf ?? schema.oneOf ?? schema.prefixItems ?? schema.then ?? schema.else) {
      for (const key of ['items', 'prefixItems', 'anyOf', 'oneOf', 'then', 'else']) {
        const inner = schema[key];
        if (isObject(inner)) demands.push(read(inner, { parent, key }, below));
        else if (Array.isArray(inner) && inner.length > 0)
          demands.push(pick(readAll(inner, { parent, key }, below), 1));
      }
    }
    if (demands.length === 0) return own;
    const strictest = pick(choices ? [own, ...demands] : [...demands, own], -1);
    return { ...strictest, description: description || strictest.description, format: own.format ?? strictest.format };
  }

  const isBareList =
    isObject(root) && root.type === undefined && Object.keys(root).every((key) => !SCHEMA_KEYWORD.test(key));
  if (isBareList) readMembers(root, rootPlace, 0);
  else read(root, rootPlace, 0);
  return parameters;
}
