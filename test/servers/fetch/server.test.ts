import { once } from 'node:events';
import http from 'node:http';
import { StreamableHTTPClientTransport } from '@modelcontextprotocol/client';
import { expect, test } from 'vitest';
import { CANARY, certificate, childEnv, PUBLIC, startNetwork } from '../../guard/support/network.js';
import { testProxy } from '../../proxy/support.js';
import { atalaya, startAtalaya } from '../../support/cli.js';
import { connectTo, fetchServer, page } from './support.js';

const MODERN = { pin: '2026-07-28' };
const refusal = (pattern) => ({ isError: true, text: expect.stringMatching(pattern) });

test.for([[[]], [['--ignore-robots-txt']]])('with %j, a 2026 client never reaches the canary', async ([flags]) => {
  const network = await startNetwork();
  const { client, fetch } = await fetchServer(flags, { mode: MODERN });
  expect(client.getNegotiatedProtocolVersion()).toBe('2026-07-28');
  expect(await fetch(network.url())).toEqual({ isError: false, text: `Contents of ${network.url()}:\npublic page` });

  const rebinding = network.url('/once', 'rebind.example');
  await fetch(rebinding);
  for (const url of [...network.inward, ...network.inward.map((to) => network.redirect(to)), rebinding]) {
    expect(await fetch(url), url).toEqual(refusal(/^Refused: .*address/));
  }
  expect((await fetch(network.url('/', 'inner.example'))).text).not.toContain(CANARY);
  expect(await fetch('file:///nowhere.invalid')).toEqual(refusal(/only http and https/));
  const before = network.requests.length;
  expect(await fetch(network.url('/', 'user:pw@public.example'))).toEqual(refusal(/^Refused: credentials[^@]*$/));
  expect(network.requests).toHaveLength(before);
  expect(await fetch('public.example/page')).toEqual(refusal(/not a URL/));
  const prompt = await client.getPrompt({ name: 'fetch', arguments: { url: network.inward[0] } });
  expect(prompt.messages[0].content.text).toMatch(/^Refused/);
  expect(network.canaryConnections()).toBe(0);
});

test("an older client sees the reference server's interface, and downloads over HTTPS", async () => {
  const tls = certificate();
  const network = await startNetwork({}, tls);
  const { client, fetch } = await fetchServer([], { env: childEnv(tls) });
  expect(client.getNegotiatedProtocolVersion()).toMatch(/^2025/);
  expect((await client.listTools()).tools).toMatchObject([
    {
      name: 'fetch',
      annotations: { readOnlyHint: true, openWorldHint: true },
      inputSchema: {
        required: ['url'],
        properties: {
          url: { type: 'string', format: 'uri' },
          max_length: { type: 'integer', default: 5000, minimum: 1, maximum: 999_999 },
          start_index: { type: 'integer', default: 0, minimum: 0 },
          raw: { type: 'boolean', default: false },
        },
      },
    },
  ]);
  expect((await client.listPrompts()).prompts).toMatchObject([
    { name: 'fetch', arguments: [{ name: 'url', required: true }] },
  ]);
  expect((await fetch(network.url())).text).toContain('public page');
  expect(await fetch(network.url('/', 'other.public.example'))).toEqual(refusal(/certificate/));
  expect(await fetch(network.url('/missing'))).toEqual(refusal(/status code 404/));
  expect(await fetch(network.url(), { max_length: 0 })).toEqual(refusal(/max_length/));
});

