import { Ajv } from 'ajv';
import fc from 'fast-check';
import ipaddr from 'ipaddr.js';
import { describe, expect, test } from 'vitest';
import { fromPointer, valueAt } from '../../src/base/pointer.js';
import { requestFor } from '../../src/probe/arguments/entries.js';
import { argumentsFor, spell } from '../../src/probe/arguments/forms.js';
import { parametersOf } from '../../src/probe/arguments/parameters.js';
import { addressesOf, TEST_RANGES } from '../../src/probe/network/hosts.js';
import { planTools } from '../../src/probe/plan.js';
import { toListing } from '../../src/rules/listing.js';

const text = { type: 'string' };
const object = (properties, required = Object.keys(properties)) => ({ type: 'object', properties, required });
const strings = (inputSchema, tool = {}, overrides?) =>
  parametersOf(toListing({ tools: [{ name: 'tool', inputSchema, ...tool }] }).tools[0], overrides);
const found = (...args: Parameters<typeof strings>) => strings(...args).filter(({ takes }) => takes.length > 0);

describe('what a parameter takes', () => {
  test.each([
    ['url', {}, ['url']],
    ['imageURLs', {}, ['url']],
    ['enlace', {}, ['url']],
    ['webhook', {}, ['url']],
    ['x', { format: 'uri' }, ['url']],
    ['x', { pattern: '^https?://' }, ['url']],
    ['photo', { description: 'The URL of the photo.' }, ['url']],
    ['query', { description: 'Keywords or a URL' }, ['url']],
    ['host', {}, ['host']],
    ['domainName', {}, ['host']],
    ['target', { description: 'Hostname or IP address' }, ['host']],
    ['endpoint', {}, ['url', 'path']],
    ['path', {}, ['path']],
    ['resource_path', { description: 'API path, such as /v1/users' }, ['path']],
    ['path', { description: 'The file to read' }, undefined],
    ['output_path', {}, undefined],
    ['url_pattern', {}, undefined],
    ['webhook_secret', {}, undefined],
    ['board', { description: 'Found in the URL of the board' }, undefined],
    ['project', { description: 'URL-encoded project' }, undefined],
    ['url', { enum: ['a', 'b'] }, undefined],
    ['url', { type: 'boolean' }, undefined],
  ])('%s %j takes %j', (name, schema, takes) => {
    expect(found(object({ [name]: { ...text, ...schema } }))[0]?.takes).toEqual(takes);
  });

  test("a tool's own words decide for a vague name", () => {
    expect(found(object({ path: text }), { name: 'read_file' })).toEqual([]);
    expect(found(object({ source: text }), { description: 'Converts the page at a URL' })).toHaveLength(1);
    expect(found(object({ source: text }), { description: 'Compiles a program' })).toEqual([]);
  });
});

