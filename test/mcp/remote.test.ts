import { readdirSync, readFileSync, statSync } from 'node:fs';
import path from 'node:path';
import { Client } from '@modelcontextprotocol/client';
import { McpServer } from '@modelcontextprotocol/server';
import { beforeEach, describe, expect, onTestFinished, test, vi } from 'vitest';
import { z } from 'zod';
import { loginClient } from '../../src/cli/login-flags.js';
import { openRemote } from '../../src/mcp/http/remote.js';
import { serveHttp } from '../../src/mcp/serve-http.js';
import { sendJson, serve } from '../audit/support.js';
import { scratch } from '../support/cli.js';
import { authorizationServer, protectedServer } from './oauth.js';

let data: string;
beforeEach(() => {
  data = scratch();
  vi.stubEnv('XDG_DATA_HOME', data);
  vi.stubEnv('HOME', data);
  return () => void vi.unstubAllEnvs();
});

function open(target, options = {}) {
  const pages = [];
  const openPage = async (page) => void (pages.push(page) && (await fetch(page)));
  const remote = openRemote(typeof target === 'string' ? { url: target } : target, { openPage, ...options });
  onTestFinished(() => remote.close());
  const lines = remote.messages[Symbol.asyncIterator]();
  const next = async () => (await lines.next()).value;
  const send = (message) => remote.send(JSON.stringify({ jsonrpc: '2.0', ...message }));
  const ask = async (method, id = 1) => JSON.parse(await send({ id, method, params: {} }).then(next));
  return { remote, pages, next, send, ask };
}

const event = (message, id?) => `${id ? `id: ${id}\n` : ''}data: ${JSON.stringify({ jsonrpc: '2.0', ...message })}\n\n`;
const stream = (response, headers = {}) => response.writeHead(200, { 'content-type': 'text/event-stream', ...headers });

test.for(['legacy', { pin: '2026-07-28' }])('an official client (%j) calls, follows and cancels', async (mode) => {
  let onCancel: () => void;
  const cancelled = new Promise<void>((resolve) => {
    onCancel = resolve;
  });
  const service = await serveHttp(
    () => {
      const server = new McpServer({ name: 'ports', version: '1' });
      const inputSchema = z.object({ port: z.string().meta({ 'x-mcp-header': 'Port' }) });
      server.registerTool('tide', { inputSchema }, async ({ port }, { mcpReq }) => {
        const params = { progressToken: mcpReq._meta.progressToken, progress: 1 };
        await mcpReq.notify({ method: 'notifications/progress', params });
        if (port === 'slow') await new Promise(() => mcpReq.signal.addEventListener('abort', onCancel));
        return { content: [{ type: 'text', text: port }] };
      });
      return server;
    },
    { port: 0 },
  );
  onTestFinished(() => service.close());
  const { remote, next, send } = open(service.url);
  const transport = { send, close: () => remote.close(), start: async () => {}, onmessage: undefined };
  void (async () => {
    for (let line = await next(); line; line = await next()) transport.onmessage?.(JSON.parse(line));
  })();
  const client = new Client({ name: 'test', version: '1' }, { versionNegotiation: { mode } });
  await client.connect(transport);
  await client.listTools();
  const call = (port, options) => client.callTool({ name: 'tide', arguments: { port } }, options);
  expect((await call('Cádiz', { onprogress() {} })).content).toEqual([{ type: 'text', text: 'Cádiz' }]);
  const stop = new AbortController();
  await expect(call('slow', { signal: stop.signal, onprogress: () => stop.abort() })).rejects.toThrow();
  await cancelled;
});

test('a session is kept, listened to, resumed, renewed and ended, and texts pass as they are', async () => {
  let sessions = 0;
  const { origin, requests } = await serve(({ method: verb, headers, body }, response) => {
    const { id, method } = JSON.parse(body || '{}');
    if (method === 'initialize') {
      response.setHeader('mcp-session-id', `s${++sessions}`);
      return sendJson(response, { jsonrpc: '2.0', id, result: { protocolVersion: '2025-06-18' } });
    }
    if (headers['last-event-id'] === 'half') return stream(response).end(event({ id: 2, result: { resumed: true } }));
    if (verb === 'GET')
      return stream(response).write(
        sessions === 1 ? 'data: not JSON\n\ndata: {"method":"x/y",\ndata: "n":1.50}\n\n' : '\n',
      );
    if (id === undefined) return response.writeHead(202).end();
    if (method === 'cut') return stream(response).end('retry: 1\nid: half\ndata:\n\n');
    if (headers['mcp-session-id'] === 's1') return response.writeHead(404).end();
    return stream(response).end(event({ id, result: { session: headers['mcp-session-id'] } }));
  });
  const { remote, ask, send, next } = open(origin);
  await ask('initialize');
  await send({ method: 'notifications/initialized' });
  expect(await next()).toBe('{"method":"x/y", "n":1.50}');
  expect(await ask('cut', 2)).toMatchObject({ result: { resumed: true } });
  const odd = '{"jsonrpc":"2.0", "id":"a", "method":"vendor/thing", "big":12345678901234567890}';
  await remote.send(odd);
  expect(JSON.parse(await next())).toMatchObject({ id: 'a', result: { session: 's2' } });
  await remote.close();
  expect(requests.filter(({ body }) => body === odd)).toHaveLength(2);
  expect(requests.find(({ method }) => method === 'DELETE').headers).toMatchObject({
    'mcp-session-id': 's2',
    'mcp-protocol-version': '2025-06-18',
  });
  expect(await next()).toBeUndefined();
});

