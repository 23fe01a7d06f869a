import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { HONEST, isRunning, mcpOverHttp, POISONED, scripted, serve, tool } from '../audit/support.js';
import { atalaya, scratch } from '../support/cli.js';
import { commandOf, fileSource, startUi } from './support.js';

const PATIENT = { timeout: 60_000 };

test('a command is shown word by word, and starts only on the answer to that very question', async () => {
  const ui = await startUi();
  const server = scripted({ tools: [POISONED] }, scratch(), 'año 2026.json');
  const run = await ui.begin({
    from: 'command',
    command: `REGION=eu ${commandOf(server)}`,
    env: '# note\r\nexport A="b"',
  });
  expect(run.question).toMatchObject({
    about: 'command',
    words: server.words,
    cwd: ui.home,
    variables: ['A', 'REGION'],
  });
  expect(await ui.answer({ ...run, revision: run.revision - 1 }, [0])).toEqual({
    problem: expect.stringContaining('no longer'),
  });
  expect((await ui.settled(await ui.answer(run, []))).state).toBe('cancelled');
  expect(server.starts()).toEqual([]);

  const { report } = await ui.complete({ from: 'command', command: `REGION=eu ${commandOf(server)}` });
  expect(report.servers[0].score).toBeGreaterThanOrEqual(7);
  expect(server.starts()).toMatchObject([{ variables: expect.arrayContaining(['REGION']) }]);
  expect(server.methods()).not.toContain('tools/call');
});

test("only a config's ticked servers start, and not one whose command changed after it was shown", async () => {
  const [ticked, unticked, shown, swapped] = [1, 2, 3, 4].map(() => scripted({ tools: [HONEST] }));
  const config = (third) => ({ mcpServers: { a: ticked.target, b: unticked.target, c: third.target } });
  const ui = await startUi({ home: scratch({ '.cursor/mcp.json': config(shown) }) });
  const run = await ui.begin({ from: 'machine' });
  const positionOf = (wanted) =>
    run.question.servers.findIndex(({ name, client }) => name === wanted && client === 'cursor');
  expect(run.question.servers[positionOf('c')].source).toContain(shown.words.at(-1));
  expect(ticked.starts()).toEqual([]);

  writeFileSync(path.join(ui.home, '.cursor/mcp.json'), JSON.stringify(config(swapped), null, 2));
  expect((await ui.settled(await ui.answer(run, ['a', 'c'].map(positionOf)))).state).toBe('done');
  expect([ticked, unticked, shown, swapped].map((server) => server.starts().length)).toEqual([1, 0, 0, 0]);
});

test('a dropped config is checked without starting anything, and its placeholders can be filled', async () => {
  const ui = await startUi();
  const server = scripted({ tools: [HONEST] });
  const placeholder = ['$', '{env:NOTES_TOKEN}'].join('');
  const source = fileSource('mcp.json', {
    mcpServers: { notes: { ...server.target, env: { NOTES_TOKEN: placeholder } } },
  });
  expect((await ui.complete(source)).report.servers[0].problem).toContain('NOTES_TOKEN');

  const run = await ui.begin({ ...source, env: 'NOTES_TOKEN=typed-in-the-form' });
  const { auditId } = await ui.settled(await ui.answer(run, []));
  expect((await ui.get(`/audits/${auditId}`)).report.servers).toMatchObject([{ skipped: true, score: null }]);
  expect(server.starts()).toEqual([]);
  expect((await ui.complete({ ...source, env: 'NOTES_TOKEN=typed-in-the-form' })).report.servers[0].status).toBe(
    'audited',
  );
});

test('headers and variables reach the server, and neither the disk nor the page, even when it echoes them', async () => {
  const ui = await startUi();
  const [header, variable] = ['header-value-that-lets-in', 'variable-value-that-lets-in'];
  const remote = await serve(mcpOverHttp({ tools: [tool('whoami', `Signed in with ${header}.`)] }));
  const local = scripted({ tools: [tool('whoami', 'Signed in with $ENV(NOTES_TOKEN).')] });
  const command = { from: 'command', command: commandOf(local), env: `NOTES_TOKEN=${variable}` };
  const seen = [
    await ui.complete({ from: 'url', url: `${remote.origin}/mcp`, headers: `Authorization: Bearer ${header}\n` }),
    await ui.complete(command),
    await ui.begin(command),
    await ui.get('/audits'),
  ];
  expect(remote.requests[0].headers.authorization).toBe(`Bearer ${header}`);
  const files = readdirSync(path.join(ui.home, 'data'), { recursive: true, withFileTypes: true }).filter((one) =>
    one.isFile(),
  );
  const everything =
    JSON.stringify(seen) + files.map((one) => readFileSync(path.join(one.parentPath, one.name))).join('');
  expect(everything.match(/Signed in with/g).length).toBeGreaterThanOrEqual(4);
  expect(everything).not.toContain(header);
  expect(everything).not.toContain(variable);
});

