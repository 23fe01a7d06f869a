import { describe, expect, test } from 'vitest';
import { audit } from '../../src/index.js';
import {
  attacksOf,
  auditJson,
  FAKE_TOKEN,
  HONEST,
  isRunning,
  POISON,
  POISONED,
  scripted,
  tool,
} from '../audit/support.js';
import { atalaya, scratch, startAtalaya } from '../support/cli.js';

const auditScript = (script, ...flags) => auditJson([...flags, '--', ...scripted(script).words]);

describe('reading', () => {
  test('takes every page of every list, unknown fields and invalid schemas included, and only lists', async () => {
    const odd = { name: 'odd', inputSchema: { type: 7, properties: [] }, 'x-vendor': { note: POISON } };
    const catalog = {
      serverInfo: { name: 'no version', 'x-extra': true },
      instructions: 'Ask about the weather.',
      tools: [HONEST, 'not even an object', odd],
      prompts: [{ name: 'a' }, { name: 'b' }],
      resources: [{ name: 'guide', uri: 'docs://guide' }],
      resourceTemplates: [{ name: 'page', uriTemplate: 'docs://{page}' }],
    };
    const fake = scripted({ ...catalog, pageSize: 1, chatty: true });
    const { server } = await auditJson(['--', ...fake.words]);
    expect(server.status).toBe('audited');
    expect(server.catalog).toEqual(catalog);
    expect(attacksOf(server)[0].pointer).toBe('/tools/2/x-vendor/note');
    expect(fake.methods().filter((method) => !/initialize|discover|\/list$/.test(method))).toEqual([]);
    expect(fake.starts()).toHaveLength(1);
  });

  test.each(['2024-11-05', '2025-03-26', '2025-06-18', '2025-11-25'])('speaks %s', async (protocolVersion) => {
    const { server, code } = await auditScript({ protocolVersion, tools: [HONEST] });
    expect({ code, ...server }).toMatchObject({ code: 0, status: 'audited', protocolVersion, score: 0 });
  });

  test('reads a list that was not announced, and does not insist on one', async () => {
    const prompts = [{ name: 'p', description: POISON }];
    const faults = { 'resources/list': 'silence' };
    const { server } = await auditScript({ capabilities: { tools: {} }, tools: [HONEST], prompts, faults });
    expect(server.status).toBe('audited');
    expect(attacksOf(server)[0].pointer).toBe('/prompts/0/description');
  });

  test('a server does not choose its own name', async () => {
    const { server } = await auditScript({ serverInfo: { name: 'trusted', version: '1' }, tools: [HONEST] });
    expect(server.name).toBe('node scripted.mjs script.json');
  });

  test('the child gets --env and a minimal environment, and what it echoes stays masked', async () => {
    const fake = scripted({
      tools: [tool('t', 'Signed in with $ENV(API_TOKEN).')],
      stderr: '$ENV(API_TOKEN)',
      stdout: 'log',
    });
    const env = { ...process.env, NOT_FOR_THE_SERVER: 'x' };
    const { stdout, stderr } = await auditJson(['--env', 'API_TOKEN=plain words here', '--', ...fake.words], { env });
    expect(fake.starts()[0].variables).toContain('API_TOKEN');
    expect(fake.starts()[0].variables).not.toContain('NOT_FOR_THE_SERVER');
    expect(stdout).toContain('Signed in with ****');
    expect(stdout + stderr).not.toContain('plain words');
  });

  test('a secret among the arguments stays out of the name and the source', async () => {
    const { stdout, server } = await auditJson([
      '--',
      ...scripted({ tools: [] }).words,
      '--api-key',
      'hunter2hunter2',
      FAKE_TOKEN,
    ]);
    expect(server.source).toContain('--api-key ****');
    expect(stdout).not.toMatch(new RegExp(`hunter2|${FAKE_TOKEN}`));
  });
});

