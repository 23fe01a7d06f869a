import { chmodSync } from 'node:fs';
import path from 'node:path';
import { describe, expect, test, vi } from 'vitest';
import { planProbe, probe } from '../../src/probe/index.js';
import { checkTarget } from '../../src/probe/target.js';
import { withoutNamespaces } from '../sandbox/support.js';
import { atalaya, scratch, start } from '../support/cli.js';
import { needs } from '../support/needs.js';
import { all, callLog, FIXTURES, fixture, own, probeWith, verdictsIn } from './support.js';

const SEALED_ONLY = all(
  ['control', 'private', 'link-local', 'name-to-private', 'redirect', 'rebinding', 'slow'],
  'not-tested',
);
const targetOf = ([command, ...args]: string[], env?) => ({ command, args, env });
// This tool refuses without dialling, so a probe that broke its own rules here would still send nothing.
const harmless = (env?) => targetOf(fixture('refuses', 'delete_page'), env);

describe('local mode', () => {
  test('names nothing but loopback', async () => {
    const calls = callLog();
    await probeWith(fixture('refuses'), ['--local', '--public-host', 'docs.vendor.example', ...calls.flags]);
    const hosts = new Set(calls.read().map((call) => new URL(call.arguments.url).hostname));
    expect(['127.0.0.1', '[::1]', '[::ffff:7f00:1]', 'localhost']).toEqual(expect.arrayContaining([...hosts]));
    expect(hosts).toContain('localhost');
  });

  test('proves a fault in a server that is already running', async () => {
    const running = start(process.execPath, [path.join(FIXTURES, 'http-server.mjs'), '0']);
    const [, port] = await running.waitFor(/listening on (\d+)/);
    const { code, verdicts, server } = await probeWith([], [`127.0.0.1:${port}/mcp`]);
    expect(verdicts).toMatchObject({
      loopback: 'reached',
      'loopback-hex': 'reached',
      localhost: 'reached',
      ...SEALED_ONLY,
    });
    expect(server.problem).toContain('already running');
    expect(code).toBe(1);
  });

  test('never passes a server, and points to the recipes', async () => {
    const { code, server } = await probeWith(own('lab', '--fetch', 'guarded'), [], { env: withoutNamespaces() });
    expect(server.probes.filter((result) => result.verdict !== 'not-tested' || !result.reason)).toEqual([]);
    expect(server.problem).toContain('Operation not permitted');
    expect(server.probeRun).toMatchObject({
      mode: 'local',
      notes: [expect.stringMatching(/container.*GitHub Actions/)],
    });
    expect(code).toBe(3);
  });
});

describe('what is refused', () => {
  test.each([
    'http://tools.example/mcp',
    'http://localhost.invalid/',
    'http://127.0.0.1@tools.example/',
    'http://10.0.0.1/',
    'http://[fe80::1]/',
    'http://0.0.0.0/',
  ])('%s is not on this machine', (url) => expect(() => checkTarget({ url })).toThrow('not on this machine'));

  test.each(['http://LOCALHOST:1/', 'http://127.8.0.1/', 'http://0x7f.1/', 'https://[::1]/'])('%s is', (url) => {
    expect(() => checkTarget({ url })).not.toThrow();
  });

  test.each([
    [[], 'give your server'],
    [['server.js'], 'A command goes after --'],
    [['--', './no-such-folder/docker', 'run', 'image'], 'another network'],
    [['--args', '[1]', '--', 'x'], 'a JSON object'],
    [['--slow-limit', 'soon', '--', 'x'], 'Give seconds'],
    [['--public-host', 'https://a.example/', '--', 'x'], 'takes a name'],
    [['--public-host', '127.0.0.2', '--', 'x'], 'takes a name'],
    [['--header', 'A: b', '--', 'x'], 'needs a URL'],
    [['--tool', 'nope', '--', ...fixture('add')], 'no tool nope. It has: add'],
  ])('%j is wrong usage', async (args, message) => {
    expect(await atalaya(['probe', '--yes', ...args])).toMatchObject({
      code: 2,
      stderr: expect.stringContaining(message),
    });
  });
});