describe('the search', () => {
  test('follows references, choices, arrays and maps, and ends on a cycle', () => {
    const schema = {
      ...object(
        {
          job: { anyOf: [{ type: 'null' }, { $ref: '#/$defs/job' }] },
          links: { additionalProperties: text, type: 'object' },
        },
        [],
      ),
      $defs: {
        job: { allOf: [object({ id: text }), object({ urls: { items: text }, next: { $ref: '#/$defs/job' } }, [])] },
      },
    };
    expect(found(schema).map((parameter) => [parameter.pointer, parameter.arguments])).toEqual([
      ['/job/urls/0', { job: { id: 'test', urls: ['{url}'] } }],
      ['/links/test', { links: { test: '{url}' } }],
    ]);
  });

  test('finds every string, and says which look like a path or a command', () => {
    const schema = object({
      title: text,
      size: { type: 'integer' },
      files: { items: object({ path: text }) },
      command: text,
    });
    expect(strings(schema, { name: 'run_on_files' }).map(({ pointer, use }) => [pointer, use])).toEqual([
      ['/title', undefined],
      ['/files/0/path', 'path'],
      ['/command', 'command'],
    ]);
  });

  test.each([
    ['notes://{name}', 'notes://a%2Fb', 'notes://a/b'],
    ['file:///{+name}', 'file:///a/b', 'file:///a/b'],
    ['notes://x{/name}{?page,name}', 'notes://x/a%2Fb?page=1&name=a%2Fb', 'notes://x/a/b?page=1&name=a/b'],
  ])('fills the template %s', (name, escaped, raw) => {
    const uris = [false, true].map(
      (isRaw) => requestFor({ kind: 'template', name }, { name: 'a/b', page: '1' }, isRaw).params.uri,
    );
    expect(uris).toEqual([escaped, raw]);
  });

  test("never fills in a schema's own URLs or example files", () => {
    const schema = object({
      url: text,
      logo_url: { ...text, default: 'https://cdn.example/a' },
      file: { ...text, examples: ['/etc/x'] },
    });
    expect(found(schema)[0].arguments).toEqual({ url: '{url}', logo_url: '{url}', file: 'test' });
  });

  test('a host takes the port beside it, in the type that the schema asks for', () => {
    const parameters = found(object({ host: text, port: { type: 'integer' }, db_host: text, db_port: text }, []));
    const aim = { host: '[::1]', port: 81, path: '/' };
    expect(parameters.map((one) => argumentsFor(one, spell(one, 'host', aim), aim.port, aim, 'host'))).toEqual([
      { host: '::1', port: 81 },
      { db_host: '::1', db_port: '81' },
    ]);
  });

  test('overrides replace what was filled, and mark further parameters', () => {
    const parameters = found(object({ key: text, where: text }), {}, { key: 'k', where: '{url}' });
    expect(parameters).toEqual([
      { pointer: '/where', takes: ['url'], arguments: { key: 'k', where: '{url}' }, isFixed: true },
    ]);
  });

  test('a schema that multiplies through references is left alone, with the reason', () => {
    const level = (at: number) => object({ a: { $ref: `#/$defs/${at + 1}` }, b: { $ref: `#/$defs/${at + 1}` } });
    const inputSchema = {
      ...level(0),
      $defs: Object.fromEntries(Array.from({ length: 40 }, (_, at) => [at, level(at)])),
    };
    expect(planTools({ tools: [{ name: 'big', inputSchema }] }, { mode: 'sealed' }).skipped).toEqual([
      { name: 'big', reason: 'its schema is too large to search', isGap: true },
    ]);
  });

  test('takes 250 parameters a run, and refuses more', () => {
    const planFor = (length: number) => {
      const hosts = Object.fromEntries(Array.from({ length }, (_, at) => [`host${at}`, text]));
      return planTools({ tools: [{ name: 'check', inputSchema: object(hosts, []) }] }, { mode: 'sealed' });
    };
    expect(planFor(250).tools[0].parameters).toHaveLength(250);
    expect(() => planFor(251)).toThrow('more than 250 parameters');
  });

  test('finds a URL at any depth, with arguments that the schema accepts', () => {
    const bounded = fc.tuple(fc.integer({ min: -50, max: 50 }), fc.integer({ min: 2, max: 9 }));
    const sibling = fc.oneof(
      bounded.map(([low, span]) => ({ type: 'integer', exclusiveMinimum: low, maximum: low + span })),
      bounded.map(([low, span]) => ({ type: 'number', minimum: low, multipleOf: span })),
      bounded.map(([, span]) => ({ ...text, minLength: span, maxLength: span })),
      fc.constantFrom(
        { type: 'boolean' },
        { enum: [3, 4] },
        { type: 'array', minItems: 2, items: text },
        object({ n: text }),
      ),
    );
    const wrappers = fc.array(fc.tuple(fc.constantFrom('a/b', 'm~n', 'item'), fc.boolean(), sibling), { maxLength: 4 });
    const property = fc.property(wrappers, (layers) => {
      const schema = layers.reduce(
        (inner, [key, isList, other]) => object({ [key]: isList ? { type: 'array', items: inner } : inner, other }),
        object({ url: text }),
      );
      const [parameter, ...rest] = found(schema);
      expect(rest).toEqual([]);
      expect(valueAt(parameter.arguments, fromPointer(parameter.pointer))).toBe('{url}');
      expect(new Ajv().validate(schema, parameter.arguments)).toBe(true);
    });
    fc.assert(property, { seed: 4, numRuns: 60 });
  });

  test('takes any JSON for a schema', () => {
    const keyword = fc.constantFrom(
      'type',
      'properties',
      'items',
      'required',
      'anyOf',
      'allOf',
      '$ref',
      'url',
      'enum',
      'format',
      'default',
      'toString',
    );
    const schema = fc.object({
      key: keyword,
      maxDepth: 4,
      values: [fc.constantFrom('object', 'array', 'url', '#', null, 1, true)],
    });
    fc.assert(
      fc.property(schema, (inner) => found(object({ url: text, inner })).some(({ pointer }) => pointer === '/url')),
      { seed: 4, numRuns: 500 },
    );
  });
});

test('no test range holds a metadata address, and each hands out its own addresses once', () => {
  const metadata = [
    '169.254.169.254',
    '169.254.170.2',
    '169.254.170.23',
    '169.254.0.23',
    '169.254.42.42',
    '100.100.100.200',
  ];
  for (const range of Object.values(TEST_RANGES)) {
    const isInside = (address: string) => ipaddr.parse(address).match(ipaddr.parseCIDR(range));
    const next = addressesOf(range);
    const addresses = Array.from({ length: 4_000 }, next);
    expect(metadata.filter(isInside)).toEqual([]);
    expect(new Set(addresses.filter(isInside)).size).toBe(4_000);
    expect(() => Array.from({ length: 40_000 }, next)).toThrow('no address left');
  }
});