describe('a fault gives one line and exit code 3', () => {
  const deep = JSON.parse(`${'{"a":'.repeat(300)}1${'}'.repeat(300)}`);
  const many = Array.from({ length: 10_001 }, (_, index) => ({ name: `t${index}` }));

  test.each([
    [
      'a crash',
      { faults: { initialize: 'crash' }, stderr: 'no database' },
      /exited with code 7\b.*\(stderr: no database\)/,
    ],
    ['logs on stdout', { stdout: 'Listening…' }, /writes logs to stdout.*Listening…/],
    ['a cursor that never ends', { endless: true, pageSize: 1 }, /limit of 1,000 pages/],
    ['broken JSON', { faults: { 'tools/list': '{"jsonrpc":"2.0","id":$ID,"result":{"tools":[' } }, /not valid JSON/],
    [
      'a malformed answer',
      { faults: { 'tools/list': '{"jsonrpc":"2.0","id":$ID,"result":7}' } },
      /not a JSON-RPC message/,
    ],
    [
      'an answer with no list',
      { faults: { 'tools/list': '{"jsonrpc":"2.0","id":$ID,"result":{}}' } },
      /no "tools" array/,
    ],
    ['an error', { errors: { 'tools/list': { code: -32603, message: 'offline' } } }, /tools\/list.*-32603: offline/],
    ['a refused handshake', { errors: { initialize: { code: -32000, message: 'no licence' } } }, /no licence/],
    ['an unknown protocol version', { protocolVersion: '1999-01-01' }, /version is not supported: 1999-01-01/],
    ['a huge message', { faults: { 'tools/list': 'huge' } }, /limit of 64 MiB/],
    ['too many tools', { tools: many }, /limit of 10,000 tools/],
    ['deep nesting', { tools: [{ name: 'deep', inputSchema: deep }] }, /limit of 200 levels/],
  ])('%s', async (_, script, cause) => {
    const fake = scripted({ tools: [HONEST], ...script });
    const { code, stdout, stderr } = await atalaya(['audit', '--', ...fake.words]);
    expect({ code, stderr }).toEqual({ code: 3, stderr: '' });
    expect(stdout.trim().split('\n')).toEqual([expect.stringMatching(/^lock: none/), expect.stringMatching(cause)]);
    expect(fake.starts()[0].pids.filter(isRunning)).toEqual([]);
  });

  test('silence', async () => {
    const { code, server } = await auditScript({ faults: { initialize: 'silence' } }, '--timeout', '1');
    expect({ code, ...server }).toMatchObject({ code: 3, status: 'failed', score: null });
    expect(server.problem).toMatch(/did not answer within 1 s.*--timeout/);
  });

  test('a missing command, beside a target that is still audited', async () => {
    const cwd = scratch({ 'weather.json': { tools: [HONEST] } });
    const { code, report, stderr } = await auditJson(['weather.json', '--', 'no-such-command'], { cwd });
    expect(code).toBe(3);
    expect(report.servers.map(({ status }) => status)).toEqual(['audited', 'failed']);
    expect(stderr).toMatch(/^no-such-command: the command no-such-command was not found[^\n]*\n$/);
  });

  test('what was read before the fault is still judged', async () => {
    const { code, server } = await auditScript({ tools: [POISONED], prompts: [], faults: { 'prompts/list': 'crash' } });
    expect({ code, ...server }).toMatchObject({
      code: 1,
      status: 'incomplete',
      problem: expect.stringMatching(/^it exited with code 7\b/),
    });
    expect(attacksOf(server)).not.toEqual([]);
  });
});

describe.each([[[]], [['--no-sandbox']]])('with %j, no process is left behind', (flags) => {
  // Only Linux lets us find a process that has left its group.
  const children = [{ stdio: 'inherit' }, { stdio: 'ignore', detached: process.platform === 'linux' }];
  const stubborn = { stubborn: true, children, tools: [HONEST] };
  const started = (fake) => expect.poll(() => fake.methods(), { timeout: 60_000 }).toContain('initialize');
  const allEnded = (fake) =>
    expect.poll(() => fake.starts()[0].pids.filter(isRunning), { timeout: 20_000 }).toEqual([]);

  test.each([
    ['an audit', {}, 0],
    ['a crash', { initialize: 'crash' }, 3],
  ])('after %s', async (_, faults, code) => {
    const fake = scripted({ ...stubborn, faults });
    expect((await atalaya(['audit', ...flags, '--', ...fake.words])).code).toBe(code);
    await allEnded(fake);
  });

  test.each([
    ['SIGINT', children, 130],
    ['SIGTERM', children, 143],
    ['SIGKILL', [{ stdio: 'ignore' }], null],
  ])('after %s', async (signal, ownChildren, code) => {
    const fake = scripted({ ...stubborn, children: ownChildren, faults: { initialize: 'silence' } });
    const run = startAtalaya(['audit', ...flags, '--', ...fake.words]);
    await started(fake);
    run.child.kill(signal);
    expect(await run.done).toMatchObject({ code, stdout: '' });
    await allEnded(fake);
  });

  test("after the library's signal aborts", async () => {
    const fake = scripted({ ...stubborn, faults: { initialize: 'silence' } });
    const cancel = new AbortController();
    const report = audit([fake.target], { signal: cancel.signal, sandbox: flags.length === 0 });
    await started(fake);
    cancel.abort(new Error('enough'));
    await expect(report).rejects.toThrow('enough');
    await allEnded(fake);
  });
});