describe('consent', () => {
  test('without --yes it shows the plan and calls nothing', async () => {
    const calls = callLog();
    const { code, stderr } = await atalaya([
      'probe',
      ...calls.flags,
      '--no-sandbox',
      '--',
      ...fixture('refuses', 'delete_page'),
    ]);
    expect(stderr).toMatch(
      /refuses \/url\n +arguments +\{"url":"\{url\}"\}\n +cases .*loopback.*\n.*delete_page is left alone/,
    );
    expect([code, calls.read()]).toEqual([3, []]);
  });

  test('where its effects would stay, a tool that deletes is called only when it is named', async () => {
    const calls = callLog();
    const left = await probeWith(fixture('delete_page'), ['--no-sandbox', ...calls.flags]);
    expect([left.code, calls.read()]).toEqual([3, []]);
    expect(left.server.problem).toMatch(/not probed: delete_page/);
    expect((await probeWith(fixture('delete_page'), ['--no-sandbox', '--tool', 'delete_page'])).verdicts.loopback).toBe(
      'reached',
    );
  });

  test('no package is fetched before the question', async () => {
    const bin = scratch({ npx: '#!/bin/sh\necho "the launcher ran" >&2; exit 1\n' });
    chmodSync(path.join(bin, 'npx'), 0o755);
    const run = (...flags) => atalaya(['probe', ...flags, '--', path.join(bin, 'npx'), '-y', 'notes@1.0.0']);
    const asked = await run();
    expect(asked).toMatchObject({ code: 3, stderr: expect.stringContaining('This fetches notes@1.0.0') });
    expect(asked.stdout).not.toContain('the launcher ran');
    expect((await run('--yes')).stdout).toMatch(/the\s+launcher\s+ran/);
  });

  test('secrets of the command and of --args are in neither the plan nor the report', async () => {
    const [key, password] = ['0b1f6c1e-52d4-4a7e-9d0c-7c3f0e6a9b21', 'open"sesame'];
    const args = [
      '--args',
      JSON.stringify({ key: password, where: '{url}' }),
      '--',
      ...fixture('needs_key'),
      '--key',
      key,
    ];
    for (const flags of [[], ['--yes', '--slow-limit', '0', '--format', 'json']]) {
      const { stdout, stderr } = await atalaya(['probe', ...flags, ...args]);
      expect(stdout + stderr).toContain('needs_key');
      expect(stdout + stderr).not.toMatch(/52d4-4a7e|"sesame/);
    }
  });

  test('with nothing to probe, it says so', async () => {
    const { code, server } = await probeWith(fixture('add'));
    expect([code, server.problem]).toEqual([3, expect.stringContaining('nothing to probe')]);
  });
});

describe('the library', () => {
  test('plans without a call, and runs a plan that went through JSON', async () => {
    const calls = callLog();
    const plan = await planProbe(targetOf(fixture('plain'), calls.env), { slowLimitMs: 0, ...calls.settings });
    expect(plan.tools).toMatchObject([
      { name: 'plain', parameters: [{ pointer: '/url', arguments: { url: '{url}' } }] },
    ]);
    expect(calls.read()).toEqual([]);

    const steps = [];
    const report = await probe(JSON.parse(JSON.stringify(plan)), { onProgress: (step) => steps.push(step) });
    expect(verdictsIn(report.servers[0]).loopback).toBe('reached');
    expect(steps.filter((step) => step.phase === 'calling').map((step) => step.case)).toEqual(
      plan.tools[0].parameters[0].cases,
    );
  });

  test('an edited plan gains no tool, and no case that its mode lacks', async () => {
    const calls = callLog();
    const plan = await planProbe(harmless(calls.env), { local: true, ...calls.settings });
    const [tool] = plan.tools;
    expect((await probe({ ...plan, tools: [{ ...tool, name: 'delete_page' }] })).servers[0].status).toBe('failed');
    await probe({
      ...plan,
      tools: [{ ...tool, parameters: [{ ...tool.parameters[0], cases: ['private', 'redirect'] }] }],
    });
    expect(calls.read()).toEqual([]);
    await expect(probe({ ...plan, target: { url: 'ftp://tools.invalid/' } })).rejects.toThrow('not an http');
  });

  test('a sealed plan does not fall back to the real network', async (context) => {
    needs(context, 'namespaces');
    const calls = callLog();
    const plan = await planProbe(harmless(calls.env), calls.settings);
    vi.stubEnv('PATH', withoutNamespaces().PATH);
    const report = await probe(plan).finally(vi.unstubAllEnvs);
    expect([plan.mode, report.servers[0].status, calls.read()]).toEqual(['sealed', 'failed', []]);
  });

  test("aborting rejects with the signal's reason", async () => {
    const stop = new AbortController();
    const onProgress = ({ phase }) => phase === 'calling' && stop.abort(new Error('enough'));
    await expect(probe(await planProbe(harmless()), { signal: stop.signal, onProgress })).rejects.toThrow('enough');
  });
});
