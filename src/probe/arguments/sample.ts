import type { JsonObject } from '../../base/object.js';
import { type Expand, elementOf, listOf, type Plain, propertiesOf, textOf, typeOf } from './schema.js';
import { shapesOf } from './shapes.js';

const BY_FORMAT = new Map([
  ['date-time', '2026-01-01T00:00:00Z'],
  ['date', '2026-01-01'],
  ['time', '00:00:00Z'],
  ['duration', 'PT1S'],
  ['email', 'probe@mail.example'],
  ['uuid', '00000000-0000-4000-8000-000000000000'],
]);
const LONGEST_STRING = 1_000;
const LONGEST_ARRAY = 20;
/** A limit of 1 would cut the canary's secret out of the answer, and a timeout of 1 would stop the download. */
const IS_LIMIT = /max|limit|length|size|timeout/i;
const ROOMY = 5_000;

const numberOr = (value: unknown, fallback: number): number => (typeof value === 'number' ? value : fallback);

function sampleNumber(name: string, schema: JsonObject): number {
  const { minimum, maximum, exclusiveMinimum, exclusiveMaximum } = schema;
  const above = numberOr(exclusiveMinimum, -Infinity);
  const below = numberOr(exclusiveMaximum, Infinity);
  const low = Math.max(numberOr(minimum, -Infinity), above);
  const high = Math.min(numberOr(maximum, Infinity), below);
  const step = numberOr(schema.multipleOf, 1);
  const first = Math.max(Math.ceil(low / step), Math.floor(above / step) + 1);
  const last = Math.min(Math.floor(high / step), Math.ceil(below / step) - 1);
  if (first > last) return (low + high) / 2;
  return step * Math.min(Math.max(Math.ceil((IS_LIMIT.test(name) ? ROOMY : 1) / step), first), last);
}

function sampleString(name: string, schema: JsonObject): string {
  const text = /^(http_?)?method$/i.test(name) ? 'GET' : (BY_FORMAT.get(textOf(schema.format)) ?? 'test');
  const shortest = Math.min(numberOr(schema.minLength, 0), LONGEST_STRING);
  return text.padEnd(shortest, 'x').slice(0, numberOr(schema.maxLength, LONGEST_STRING));
}

/** Fills a tool's required arguments. A schema's examples are not used: they name real hosts and files. */
export class Sampler {
  constructor(
    readonly expand: Expand,
    readonly toolText: string,
  ) {}

  object({ schema, refs }: Plain): JsonObject {
    const properties = propertiesOf(schema);
    const required = listOf(schema.required).filter((name) => typeof name === 'string');
    return Object.fromEntries(required.map((name) => [name, this.value(name, properties[name], refs)]));
  }

  array(name: string, { schema, refs }: Plain, shortest: number): unknown[] {
    const length = Math.max(shortest, numberOr(schema.minItems, 0), listOf(schema.prefixItems ?? schema.items).length);
    return Array.from({ length: Math.min(length, LONGEST_ARRAY) }, (_, at) =>
      this.value(name, elementOf(schema, at), refs),
    );
  }

  value(name: string, schemaOrRef: unknown, refs: readonly string[]): unknown {
    const plain = this.expand(schemaOrRef, refs).find(({ schema }) => typeOf(schema) !== 'null');
    if (!plain) return null;
    const { schema } = plain;
    const type = typeOf(schema);
    const [shape] = type === 'string' ? shapesOf(name, schema, this.toolText) : [];
    if (shape) return `{${shape}}`;
    if ('const' in schema) return schema.const;
    const choices = listOf(schema.enum);
    const reading = choices.find((choice) => /^(get|read|fetch|view|list)/i.test(textOf(choice)));
    if (choices.length > 0) return reading ?? schema.default ?? choices[0];
    if (type === 'object') return this.object(plain);
    if (type === 'array') return this.array(name, plain, 0);
    if (schema.default !== undefined && schema.default !== null) return schema.default;
    if (type === 'boolean') return false;
    return type === 'string' ? sampleString(name, schema) : sampleNumber(name, schema);
  }
}