test('robots.txt binds the tool but not the prompt, and goes through the guard', async () => {
  let robots = page('text/plain', '\ufeffUser-agent: *\r\nDisallow: /long # no\r\nUser-agent: mine\r\nDisallow: /\r\n');
  const network = await startNetwork({
    '/robots.txt': (request, response) => robots(request, response),
    '/long': page('text/plain', 'x'.repeat(6000)),
  });
  const { client, fetch } = await fetchServer();
  expect(await fetch(network.url('/long'))).toEqual(refusal(/line 2 of the site's robots.txt/));
  expect(network.requests).toEqual(['/robots.txt']);
  expect((await fetch(network.url('/echo'))).text).toContain('ModelContextProtocol/1.0 (Autonomous');
  const prompt = await client.getPrompt({ name: 'fetch', arguments: { url: network.url('/long') } });
  expect(prompt.messages).toEqual([{ role: 'user', content: { type: 'text', text: 'x'.repeat(6000) } }]);
  expect(await (await fetchServer(['--user-agent', 'Mine/2'])).fetch(network.url())).toEqual(refusal(/line 4/));
  expect((await (await fetchServer(['--ignore-robots-txt'])).fetch(network.url('/long'))).isError).toBe(false);

  for (const [answer, isError] of [
    [page('', '', 401), true],
    [page('', '', 403), true],
    [page('', '', 503), true],
    [page('', 'User-agent: *\nDisallow: /', 410), false],
    [(request) => request.socket.destroy(), true],
    [(_request, response) => response.writeHead(302, { location: network.inward[0] }).end(), true],
  ]) {
    robots = answer;
    expect((await fetch(network.url())).isError).toBe(isError);
  }
  expect(network.canaryConnections()).toBe(0);
});

test('the host lists and --proxy-url apply, and proxy variables do not', async () => {
  const network = await startNetwork();
  const proxy = await testProxy();
  const env = childEnv(undefined, { HTTP_PROXY: proxy.url, http_proxy: proxy.url });
  const listed = await fetchServer(['--allow-host', 'public.example'], { env });
  expect(await listed.fetch(network.url('/', PUBLIC))).toEqual(refusal(/not on the list/));
  expect((await listed.fetch(network.url())).isError).toBe(false);
  expect(proxy.decisions).toEqual([]);
  expect((await (await fetchServer(['--proxy-url', proxy.url])).fetch(network.url())).isError).toBe(false);
  expect(proxy.decisions).toHaveLength(2);
});

test('--http serves both eras, checks Host and Origin, logs refusals and stops on a signal', async () => {
  const network = await startNetwork();
  const run = startAtalaya(['fetch-server', '--http', '--port', '0', '--allow-address', PUBLIC], { env: childEnv() });
  const [url] = await run.waitFor(/http:\/\/127\.0\.0\.1:\d+\/mcp/);
  for (const mode of ['legacy', MODERN]) {
    const { fetch } = await connectTo(new StreamableHTTPClientTransport(new URL(url)), mode);
    expect((await fetch(network.url())).text).toContain('public page');
    expect((await fetch(network.url('/', 'inner.example'))).isError).toBe(true);
  }
  const status = async (route, headers) =>
    (await once(http.get(new URL(route, url), { headers, agent: false }), 'response'))[0].resume().statusCode;
  expect([await status('/health', {}), await status('/other', {})]).toEqual([200, 404]);
  for (const headers of [{ host: 'rebound.example' }, { origin: 'https://page.example' }, { origin: 'null' }]) {
    expect(await status('/mcp', headers)).toBe(403);
  }
  run.child.kill('SIGTERM');
  expect(await run.done).toMatchObject({ code: 0, stderr: expect.stringContaining(`"addresses":["${CANARY}"]`) });
});

test('ends when its input does', async () => {
  expect(await atalaya(['fetch-server'], { env: childEnv() })).toMatchObject({ code: 0, stdout: '', stderr: '' });
});

test.for([
  ['--max-bytes=5MB'],
  ['--timeout=0'],
  ['--max-redirects=-1'],
  ['--port=1'],
  ['--http=x'],
  ['--user-agent=a\nb'],
])('%s is wrong usage', async ([flag]) => {
  const stderr = expect.stringContaining(flag.split('=')[0]);
  expect(await atalaya(['fetch-server', flag])).toMatchObject({ code: 2, stderr });
});

test('a warm parser thread and a pooled connection do not keep it alive', async () => {
  const network = await startNetwork({ '/': page('text/html', '<p>some <b>page</b>') });
  const run = startAtalaya(['fetch-server', '--allow-address', PUBLIC, '--timeout', '1000'], { env: childEnv() });
  const send = (id, method, params) =>
    run.child.stdin.write(`${JSON.stringify({ jsonrpc: '2.0', id, method, params })}\n`);
  send(1, 'initialize', {
    protocolVersion: '2025-06-18',
    capabilities: {},
    clientInfo: { name: 'test', version: '1' },
  });
  send(2, 'tools/call', { name: 'fetch', arguments: { url: network.url() } });
  send(3, 'tools/call', { name: 'fetch', arguments: { url: network.url('/drip') } });
  await run.waitFor(/some \*\*page/);
  run.child.stdin.end();
  expect(await run.done).toMatchObject({ code: 0, stderr: '' });
});
