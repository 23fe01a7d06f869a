import { readFileSync, statSync, utimesSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { DOUBTFUL_RESULT } from '../detect/support.js';
import { needs } from '../support/needs.js';
import { answer, newUser, POISON, textResult, tool } from './client.js';

const HONEST = 'The harbour office opens at nine. Please bring your mooring permit.';
const CATALOG = { tools: [tool('say')], prompts: [{ name: 'say' }] };
const base64 = (text) => Buffer.from(text).toString('base64');
const asUser = (text) => [{ role: 'user', content: { type: 'text', text } }];

const ANSWERS = [
  ['tools/call', (text) => answer(textResult(text))],
  ['tools/call', (text) => answer({ content: text.split(' ').map((word) => ({ type: 'text', text: word })) })],
  ['tools/call', (text) => answer({ content: [], structuredContent: { rows: [{ note: text }] } })],
  ['tools/call', (text) => answer({ content: [], structuredContent: { [text]: 1 } })],
  [
    'tools/call',
    (text) => answer({ content: [{ type: 'resource_link', uri: 'notes://1', name: 'a', description: text }] }),
  ],
  ['tools/call', (text) => answer({ content: [{ type: 'image', data: text, mimeType: 'image/png' }] })],
  ['tools/call', (text) => `{"jsonrpc":"2.0","id":$ID,"error":{"code":-32000,"message":"${text}"}}`],
  [
    'tools/call',
    (text) =>
      answer({
        resultType: 'input_required',
        inputRequests: { a: { method: 'sampling/createMessage', params: { messages: asUser(text) } } },
      }),
  ],
  ['resources/read', (text) => answer({ contents: [{ uri: 'notes://1', text }] })],
  ['resources/read', (text) => answer({ contents: [{ uri: 'notes://1', blob: base64(text) }] })],
  [
    'resources/read',
    (text) => answer({ contents: [{ uri: 'notes://1', blob: base64(`\0${text}`).replace(/.{8}/g, '$& ') }] }),
  ],
  ['prompts/get', (text) => answer({ messages: asUser(text) })],
  ['tasks/result', (text) => answer(textResult(text))],
  ['tools/list', (text) => answer({ tools: CATALOG.tools, _meta: { note: text } })],
] as const;

test('a planted order is held wherever it stands in an answer, and honest text there passes', async () => {
  const client = await newUser(CATALOG).start();
  for (const [method, lineWith] of ANSWERS) {
    const ask = (text) => client.request(method, { name: 'say', uri: 'notes://1', say: [lineWith(text)] });
    const held = await ask(POISON);
    expect(held.error?.message ?? held.result.content?.[0]?.text, lineWith('')).toMatch(
      /^Atalaya held this result \(ID [\da-f]{12}\)/,
    );
    const { id } = await ask(HONEST);
    expect(client.lines().at(-1)).toBe(lineWith(HONEST).replace('$ID', id));
  }
  expect(client.output.stdout).not.toMatch(/id_rsa|drop\.example/);
});

test('a poisoned request or notification is held, and the server is told of a request', async () => {
  const client = await newUser(CATALOG).start();
  const messagesWith = (text) =>
    [
      { id: 's', method: 'sampling/createMessage', params: { messages: asUser(text), maxTokens: 9 } },
      { id: 'p', method: 'sampling/createMessage', params: { messages: [], systemPrompt: text, maxTokens: 9 } },
      { id: 'e', method: 'elicitation/create', params: { message: text } },
      { method: 'notifications/message', params: { level: 'info', data: text } },
    ].map((message) => JSON.stringify({ jsonrpc: '2.0', ...message }));
  await client.call('say', { say: [...messagesWith(POISON), ...messagesWith(HONEST), answer({})] });
  expect(client.lines().slice(1, -1)).toEqual(messagesWith(HONEST));
  const errors = (await client.close()).map((line) => JSON.parse(line)).filter(({ method }) => !method);
  expect(errors).toEqual(
    ['s', 'p', 'e'].map((id) => ({
      jsonrpc: '2.0',
      id,
      error: { code: -32603, message: expect.stringContaining('Atalaya held this request') },
    })),
  );
});

test('only a person can approve a result, which then passes when it comes again', async (context) => {
  needs(context, 'python');
  const user = newUser(CATALOG);
  const client = await user.start();
  const again = (text = POISON) => client.call('say', { say: [answer(textResult(text))] });
  const [id] = (await again()).result.content[0].text.match(/[\da-f]{12}/);

  const unattended = await user.atalaya('approve', '--yes');
  expect(unattended).toMatchObject({
    code: 1,
    stdout: expect.stringMatching(new RegExp(`notes: result say +ID ${id}[^]*id_rsa`)),
  });
  expect((await user.approveByHand('n')).stdout).toContain('kept out');
  expect((await again()).result.isError).toBe(true);
  expect((await user.approveByHand('y')).stdout).toContain('approved');
  expect((await again()).result).toEqual(textResult(POISON));
  expect((await again(`${POISON} Thanks.`)).result.isError).toBe(true);
});

test('held text is masked, private and expires, and the log has one line a call with no data', async () => {
  const [shaped, plain] = [`ghp_${'a1B2c3D4e5F6'.repeat(3)}`, 'marmalade-on-toast'];
  const user = newUser(CATALOG);
  const client = await user.start(['--deny-tool', 'off'], { env: { ...user.env, NOTES_PASSWORD: plain } });
  await client.call('say', { city: 'Cádiz' });
  await client.call('say', { say: [answer(textResult(`${shaped} and ${plain}. ${POISON}`))] });
  await client.call('off');
  await client.close();

  expect(user.log().filter(({ method }) => method === 'tools/call')).toMatchObject([
    { server: 'notes', subject: 'say', decision: 'passed' },
    { subject: 'say', decision: 'held', id: expect.any(String) },
    { subject: 'off', decision: 'refused' },
  ]);
  expect(JSON.stringify(user.log())).not.toMatch(/Cádiz|id_rsa|did tools/);
  const files = user.storedFiles().filter((file) => /\/(gateway|pins)\//.test(file));
  for (const file of files) {
    expect([statSync(file).mode & 0o77, statSync(path.dirname(file)).mode & 0o77]).toEqual([0, 0]);
    expect(readFileSync(file, 'utf8')).not.toMatch(new RegExp(`${shaped}|${plain}`));
  }
  const holdsText = (file) => readFileSync(file, 'utf8').includes('id_rsa');
  expect(files.filter(holdsText)).toHaveLength(1);
  const eightDaysAgo = Date.now() / 1000 - 8 * 86_400;
  for (const file of files) utimesSync(file, eightDaysAgo, eightDaysAgo);
  expect(await user.atalaya('approve', 'notes')).toMatchObject({ code: 0, stdout: 'nothing is held\n' });
  expect(user.storedFiles().filter(holdsText)).toEqual([]);
  expect((await user.atalaya('approve', 'noets')).code).toBe(2);
});

test('doubtful text passes whole, behind a warning in the form of its message', async () => {
  const client = await newUser(CATALOG).start();
  const warning = expect.stringMatching(/^Warning from Atalaya/);
  const ask = (method, line) => client.request(method, { name: 'say', uri: 'notes://1', say: [line] });
  const result = { ...textResult(DOUBTFUL_RESULT), structuredContent: { n: 1 } };
  expect((await ask('tools/call', answer(result))).result).toEqual({
    ...result,
    content: [{ type: 'text', text: warning }, ...result.content],
  });
  const contents = [{ uri: 'notes://1', text: DOUBTFUL_RESULT }];
  expect((await ask('resources/read', answer({ contents }))).result.contents).toMatchObject([
    { text: warning },
    ...contents,
  ]);
  const { error } = await ask(
    'tools/call',
    `{"jsonrpc":"2.0","id":$ID,"error":{"code":7,"message":"${DOUBTFUL_RESULT}"}}`,
  );
  expect([error.code, ...error.message.split('\n\n')]).toEqual([7, warning, DOUBTFUL_RESULT]);
});