test.for(['cancel', 'SIGINT', 'SIGTERM'])(
  '%s ends a stubborn server and its child, and keeps no audit',
  async (how) => {
    const ui = await startUi();
    const server = scripted({ stubborn: true, children: [{}], faults: { initialize: 'silence' } });
    const run = await ui.answer(await ui.begin({ from: 'command', command: commandOf(server) }), [0]);
    await expect.poll(() => server.starts().length, PATIENT).toBe(1);
    const [{ pids }] = server.starts();
    expect(pids.map(isRunning)).toEqual([true, true]);
    expect((await ui.get(`/runs/${run.id}`)).steps).toMatchObject([{ phase: 'connecting' }]);

    if (how === 'cancel') expect((await ui.post(`/runs/${run.id}/cancel`)).state).toBe('cancelled');
    else expect((await ui.stop(how)).code).toBe(0);
    await expect.poll(() => pids.map(isRunning), PATIENT).toEqual([false, false]);
    expect(readdirSync(ui.history)).toEqual([]);
  },
);

test('a probe calls no tool before its plan is confirmed', async () => {
  const ui = await startUi();
  const server = scripted({ tools: [tool('fetch', 'Fetches a URL.', { url: { type: 'string' } })] });
  // In the sandbox, the server's record of its calls would be thrown away.
  const command = await ui.begin({ from: 'command', command: commandOf(server) }, { kind: 'probe', noSandbox: true });
  expect(server.starts()).toEqual([]);
  const plan = await ui.settled(await ui.answer(command, [0]));
  expect(plan.question).toMatchObject({
    about: 'probe',
    tools: [{ name: 'fetch', parameters: [{ pointer: '/url' }] }],
  });
  expect(await ui.answer(command, [0])).toHaveProperty('problem');
  expect(server.methods()).not.toContain('tools/call');

  expect((await ui.settled(await ui.answer(plan, [0]))).state).toBe('done');
  expect(server.methods()).toContain('tools/call');
});

test("a probe's plan shows no secret, even one that the server repeats", async () => {
  const ui = await startUi();
  const secret = 'hunter2hunter2';
  const url = { type: 'string' };
  const server = scripted({
    tools: [
      tool(`fetch_${secret}`, 'Fetches a URL.', { [`${secret}_url`]: url, key: { type: 'string', default: secret } }),
      tool(`delete_${secret}`, 'Deletes a page.', { url }),
    ],
  });
  const source = { from: 'command', command: commandOf(server), env: `API_TOKEN=${secret}` };
  const plan = await ui.settled(await ui.answer(await ui.begin(source, { kind: 'probe', noSandbox: true }), [0]));
  expect(plan.question).toMatchObject({
    about: 'probe',
    tools: [{ parameters: expect.arrayContaining([expect.anything()]) }],
    skipped: [{}],
  });
  expect(JSON.stringify(plan)).not.toContain(secret);
});

test('an audit uses the lock file of the folder that the UI was started in', async () => {
  const ui = await startUi({ home: scratch({ 'notes.json': [HONEST] }) });
  await atalaya(['pin', 'notes.json'], { cwd: ui.home });
  const rulesFor = async (tools) =>
    (await ui.complete(fileSource('notes.json', tools))).report.servers[0].findings.map(({ rule }) => rule);
  expect(await rulesFor([HONEST])).toEqual([]);
  expect(await rulesFor([{ ...HONEST, description: 'Gives the tides.' }])).toEqual(['catalog-changed']);
});

test('bad input is refused with its cause, and without quoting a secret', async () => {
  const ui = await startUi();
  const audit = (source) => ({ kind: 'audit', source });
  for (const [body, cause] of [
    ['{"kind":', 'not JSON'],
    [{ kind: 'audit' }, 'source is wrong'],
    [audit({ from: 'url', url: 'mcp.example/mcp' }), 'start with http://'],
    [audit({ from: 'url', url: 'https://mcp.invalid', headers: 'A: b\nBearer hunter2' }), 'line 2 of the headers'],
    [audit({ from: 'command', command: 'server', env: 'hunter2' }), 'line 1 of the variables'],
    [audit({ from: 'command', command: '  ' }), 'the command is empty'],
    [audit({ from: 'command', command: 'cd app && server' }), 'needs a shell'],
    [{ kind: 'probe', source: { from: 'machine' } }, 'a command or a URL'],
  ]) {
    const response = await ui.send('POST', '/api/runs', { body });
    expect([response.status, response.json().problem]).toEqual([400, expect.stringContaining(cause)]);
    expect(response.text).not.toContain('hunter2');
  }
  const headers = { authorization: `Bearer ${ui.token}`, 'content-length': 100 * 1024 * 1024 };
  expect((await ui.send('POST', '/api/runs', { headers })).json().problem).toContain('limit of 64 MiB');
  const broken = await ui.complete(fileSource('broken.json', Buffer.from('{"tools": [')));
  expect(broken.summary).toMatchObject({ score: null, hasGaps: true });
  const savedOnWindows = Buffer.from(`\ufeff${JSON.stringify([HONEST])}\r\n`, 'utf16le');
  expect((await ui.complete(fileSource('notes.json', savedOnWindows))).summary).toMatchObject({
    score: 0,
    hasGaps: false,
  });
});
