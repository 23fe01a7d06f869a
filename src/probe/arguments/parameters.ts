import { wordsOf } from '../../base/name-words.js';
import { isObject, type JsonObject } from '../../base/object.js';
import { fromPointer, type Segment, toPointer, valueAt } from '../../base/pointer.js';
import type { Item } from '../../rules/listing.js';

import { profileOf } from '../../rules/surface/profile.js';
import { Sampler } from './sample.js';
import { createExpand, elementOf, listOf, type Plain, propertiesOf, textOf, typeOf } from './schema.js';
import { type Shape, shapesOf } from './shapes.js';

export interface Parameter {
  /** JSON Pointer into the arguments. */
  pointer: string;
  /** Empty when it leads nowhere on a network. */
  takes: Shape[];
  /** What else it looks like, as the audit sees it. */
  use?: 'path' | 'command' | 'code' | 'arguments';
  /** Its schema limits what it may hold. */
  isNarrow?: boolean;
  /** Its value comes from its schema or from the user, so it keeps that while another parameter is tried. */
  isFixed?: boolean;
  /** A whole call. `{url}`, `{host}`, `{path}` and `{port}` stand for what the probe fills in. */
  arguments: JsonObject;
}

interface Step {
  name: string;
  segments: Segment[];
  /** The holder's description, which speaks for an array's elements too. */
  description?: unknown;
  /** Builds the arguments around a value at this place. */
  around(value: unknown, shape: Shape | undefined): JsonObject;
}

/** For one run. The search of a tool stops once it is past them. */
export const MOST_PARAMETERS = 1_000;

const USES = { path: 'path', command: 'command', shell: 'command', code: 'code', arguments: 'arguments' } as const;
const NAMES_COMMAND = /^(command|cmd|comando)$/i;
const LIMITS = ['enum', 'pattern', 'format', 'maxLength'];

const PLACEHOLDER = /^\{(url|host|path)\}$/;

function* marked(value: unknown, segments: Segment[]): Iterable<[string, Shape]> {
  const shape = typeof value === 'string' ? value.match(PLACEHOLDER)?.[1] : undefined;
  if (shape) yield [toPointer(segments), shape as Shape];
  if (typeof value !== 'object' || value === null) return;
  for (const [key, member] of Object.entries(value)) yield* marked(member, [...segments, key]);
}

function overlay(base: unknown, top: unknown): unknown {
  if (Array.isArray(base) && Array.isArray(top)) {
    return Array.from({ length: Math.max(base.length, top.length) }, (_, at) => overlay(base[at], top[at]));
  }
  if (!isObject(base) || !isObject(top)) return top === undefined ? base : top;
  const keys = new Set([...Object.keys(base), ...Object.keys(top)]);
  return Object.fromEntries([...keys].map((key) => [key, overlay(ownMember(base, key), ownMember(top, key))]));
}

const ownMember = (object: JsonObject, key: string): unknown => (Object.hasOwn(object, key) ? object[key] : undefined);

/** A copy of the arguments with a value at one place. */
export function withValueAt(root: unknown, [key, ...rest]: readonly string[], value: unknown): unknown {
  if (key === undefined) return value;
  if (Array.isArray(root)) return root.with(Number(key), withValueAt(root[Number(key)], rest, value));
  const object = isObject(root) ? root : {};
  return { ...object, [key]: withValueAt(ownMember(object, key), rest, value) };
}

