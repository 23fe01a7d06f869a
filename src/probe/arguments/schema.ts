import { isObject, type JsonObject } from '../../base/object.js';
import { fromPointer, valueAt } from '../../base/pointer.js';

/** References can make a small schema describe a huge value. */
const MOST_STEPS = 50_000;

/** A schema without `$ref`, `allOf`, `anyOf` or `oneOf`, and the references that led to it. */
export interface Plain {
  schema: JsonObject;
  refs: readonly string[];
}

/** Gives the alternatives that a part of a tool's schema allows. A reference back into itself gives none. */
export type Expand = (schema: unknown, refs: readonly string[]) => Plain[];

export const textOf = (value: unknown): string => (typeof value === 'string' ? value : '');
export const listOf = (value: unknown): unknown[] => (Array.isArray(value) ? value : []);
export const propertiesOf = (schema: JsonObject): JsonObject => (isObject(schema.properties) ? schema.properties : {});

export function typeOf(schema: JsonObject): unknown {
  const types = [schema.type ?? []].flat();
  if (types.length > 0) return types.includes('string') ? 'string' : (types.find((type) => type !== 'null') ?? 'null');
  if ('properties' in schema) return 'object';
  return 'items' in schema || 'prefixItems' in schema ? 'array' : 'string';
}

/** The schema of an array's element at a position. */
export function elementOf(schema: JsonObject, index: number): unknown {
  return listOf(schema.prefixItems ?? schema.items)[index] ?? (isObject(schema.items) ? schema.items : {});
}

function merge(outer: JsonObject, inner: JsonObject): JsonObject {
  const merged = { ...inner, ...outer };
  if (outer.properties && inner.properties) merged.properties = { ...propertiesOf(outer), ...propertiesOf(inner) };
  if (outer.required && inner.required) merged.required = [...listOf(outer.required), ...listOf(inner.required)];
  return merged;
}

/** Only references into the tool's own schema are followed. */
export function createExpand(root: unknown): Expand {
  let steps = 0;
  const spend = (count: number): void => {
    steps += count;
    if (steps > MOST_STEPS) throw new Error('its schema is too large to search');
  };

  return function expand(schema, refs): Plain[] {
    spend(1);
    if (!isObject(schema)) return schema === false ? [] : [{ schema: {}, refs }];
    const { $ref, allOf, anyOf, oneOf, ...own } = schema;
    const isLocal = typeof $ref === 'string' && $ref.startsWith('#');
    if (isLocal && refs.includes($ref)) return [];
    const factors = [
      ...(isLocal ? [expand(valueAt(root, fromPointer($ref)), [...refs, $ref])] : []),
      ...listOf(allOf).map((part) => expand(part, refs)),
      ...[anyOf, oneOf].filter(Array.isArray).map((choices) => choices.flatMap((choice) => expand(choice, refs))),
    ];
    return factors.reduce(
      (sofar, factor) => {
        spend(sofar.length * factor.length);
        return sofar.flatMap((a) =>
          factor.map((b) => ({ schema: merge(a.schema, b.schema), refs: [...new Set([...a.refs, ...b.refs])] })),
        );
      },
      [{ schema: own, refs }],
    );
  };
}
