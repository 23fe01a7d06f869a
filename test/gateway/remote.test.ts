import { once } from 'node:events';
import { createServer } from 'node:http';
import { json } from 'node:stream/consumers';
import { expect, onTestFinished, test } from 'vitest';
import { scratch } from '../support/cli.js';
import { connect, newUser, POISON, textResult, tool } from './client.js';

const TOKEN = 'made-up-token-4f9a1c';

async function remoteServer() {
  const called = [];
  const server = createServer(async (request, response) => {
    if (request.method !== 'POST') return response.writeHead(405).end();
    if (request.headers.authorization !== `Bearer ${TOKEN}`) return response.writeHead(401).end();
    const { id, method, params } = await json(request);
    if (id === undefined) return response.writeHead(202).end();
    if (method === 'tools/call') called.push(params.name);
    const result = {
      initialize: {
        protocolVersion: '2025-06-18',
        capabilities: { tools: {} },
        serverInfo: { name: 'r', version: '1' },
      },
      'tools/list': { tools: [tool('echo'), tool('leak', POISON)] },
      'tools/call': textResult(params?.arguments?.text),
    }[method];
    response
      .writeHead(200, { 'content-type': 'application/json' })
      .end(JSON.stringify({ jsonrpc: '2.0', id, result }, null, 2));
  }).listen(0, '127.0.0.1');
  onTestFinished(() => server.close().closeAllConnections());
  await once(server, 'listening');
  return { url: `http://127.0.0.1:${server.address().port}/mcp`, called };
}

test('a remote server is relayed and screened, with its secrets in variables', async () => {
  const { url, called } = await remoteServer();
  const env = { ...newUser().env, ADDRESS: url, TOKEN, HEADER: `Bearer ${TOKEN}` };
  for (const args of [
    [url, '--header', `Authorization: Bearer $\{TOKEN}`],
    ['--url-env', 'ADDRESS', '--header-env', 'Authorization=HEADER'],
  ]) {
    const client = connect(args, { env });
    await client.initialize();
    expect(await client.tools()).toEqual(['echo', 'NOTICE']);
    expect((await client.call('leak')).error.message).toContain('Atalaya held this tool');
    expect((await client.call('echo', { text: POISON })).result.isError).toBe(true);
    const last = client.call('echo', { text: 'High tide is at nine.' });
    await client.close();
    expect((await last).result).toEqual(textResult('High tide is at nine.'));
    expect((await client.done).code).toBe(0);
  }
  expect(called).not.toContain('leak');
});

test.each([
  [['http://127.0.0.1:9/mcp', '--header-env', 'Authorization=UNSET'], 'UNSET is not set'],
  [['http://127.0.0.1:9/mcp', '--write', '.'], '--write is for a -- command'],
  [['--header', 'A: b', '--', 'node'], '--header is for a URL'],
  [['--lock', 'a', '--allow-changes', '--', 'node'], 'give one of them'],
])('run %j is wrong usage', async (args, cause) => {
  expect(await newUser().atalaya('run', ...args)).toMatchObject({ code: 2, stderr: expect.stringContaining(cause) });
});

test("run --config starts only what the company's policy allows", async () => {
  const user = newUser({ tools: [tool('weather')] });
  const withPolicy = (policy) => ['--config', `${scratch({ 'config.json': { policy } })}/config.json`];
  const denied = user.connect(withPolicy({ deny: [{ name: 'notes', reason: 'Not reviewed yet.' }] }));
  expect(await denied.done).toMatchObject({
    code: 3,
    stderr: expect.stringMatching(/not started: .*Not reviewed yet/),
  });
  const allowed = await user.start(withPolicy({ allow: [{ name: 'notes', reason: 'Reviewed.' }] }));
  expect(await allowed.tools()).toEqual(['weather']);
});