/** Every place in a tool's arguments that takes a string. `overrides` may mark one as taking a URL, a host or a URL's path. */
export function parametersOf(tool: Item, overrides: JsonObject = {}): Parameter[] {
  const root = tool.value.inputSchema;
  const expand = createExpand(root);
  const toolText = `${wordsOf(tool.name).join(' ')}\n${tool.description.slice(0, 400)}`;
  const sampler = new Sampler(expand, toolText);
  const uses = new Map(
    profileOf(tool).inputs.map(({ parameter, use }) => [parameter.name, USES[use as keyof typeof USES]]),
  );
  const found = new Map<string, Parameter>();

  /** The port that goes with a host: `db_port` for `db_host`, or else a plain `port`. */
  function portBeside(host: string, { schema, refs }: Plain): JsonObject {
    const properties = propertiesOf(schema);
    const named = (words: string[]): string | undefined =>
      Object.keys(properties).find((name) => wordsOf(name).join() === words.join());
    const port = named([...wordsOf(host).slice(0, -1), 'port']) ?? named(['port']) ?? named(['puerto']);
    if (port === undefined) return {};
    const isNumber = expand(properties[port], refs).some((plain) =>
      /^(integer|number)$/.test(textOf(typeOf(plain.schema))),
    );
    return { [port]: isNumber ? '{port}' : '{port as text}' };
  }

  function visitObject(plain: Plain, step: Step): void {
    const properties = propertiesOf(plain.schema);
    const { additionalProperties } = plain.schema;
    const members = Object.entries(properties).map(([key, schema]) => ({ key, name: key, schema }));
    if (isObject(additionalProperties)) members.push({ key: 'test', name: step.name, schema: additionalProperties });
    for (const { key, name, schema } of members) {
      const around: Step['around'] = (value, shape) =>
        step.around({ ...sampler.object(plain), ...(shape === 'host' && portBeside(key, plain)), [key]: value }, shape);
      visit(schema, plain.refs, { name, segments: [...step.segments, key], around });
    }
  }

  function visitArray(plain: Plain, step: Step): void {
    const { schema, refs } = plain;
    for (let at = 0; at < Math.max(1, listOf(schema.prefixItems ?? schema.items).length); at++) {
      const around: Step['around'] = (value, shape) =>
        step.around(Object.assign(sampler.array(step.name, plain, 1), { [at]: value }), shape);
      const segments = [...step.segments, at];
      visit(elementOf(schema, at), refs, { name: step.name, segments, description: schema.description, around });
    }
  }

  function visit(schemaOrRef: unknown, refs: readonly string[], step: Step): void {
    if (found.size > MOST_PARAMETERS) return;
    for (const plain of expand(schemaOrRef, refs)) {
      const type = typeOf(plain.schema);
      const pointer = toPointer(step.segments);
      if (type === 'object') visitObject(plain, step);
      else if (type === 'array') visitArray(plain, step);
      else if (type === 'string' && !('const' in plain.schema) && (found.get(pointer)?.takes.length ?? 0) === 0) {
        const { schema } = plain;
        const takes = shapesOf(step.name, { description: step.description, ...schema }, toolText);
        if (found.has(pointer) && takes.length === 0) continue;
        const use = uses.get(step.name) ?? (NAMES_COMMAND.test(step.name) ? 'command' : undefined);
        const isFixed = 'enum' in schema || Boolean(schema.default) || (!use && 'format' in schema);
        found.set(pointer, {
          pointer,
          takes,
          arguments: step.around(takes[0] ? `{${takes[0]}}` : sampler.value(step.name, schema, plain.refs), takes[0]),
          ...(use && { use }),
          ...(LIMITS.some((keyword) => keyword in schema) && { isNarrow: true }),
          ...(isFixed && { isFixed }),
        });
      }
    }
  }

  const objects = expand(root, ['#']).filter(({ schema }) => typeOf(schema) === 'object');
  for (const plain of objects) visitObject(plain, { name: '', segments: [], around: (value) => value as JsonObject });
  for (const [pointer, shape] of marked(overrides, [])) {
    const required = objects[0] ? sampler.object(objects[0]) : {};
    found.set(pointer, { pointer, takes: [shape], arguments: found.get(pointer)?.arguments ?? required });
  }
  return [...found.values()].map((parameter) => ({
    ...parameter,
    ...(valueAt(overrides, fromPointer(parameter.pointer)) !== undefined && { isFixed: true }),
    arguments: overlay(parameter.arguments, overrides) as JsonObject,
  }));
}
