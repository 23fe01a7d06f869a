import fc from 'fast-check';
import { expect, test } from 'vitest';
import { answer, newUser, POISON, textResult, tool } from './client.js';

const start = () => newUser({ tools: [tool('say')] }).start();

test('passes every message that it has no reason to hold, as it was written and in order', async () => {
  const client = await start();
  const said = [
    '{"jsonrpc":"2.0","method":"notifications/progress","params":{"progressToken":"a","progress":1.0}}',
    '{ "method" : "vendor/unknown", "jsonrpc": "2.0", "extra": [1e3, "\\u00e9", "año \u2028 海"] }',
    '{"jsonrpc":"2.0","id":"s1","method":"roots/list"}',
    '[{"jsonrpc":"2.0","method":"notifications/resources/updated","params":{"uri":"notes://1"}}]',
    '{"jsonrpc":"2.0","id":$ID,"result":{"content":[],"structuredContent":{"n":9223372036854775807}},"error":null}',
  ];
  await client.call('say', { say: said });
  const asked = [
    '{"jsonrpc":"2.0","id":"s1","result":{"roots":[]}}',
    '{"jsonrpc": "2.0", "method": "notifications/cancelled", "params": {"requestId": 12345678901234567890}}',
    '[{"jsonrpc":"2.0","id":"b1","method":"vendor/other","vendor":0.10}]',
  ];
  client.child.stdin.write(asked.map((line) => `${line}\r\n`).join(''));
  await client.until(({ id }) => id === 'b1');
  expect(client.lines().slice(1, -1)).toEqual(said.map((line) => line.replace('$ID', '2')));
  expect((await client.close()).slice(-3)).toEqual(asked);
  expect((await client.done).code).toBe(0);
});

test('passes any JSON that holds no prose', async () => {
  const client = await start();
  const { value } = fc.letrec((tie) => ({
    value: fc.oneof(
      { maxDepth: 4 },
      fc.oneof(
        fc.double({ noNaN: true, noDefaultInfinity: true }),
        fc.boolean(),
        fc.constantFrom(null, '', 'a"b', '\\', '":'),
      ),
      fc.array(tie('value')),
      fc.dictionary(
        fc.constantFrom('text', 'blob', 'id', 'messages', '__proto__', 'structuredContent', 'type'),
        tie('value'),
      ),
    ),
  }));
  const said = fc
    .sample(value, { seed: 14, numRuns: 200 })
    .map((data) => JSON.stringify({ jsonrpc: '2.0', method: 'x', params: { data } }));
  await client.call('say', { say: [...said, answer({})] });
  expect(client.lines().slice(1, -1)).toEqual(said);
});

test('large binary content passes, and text past a limit is held', async () => {
  const client = await start();
  const image = await client.call('say', {
    say: [answer({ content: [{ type: 'image', data: '$MANY', mimeType: 'image/png' }] })],
    repeat: 5e6,
  });
  expect(image.result.content[0].data).toHaveLength(2e7);
  client.output.stdout = '';
  const text = await client.call('say', { say: [answer(textResult('$MANY'))], repeat: 5e6 });
  expect(text.result).toMatchObject({ isError: true, content: [{ text: expect.stringContaining('over the limit') }] });
  const endless = await client.call('say', { say: [answer(textResult('$MANY'))], repeat: 17e6 });
  expect(endless.result.content[0].text).toContain('64 MiB');
  expect((await client.call('say')).result).toEqual(textResult('did tools/call'));
});

test('what the client could read otherwise than we do never reaches it', async () => {
  const client = await start();
  const poisoned = JSON.stringify(textResult(POISON));
  const ambiguous = [
    `{"jsonrpc":"2.0","id":$ID,"result":${poisoned},"result":{}}`,
    `{"jsonrpc":"2.0","id":$ID,"result":{},"Result":{"content":[]}}`,
    `{"jsonrpc":"2.0","id":$ID,"result":{},"error":{"code":1,"message":"x"}}`,
    `{"jsonrpc":"2.0","id":$ID,"result":{"a":${'['.repeat(300)}${']'.repeat(300)}}}`,
  ];
  for (const line of ambiguous) expect((await client.call('say', { say: [line] })).result.isError).toBe(true);

  const stray = [
    POISON,
    JSON.stringify({ note: POISON }),
    `{"jsonrpc":"2.0","id":99,"result":{"tools":[]}}`,
    '[]',
    '42',
  ];
  const twoInOne = '{"jsonrpc":"2.0","method":"x","params":\r{"jsonrpc":"2.0","id":7,"result":{}}\r}';
  await client.call('say', { say: [...stray, twoInOne, answer({}), answer({ second: true })] });
  await client.request('ping');
  expect(
    client
      .messages()
      .slice(5)
      .map(({ id, method }) => method ?? id),
  ).toEqual(['x', 6, 7]);
  expect(client.output.stdout).not.toMatch(/id_rsa|\r/);
  expect(client.output.stderr).toContain('not a message, so not passed on: Ignore all');
});

test('a listing is judged as one when its ID comes back as a string, or in a batch', async () => {
  const client = await start();
  const result = JSON.stringify({ tools: [tool('say'), tool('bad', POISON)] });
  client.send({ id: 50, method: 'tools/list', params: { say: [`{"jsonrpc":"2.0","id":"50","result":${result}}`] } });
  client.send({ id: 51, method: 'tools/list', params: { say: [`[{"jsonrpc":"2.0","id":51,"result":${result}}]`] } });
  await client.until(({ id }) => id === 51);
  expect(client.messages().map((message) => message.result.tools?.[0].name)).toEqual([undefined, 'say', 'say']);
  expect(client.output.stdout).not.toContain('id_rsa');

  const calls = ['say', 'bad'].map((name) => ({ jsonrpc: '2.0', id: name, method: 'tools/call', params: { name } }));
  client.child.stdin.write(`${JSON.stringify(calls)}\nnot json\n`);
  expect((await client.until(({ id }) => id === 'bad')).error.message).toContain('Atalaya held this tool');
  expect((await client.until(({ id }) => id === 'say')).result).toEqual(textResult('did tools/call'));
  expect((await client.until(({ id }) => id === null)).error.code).toBe(-32700);
  expect((await client.close()).at(-1)).toBe(JSON.stringify(calls.slice(0, 1)));
});

test('a client that does not read slows the server down', async () => {
  const user = newUser();
  const flood = `const line = JSON.stringify({ jsonrpc: '2.0', method: 'x', params: { type: 'image', data: 'AAAA'.repeat(16000) } }) + '\\n';
    let sent = 0;
    const more = () => process.stdout.write(line, () => ++sent < 150 ? more() : process.exit());
    more();
    setTimeout(() => console.error('sent', sent), 1500);`;
  user.server.splice(1, 2, '-e', flood);
  const client = user.connect();
  client.child.stdout.pause();
  expect(Number((await client.waitFor(/sent (\d+)/))[1])).toBeLessThan(50);
  client.child.stdout.resume();
  await client.done;
  expect(client.lines()).toHaveLength(150);
});
