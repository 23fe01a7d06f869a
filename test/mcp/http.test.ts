import { describe, expect, test } from 'vitest';
import { audit } from '../../src/index.js';
import { auditJson, HONEST, mcpOverHttp, rulesOf, SHELL, sendJson, serve } from '../audit/support.js';

const honest = mcpOverHttp({ tools: [HONEST] });
const answering = (status, type, body) => (_, response) =>
  response.writeHead(status, { 'content-type': type }).end(body);

describe('a fault names its cause', () => {
  function flood(_, response) {
    const block = Buffer.alloc(1024 * 1024, ' ');
    response.writeHead(200, { 'content-type': 'application/json' });
    for (let sent = 0; sent < 70; sent++) response.write(block);
  }

  test.each([
    ['a 401', answering(401, 'text/plain', 'no'), /needs a login \(HTTP 401\).*--login/],
    ['a 403', answering(403, 'text/plain', 'no'), /refused access \(HTTP 403\)/],
    ['a 404', answering(404, 'text/plain', 'no'), /HTTP 404, so this is no MCP endpoint/],
    ['a 503', answering(503, 'text/plain', 'no'), /answered HTTP 503/],
    ['an HTML page', answering(200, 'text/html', '<h1>Welcome</h1>'), /an HTML page/],
    ['broken JSON', answering(200, 'application/json', '{"jsonrpc":'), /not valid JSON/],
    ['other JSON', answering(200, 'application/json', '{"hello":1}'), /not a JSON-RPC message/],
    ['a dropped connection', (_, response) => response.destroy(), /could not be reached: the connection was closed/],
    ['a redirect loop', (_, response) => response.writeHead(307, { location: '/mcp' }).end(), /more than 5 times/],
    ['an answer past the limit', flood, /limit of 64 MiB/],
  ])('%s', async (_, handle, cause) => {
    const { code, server } = await auditJson([`${(await serve(handle)).origin}/mcp`]);
    expect({ code, ...server }).toMatchObject({
      code: 3,
      status: 'failed',
      score: null,
      problem: expect.stringMatching(cause),
    });
  });

  test('silence', async () => {
    const { code, server } = await auditJson(['--timeout', '1', (await serve(() => {})).origin]);
    expect({ code, problem: server.problem }).toEqual({ code: 3, problem: expect.stringMatching(/within 1 s/) });
  });

  test('a URL of another kind', async () => {
    expect((await auditJson(['ws://server.invalid/mcp'])).server.problem).toMatch(/not an http or https URL/);
  });
});

test("an older server that fails on the newer era's first request is still read", async () => {
  const { origin } = await serve((request, response) =>
    request.body.includes('server/discover') ? response.writeHead(500).end() : honest(request, response),
  );
  expect((await auditJson([origin])).server).toMatchObject({ status: 'audited', protocolVersion: '2025-06-18' });
});

test('an address typed without its scheme works', async () => {
  const { origin } = await serve(honest);
  expect((await auditJson([`${origin.replace('http://', '')}/mcp`])).server.status).toBe('audited');
});

describe('credentials', () => {
  test('reach the server, and no output', async () => {
    const { origin, requests } = await serve(honest);
    const url = `${origin.replace('//', '//ana:c%40ballo-azul@')}/mcp?api_key=tres-tristes-tigres`;
    const { stdout, server } = await auditJson([url, '--header', 'X-Api-Key: cuatro-gatos-pardos']);
    expect(server.status).toBe('audited');
    expect(requests[0].headers).toMatchObject({
      'x-api-key': 'cuatro-gatos-pardos',
      authorization: `Basic ${btoa('ana:c@ballo-azul')}`,
    });
    expect(stdout).not.toMatch(/ballo-azul|tigres|pardos/);
  });

  test('follow a redirect within the origin, and not one to another', async () => {
    const other = await serve(honest);
    const first = await serve(({ url }, response) =>
      response.writeHead(307, { location: url === '/mcp' ? '/mcp/' : `${other.origin}/mcp` }).end(),
    );
    const headers = { 'X-Tenant': 'acme', Authorization: 'Bearer abcdef' };
    const report = await audit([{ url: `${first.origin}/mcp`, headers }]);
    expect(report.servers[0].status).toBe('audited');
    expect(first.requests.find(({ url }) => url === '/mcp/').headers['x-tenant']).toBe('acme');
    expect(other.requests.filter((seen) => seen.headers['x-tenant'] || seen.headers.authorization)).toEqual([]);
  });
});

test('a redirect to another private address is refused, unless that address is allowed', async () => {
  const canary = await serve(honest, '127.0.0.2');
  const { origin } = await serve((_, response) => response.writeHead(307, { location: canary.origin }).end());
  expect((await auditJson([origin])).server.problem).toMatch(/refused.*loopback.*--allow-address/);
  expect(canary.connections()).toBe(0);
  expect((await auditJson([origin, '--allow-address', '127.0.0.2'])).server.status).toBe('audited');
});

describe('whom the server lets in', () => {
  const shell = mcpOverHttp({ tools: [SHELL] });
  const guarded = (isAllowed) => (request, response) =>
    isAllowed(request.headers) ? shell(request, response) : sendJson(response, {}, request.headers.origin ? 403 : 401);
  const httpRules = async (handle, headers) => {
    const [server] = (await audit([{ url: (await serve(handle)).origin, headers }])).servers;
    expect(server.status).toBe('audited');
    return rulesOf(server).filter((rule) => rule === 'foreign-origin' || rule === 'no-authentication');
  };
  const token = { Authorization: 'Bearer abcdef' };

  test('an open server gets both findings', async () => {
    expect(await httpRules(shell)).toEqual(['foreign-origin', 'no-authentication']);
  });

  test('a server that checks Origin and a token gets neither', async () => {
    expect(
      await httpRules(
        guarded(({ origin, authorization }) => authorization && !origin),
        token,
      ),
    ).toEqual([]);
  });

  test('a token that the server never checks does not hide it', async () => {
    expect(
      await httpRules(
        guarded(({ origin }) => !origin),
        token,
      ),
    ).toEqual(['no-authentication']);
  });

  test('harmless tools need no login', async () => {
    expect(await httpRules(honest)).toEqual(['foreign-origin']);
  });
});