test.for([undefined, 'sse'])('the old SSE transport works with the hint %s, until it hangs up', async (transport) => {
  let events: import('node:http').ServerResponse;
  const { origin } = await serve(({ method: verb, url, body }, response) => {
    if (verb === 'GET') events = stream(response);
    if (verb === 'GET') return events.write('event: endpoint\ndata: /post?session=1\n\n');
    if (url !== '/post?session=1') return response.writeHead(405).end();
    const { id, method } = JSON.parse(body);
    response.writeHead(202).end('Accepted');
    return method === 'bye' ? events.end() : events.write(event({ id, result: {} }));
  });
  const { ask, next } = open({ url: origin, transport });
  expect(await ask('initialize')).toEqual({ jsonrpc: '2.0', id: 1, result: {} });
  expect((await ask('bye', 2)).error.message).toMatch(/hung up/);
  expect(await next()).toBeUndefined();
});

test.for([
  [(response) => response.writeHead(503).end('down'), /HTTP 503/],
  [(response) => response.writeHead(200, { 'content-type': 'text/html' }).end('<p>'), /an HTML page/],
  [(response) => response.destroy(), /could not be reached/],
  [(response) => stream(response).end(), /without an answer/],
  [
    (response) => sendJson(response, { jsonrpc: '2.0', id: null, error: { code: -32000, message: 'Why' } }, 400),
    /^Why$/,
  ],
  [(response) => response.writeHead(401).end(), /refused the credentials/],
])('a failed request gets an error for its id (%#)', async ([answer, cause]) => {
  const { origin } = await serve((_, response) => answer(response));
  const { ask } = open({ url: origin, headers: { Authorization: 'Bearer own' } });
  expect(await ask('tools/list', 7)).toMatchObject({ id: 7, error: { message: expect.stringMatching(cause) } });
});

test('a reader that waits holds the server back', async () => {
  let written = 0;
  const block = event({ method: 'notifications/message', params: { data: 'x'.repeat(2 ** 20) } });
  const { origin } = await serve((_, response) => {
    const pour = () => written++ < 200 && response.write(block, pour);
    stream(response);
    pour();
  });
  const { send, next } = open(origin);
  await send({ id: 1, method: 'flood' });
  await next();
  await new Promise((resolve) => setTimeout(resolve, 500));
  expect(written).toBeLessThan(50);
});

describe('signing in', () => {
  const pathsOf = ({ requests }, route) => requests.filter(({ url }) => url.startsWith(route));

  test('happens once for many gateways, is stored for the user alone, and is refreshed once', async () => {
    const issuer = await authorizationServer();
    let expired: string;
    const url = await protectedServer(issuer.origin, undefined, () => issuer.token() !== expired && issuer.token());
    const gateways = [open(url), open(url), open(url)];
    const askAll = async () => {
      for (const answer of await Promise.all(gateways.map(({ ask }) => ask('tools/list'))))
        expect(answer).toHaveProperty('result');
    };
    await askAll();
    expired = issuer.token();
    await askAll();
    expect([pathsOf(issuer, '/authorize').length, pathsOf(issuer, '/token').length]).toEqual([1, 2]);

    const later = open(url);
    expect(await later.ask('tools/list')).toHaveProperty('result');
    expect(later.pages).toEqual([]);
    issuer.revoke();
    expect(await later.ask('tools/list')).toHaveProperty('result');
    expect(later.pages).toHaveLength(1);

    const [file] = readdirSync(data, { recursive: true }).filter((name) => name.endsWith('.json'));
    expect(statSync(path.join(data, file)).mode & 0o077).toBe(0);
    expect(statSync(path.dirname(path.join(data, file))).mode & 0o077).toBe(0);
  });

  test('a server that refuses every token opens one page and gets an error', async () => {
    const issuer = await authorizationServer();
    const { ask, pages } = open(await protectedServer(issuer.origin, undefined, () => 'none'));
    expect((await ask('tools/list')).error.message).toMatch(/refused the token/);
    expect(pages).toHaveLength(1);
  });

  test.for([
    [{ clientId: 'ours', clientSecretEnv: 'SECRET' }, 'ours'],
    [{ clientMetadataUrl: 'https://app.example/client.json' }, 'https://app.example/client.json'],
  ])('%j needs no registration', async ([flags, clientId]) => {
    vi.stubEnv('SECRET', 'only-for-the-issuer');
    const metadata = { registration_endpoint: undefined, client_id_metadata_document_supported: true };
    const issuer = await authorizationServer({ metadata });
    const url = await protectedServer(issuer.origin);
    expect((await open(url).ask('tools/list')).error.message).toMatch(/--client-id or --client-metadata-url/);

    const { ask, pages } = open(url, { client: loginClient({ ...flags, scope: 'read' }) });
    expect(await ask('tools/list')).toHaveProperty('result');
    expect(Object.fromEntries(pages[0].searchParams)).toMatchObject({ client_id: clientId, scope: 'read' });
    const basic = flags.clientId && `Basic ${btoa('ours:only-for-the-issuer')}`;
    expect(pathsOf(issuer, '/token')[0].headers.authorization).toBe(basic);
    const [file] = readdirSync(data, { recursive: true }).filter((name) => name.endsWith('.json'));
    expect(readFileSync(path.join(data, file), 'utf8')).not.toContain('only-for-the-issuer');
  });
});
