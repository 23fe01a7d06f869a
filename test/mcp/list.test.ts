import { createHash } from 'node:crypto';
import path from 'node:path';
import { McpServer } from '@modelcontextprotocol/server';
import { expect, onTestFinished, test } from 'vitest';
import { z } from 'zod';
import { connect } from '../../src/mcp/connect.js';
import { paramHeaders } from '../../src/mcp/http/headers.js';
import { listCatalog } from '../../src/mcp/list.js';
import { ANY_RESULT } from '../../src/mcp/requests.js';
import { serveHttp } from '../../src/mcp/serve-http.js';
import { listInEveryVersion } from '../../src/mcp/versions.js';
import { HONEST, scripted, sendJson, serve } from '../audit/support.js';

const moving = (mode) => ({
  command: process.execPath,
  args: [path.join(import.meta.dirname, 'fixtures/moving.mjs'), mode],
});

async function list(target, read = listCatalog) {
  const connection = await connect(target);
  onTestFinished(() => connection.close());
  return { connection, ...(await read(connection, { skills: true })) };
}

test.for([
  ['empty cursor, then more', 'ab'],
  ['empty cursor for the end', 'a'],
  ['empty cursor that it refuses', 'a'],
  ['one cursor for every page', 'abc'],
  ['an empty page on the way', 'ab'],
  ['a change that adds', 'ab'],
  ['a change that removes', 'ab'],
  ['a change after an idle one', 'ab'],
  ['modern, with a silent change', 'ab'],
])('%s gives all that a client could be shown', async ([mode, names]) => {
  const { catalog, errors } = await list(moving(mode));
  expect({ errors, names: catalog.tools.map(({ name }) => name).join('') }).toEqual({ errors: [], names });
  expect(catalog.serverInfo).toEqual({ name: 'no version', 'x-note': 'kept' });
});

test('a list that never stops changing is not whole', async () => {
  expect((await list(moving('endless changes'))).errors).toEqual([expect.stringMatching(/still changing after 10/)]);
});

test('a flood of pings gets few answers, and the listing is read', async () => {
  const { catalog, connection } = await list(moving('pings'));
  const { pongs } = await connection.client.request({ method: 'pongs' }, ANY_RESULT);
  expect(catalog.tools).toHaveLength(1);
  expect(pongs).toBeGreaterThan(0);
  expect(pongs).toBeLessThan(5_000);
});

test('an unannounced list that gets no answer is named', async () => {
  const { errors, notes } = await list(scripted({ tools: [HONEST], faults: { 'prompts/list': 'crash' } }).target);
  expect(errors).toEqual([]);
  expect(notes).toContainEqual(expect.stringMatching(/^prompts\/list was not read/));
});

test('marked arguments become headers, at any depth and in any script', () => {
  const marked = (name) => ({ 'x-mcp-header': name });
  const properties = {
    a: marked('Region'),
    b: { properties: { c: marked('Deep') } },
    d: marked('On'),
    e: marked('No: x'),
  };
  expect(paramHeaders({ properties }, { a: 'añ\r\n', b: { c: 7 }, d: false, e: 'x' })).toEqual({
    'Mcp-Param-Region': '=?base64?YcOxDQo=?=',
    'Mcp-Param-Deep': '7',
    'Mcp-Param-On': 'false',
  });
});

test('the skills that a server announces are read, and a missing or swapped file is a fault', async () => {
  const files = {
    'SKILL.md': { text: '# Tides' },
    'notes/ports.md': { blob: btoa('Ports') },
    'logo.png': { blob: btoa('PNG\0') },
    'swapped.txt': { text: 'other' },
  };
  const promised = {
    'SKILL.md': '# Tides',
    'notes/ports.md': 'Ports',
    'logo.png': 'PNG\0',
    'swapped.txt': 'one',
    gone: '',
  };
  const resources = Object.entries(promised).map(([name, text]) => ({
    uri: `skill://tides/${name}`,
    digest: `sha256:${createHash('sha256').update(text).digest('hex')}`,
  }));
  const entry = { uri: 'skill://tides/SKILL.md', frontmatter: { name: 'tides' }, resources };
  const announcing = (capabilities) =>
    serve(({ body }, response) => {
      const { id, method, params } = JSON.parse(body || '{}');
      if (id === undefined) return response.writeHead(body ? 202 : 405).end();
      const file = files[params?.uri?.replace('skill://tides/', '')];
      const result = {
        initialize: { protocolVersion: '2025-11-25', capabilities, serverInfo: { name: 's', version: '1' } },
        'skills/list': { skills: [entry] },
        'resources/read': file && { contents: [file] },
      }[method];
      sendJson(response, { jsonrpc: '2.0', id, ...(result ? { result } : { error: { code: -32601, message: 'No' } }) });
    });
  const { skills, errors } = await list({
    url: (await announcing({ extensions: { 'io.modelcontextprotocol/skills': {} } })).origin,
  });
  expect(skills).toEqual([
    {
      uri: entry.uri,
      name: 'tides',
      entry,
      files: [
        { path: 'SKILL.md', text: '# Tides' },
        { path: 'notes/ports.md', text: 'Ports' },
        { path: 'swapped.txt', text: 'other' },
      ],
    },
  ]);
  expect(errors).toEqual([
    expect.stringMatching(/swapped.txt does not match/),
    expect.stringMatching(/gone was not read/),
  ]);
  expect((await list({ url: (await announcing({})).origin })).skills).toEqual([]);
});

test('a server that speaks two versions is read in both, and what they share is listed once', async () => {
  const service = await serveHttp(
    ({ era }) => {
      const server = new McpServer({ name: 'two', version: '1' }, { instructions: era });
      server.registerTool('same', { outputSchema: z.array(z.string()) }, () => ({ content: [] }));
      server.registerTool('differs', { description: era }, () => ({ content: [] }));
      return server;
    },
    { port: 0 },
  );
  onTestFinished(() => service.close());
  expect(await list({ url: service.url }, listInEveryVersion)).toMatchObject({
    errors: [],
    catalog: {
      instructions: 'modern',
      instructionsInOtherVersion: 'legacy',
      tools: [{ name: 'same' }, { description: 'modern' }, { description: 'legacy' }],
    },
  });
  expect(await list(moving('two versions'), listInEveryVersion)).toMatchObject({
    errors: [],
    catalog: { tools: [{ name: 'a' }, { name: 'b' }] },
  });
});

test.for([undefined, 'silence', 'crash'])(
  'an older server that meets server/discover with %s is still whole',
  async (fault) => {
    const fake = scripted({ tools: [HONEST], faults: { 'server/discover': fault } });
    expect(await list(fake.target, listInEveryVersion)).toMatchObject({
      errors: [],
      notes: [],
      catalog: { tools: [HONEST] },
    });
    expect(fake.starts()).toHaveLength(1);
  },
);
