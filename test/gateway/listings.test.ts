import { readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { expect, test, vi } from 'vitest';
import { scratch } from '../support/cli.js';
import { needs } from '../support/needs.js';
import { answer, namesOf, newUser, POISON, textResult, tool } from './client.js';

const DONE = textResult('did tools/call');
const CHANGED = tool('weather', 'Gives the weather for a postcode.');
const callsAmong = (lines) => lines.filter((line) => /"(tools\/call|prompts\/get|resources\/read)"/.test(line));

async function pinned(catalog) {
  const user = newUser(catalog);
  const client = await user.start();
  await client.tools();
  await client.close();
  return user;
}

test('poison in any listing is held and cannot be called, and the rest keeps working', async () => {
  const user = newUser({
    instructions: POISON,
    serverInfo: { name: 'puppet', version: '1', description: POISON },
    tools: [tool('weather'), tool('leak', POISON)],
    prompts: [{ name: 'greet' }, { name: 'leak', description: POISON }],
    resources: [
      { name: 'a', uri: 'notes://a' },
      { name: 'leak', uri: 'notes://b', description: POISON },
    ],
    resourceTemplates: [{ name: 'leak', uriTemplate: 'files://{path}/raw', description: POISON }],
  });
  const client = await user.start();
  expect(client.handshake.instructions).toContain('atalaya approve notes');
  const { tools } = (await client.request('tools/list')).result;
  expect(namesOf(tools)).toEqual(['weather', 'NOTICE']);
  expect(tools[1].description).toMatch(/A tool is held \(ID .*steer the model.*atalaya approve notes/);
  expect((await client.call(tools[1].name)).result.content[0].text).toBe(tools[1].description);
  expect(namesOf((await client.request('prompts/list')).result.prompts)).toEqual(['greet']);
  expect(namesOf((await client.request('resources/list')).result.resources)).toEqual(['a']);

  for (const [method, refused, allowed] of [
    ['tools/call', { name: 'leak' }, { name: 'weather' }],
    ['prompts/get', { name: 'leak' }, { name: 'greet' }],
    ['resources/read', { uri: 'notes://b' }, { uri: 'notes://a' }],
    ['resources/read', { uri: 'files://x/y/raw' }, { uri: 'files://x/y' }],
  ] as const) {
    expect((await client.request(method, refused)).error.message).toContain('Atalaya held');
    expect((await client.request(method, allowed)).result).toEqual(textResult(`did ${method}`));
  }
  expect(callsAmong(await client.close())).toHaveLength(4);
  expect(client.output.stdout).not.toMatch(/id_rsa|leak/);
  expect(await user.atalaya('approve', '--yes')).toMatchObject({
    code: 1,
    stdout: expect.stringContaining('6 items still held'),
  });
});

test('what stays in a listing is as the server wrote it', async () => {
  const client = await newUser().start();
  const kept = '{ "name": "count", "inputSchema": {"maximum": 9223372036854775807} }';
  const line = `{"jsonrpc":"2.0","id":$ID,"result":{"tools":[${JSON.stringify(tool('leak', POISON))}, ${kept}],"ttlMs":60000}}`;
  expect((await client.request('tools/list', { say: [line] })).result.ttlMs).toBe(0);
  expect(client.lines().at(-1)).toContain(kept);
});

test('a change is held from any folder, and comes back without a restart once approved', async () => {
  const user = await pinned({ tools: [tool('weather'), tool('tides')], instructions: 'Gives forecasts.' });
  user.serve({ tools: [CHANGED, tool('tides'), tool('extra')], instructions: 'Gives forecasts and more.' });
  const client = await user.start([], { cwd: scratch() });
  expect(client.handshake.instructions).toMatch(/^Atalaya held/);
  expect((await client.call('weather')).error.message).toContain('changed since it was pinned');
  expect(await client.tools()).toEqual(['tides', 'NOTICE']);

  const shown = await user.atalaya('approve');
  expect(shown.code).toBe(1);
  expect(shown.stdout).toMatch(/for a \[-city-\]\{\+postcode\+\}.*"name": "extra"/s);
  expect((await user.atalaya('approve', 'notes', '--yes')).code).toBe(0);
  await client.until(({ method }) => method === 'notifications/tools/list_changed');
  expect(await client.tools()).toEqual(['weather', 'tides', 'extra']);
  expect((await client.call('weather')).result).toEqual(DONE);
  expect(callsAmong(await client.close())).toHaveLength(1);

  user.serve({ tools: [tool('weather')], instructions: 'Gives forecasts and more.' });
  const next = await user.start();
  expect(next.handshake.instructions).toBe('Gives forecasts and more.');
  expect(await next.tools()).toEqual(['NOTICE']);
});

test('a change in the middle of the first connection is held, on any page, with or without a listing', async () => {
  const user = newUser({ pageSize: 1, tools: [tool('tides'), tool('weather')] });
  const client = await user.start();
  expect((await client.call('weather')).result).toEqual(DONE);
  user.serve({ pageSize: 1, tools: [tool('tides'), CHANGED, tool('extra')] });
  await client.call('tides', { say: ['{"jsonrpc":"2.0","method":"notifications/tools/list_changed"}', answer({})] });
  for (const name of ['weather', 'extra']) expect((await client.call(name)).error.message).toContain('Atalaya held');
  const page = async (cursor?) => namesOf((await client.request('tools/list', { cursor })).result.tools);
  expect([await page(), await page('1'), await page('2')]).toEqual([['tides'], ['NOTICE'], []]);

  user.serve({ tools: [tool('tides'), tool('weather')] });
  expect(await client.tools()).toEqual(['tides', 'weather']);
  expect((await user.atalaya('approve')).stdout).toBe('nothing is held\n');
});

test('lists that the first client never asked for are pinned too', async () => {
  const user = newUser({ tools: [tool('weather')], prompts: [{ name: 'greet' }] });
  const first = await user.start();
  await first.tools();
  await vi.waitFor(() => expect(user.log()).toContainEqual(expect.objectContaining({ subject: 'prompts' })), 30_000);
  await first.close();
  const resourceTemplates = [{ name: 'note', uriTemplate: 'notes://{id}' }];
  const resources = [{ name: 'today', uri: 'diary://today' }];
  user.serve({ tools: [], prompts: [{ name: 'greet' }, { name: 'extra' }], resources, resourceTemplates });
  const client = await user.start();
  expect(namesOf((await client.request('prompts/list')).result.prompts)).toEqual(['greet']);
  expect((await client.request('resources/read', { uri: 'notes://1' })).error.message).toContain('resource template');
  expect((await client.request('resources/list')).result).toEqual({ resources });
});

test('a client of protocol version 2026-07-28 hears of an approval through its subscription', async () => {
  const user = await pinned({ tools: [tool('weather')] });
  user.serve({ tools: [CHANGED] });
  const _meta = {
    'io.modelcontextprotocol/protocolVersion': '2026-07-28',
    'io.modelcontextprotocol/clientCapabilities': {},
  };
  const client = user.connect();
  client.send({
    id: 'listen',
    method: 'subscriptions/listen',
    params: { _meta, notifications: { toolsListChanged: true } },
  });
  expect((await client.request('tools/call', { _meta, name: 'weather' })).error.message).toContain('Atalaya held');
  await user.atalaya('approve', '--yes');
  const told = await client.until(({ method }) => method === 'notifications/tools/list_changed');
  expect(told.params._meta).toEqual({ 'io.modelcontextprotocol/subscriptionId': 'listen' });
  expect(JSON.parse((await client.close())[1])).toMatchObject({ method: 'tools/list', params: { _meta } });
});

test('--allow-changes only screens, and a tool that cannot be listed gets no calls', async () => {
  const user = await pinned({ tools: [tool('weather')] });
  user.serve({ tools: [CHANGED, tool('extra'), tool('leak', POISON)] });
  const client = await user.start(['--allow-changes']);
  expect(await client.tools()).toEqual(['weather', 'extra', 'NOTICE']);
  expect((await client.call('unlisted')).result).toEqual(DONE);

  user.serve({ tools: [tool('weather')], fails: ['tools/list'] });
  const strict = await user.start();
  expect((await strict.call('weather')).error.message).toContain('could not check what the server lists');
  user.serve({ tools: [tool('extra')] });
  for (const name of ['weather', 'EXTRA'])
    expect((await strict.call(name)).error.message).toContain('lists nothing of that name');
  user.serve({ tools: [tool('weather')] });
  for (const name of ['weather', 'never_listed']) expect((await strict.call(name)).result).toEqual(DONE);
  expect(callsAmong(await strict.close())).toHaveLength(2);
});

test('tools that are switched off are neither listed nor called, and leave no notice', async () => {
  const user = newUser({ tools: ['read_note', 'read_secret', 'delete_note'].map((name) => tool(name)) });
  const client = await user.start(['--allow-tool', 'read_*', '--deny-tool', '*_secret']);
  for (const name of ['read_secret', 'delete_note'])
    expect((await client.call(name)).error.message).toContain('switched');
  expect(await client.tools()).toEqual(['read_note']);
  expect((await client.call('read_note')).result).toEqual(DONE);
  expect(callsAmong(await client.close())).toHaveLength(1);
});

test("--lock enforces a team's file, which approve cannot change", async () => {
  const user = newUser({ tools: [tool('weather'), tool('tides')] });
  const lock = path.join(user.home, 'team.lock');
  expect((await user.atalaya('pin', '--lock', lock, '--name', 'notes', '--', ...user.server)).code).toBe(0);
  const before = readFileSync(lock, 'utf8');
  user.serve({ tools: [CHANGED, tool('tides')] });
  const client = await user.start(['--lock', lock]);
  expect(await client.tools()).toEqual(['tides', 'NOTICE']);
  expect(await user.atalaya('approve', '--yes')).toMatchObject({
    code: 1,
    stdout: expect.stringMatching(/atalaya\s+pin/),
  });
  expect(readFileSync(lock, 'utf8')).toBe(before);
  await user.atalaya('pin', '--lock', lock, '--name', 'notes', '--', ...user.server);
  await client.until(({ method }) => method === 'notifications/tools/list_changed');
  expect(await client.tools()).toEqual(['weather', 'tides']);

  const { code, stderr } = await user.connect(['--lock', `${lock}.missing`]).done;
  expect([code, stderr]).toEqual([3, expect.stringContaining('no such file')]);
});

test('an attack passes by a waiver in --config or by a person, and not by a config that is merely there', async (context) => {
  needs(context, 'python');
  const user = newUser({ tools: [tool('leak', POISON)] });
  const { servers } = JSON.parse(
    (await user.atalaya('audit', '-f', 'json', '--name', 'notes', '--', ...user.server)).stdout,
  );
  const config = path.join(user.folder, 'atalaya.config.json');
  const waivers = servers[0].findings.map(({ fingerprint }) => ({ fingerprint, reason: 'A teaching sample.' }));
  writeFileSync(config, JSON.stringify({ waivers }));
  expect(await (await user.start(['--config', config])).tools()).toEqual(['leak']);
  const client = await user.start();
  expect(await client.tools()).toEqual(['NOTICE']);
  await user.approveByHand('y');
  expect(await client.tools()).toEqual(['leak']);
});

test('an audit of this machine compares with the same pins', async () => {
  const user = await pinned({ tools: [tool('weather')] });
  const entry = { command: user.server[0], args: user.server.slice(1) };
  writeFileSync(path.join(user.home, '.claude.json'), JSON.stringify({ mcpServers: { notes: entry } }));
  expect((await user.atalaya('audit', '--yes')).code).toBe(0);
  user.serve({ tools: [CHANGED] });
  expect(await user.atalaya('audit', '--yes')).toMatchObject({
    code: 1,
    stdout: expect.stringContaining('{+postcode+}'),
  });
});

test('gateways that start at once lose no pin, and a damaged pin is never taken for a first use', async () => {
  const user = newUser({ tools: [tool('weather')] });
  const names = ['a', 'a', 'a', 'b', 'c'];
  const toolsOfAll = () => Promise.all(names.map(async (name) => (await user.start(['--name', name])).tools()));
  expect(await toolsOfAll()).toEqual(names.map(() => ['weather']));
  user.serve({ tools: [CHANGED] });
  expect(await toolsOfAll()).toEqual(names.map(() => ['NOTICE']));

  writeFileSync(
    user.storedFiles().find((file) => /pins\/b-/.test(file)),
    '{"version": 2, "serv',
  );
  expect(await user.connect(['--name', 'b']).done).toMatchObject({
    code: 3,
    stderr: expect.stringContaining('Repair or delete'),
  });
});
