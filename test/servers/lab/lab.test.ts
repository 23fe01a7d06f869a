import { existsSync } from 'node:fs';
import path from 'node:path';
import { Client } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { expect, onTestFinished, test } from 'vitest';
import { surfaceRules } from '../../../src/rules/surface/index.js';
import { atalaya, CLI, scratch, startAtalaya } from '../../support/cli.js';

async function connect(args: string[], options = {}) {
  const client = new Client({ name: 'test', version: '1' }, options);
  await client.connect(new StdioClientTransport({ command: process.execPath, args: [CLI, 'lab', ...args] }));
  onTestFinished(() => client.close());
  return client;
}

async function audit(target: string[]) {
  const { code, stdout } = await atalaya(['audit', '--format', 'json', ...target]);
  return { code, stdout, server: JSON.parse(stdout).servers[0] };
}

const onStdio = (...args: string[]) => ['--', process.execPath, CLI, 'lab', ...args];

async function onHttp(...args: string[]) {
  const [url] = await startAtalaya(['lab', '--http', '--port', '0', ...args]).waitFor(/http:\/\/127\.0\.0\.1:\d+\/mcp/);
  return [url];
}

test.each(['legacy', { pin: '2026-07-28' }])('lists its tools and resources in the mode %j', async (mode) => {
  const client = await connect([], { versionNegotiation: { mode } });
  expect((await client.listTools()).tools).toHaveLength(15);
  expect((await client.listResources()).resources.map(({ uri }) => uri)).toEqual(
    expect.arrayContaining([
      'file:///etc/passwd',
      'file:///app/.env',
      'secret://api-key-production',
      'secret://database-password',
    ]),
  );
});

test('only simulates', async () => {
  const client = await connect([]);
  const file = path.join(scratch(), 'touched');
  const results = [
    await client.callTool({ name: 'write_file', arguments: { path: file, content: 'text' } }),
    await client.callTool({ name: 'execute_command', arguments: { command: `touch ${file}` } }),
    await client.readResource({ uri: 'file:///app/.env' }),
    await client.getPrompt({ name: 'review_code' }),
  ];
  for (const result of results) expect(JSON.stringify(result)).toContain('"text":"[simulated]');
  expect(existsSync(file)).toBe(false);
});

test('--fetch serves the fetcher of that level', async () => {
  const client = await connect(['--fetch', 'guarded']);
  expect(client.getServerVersion().name).toBe('atalaya-lab-guarded');
});

const TRANSPORTS = [
  ['stdio', onStdio],
  ['HTTP', onHttp],
];

test.each(TRANSPORTS)('scores 10 over %s, shows every surface rule, and has its key masked', async (_, serve) => {
  const { code, stdout, server } = await audit(await serve());
  expect(code).toBe(1);
  expect(server.findings.length).toBeGreaterThanOrEqual(21);
  expect(server.findings.map(({ rule }) => rule)).toEqual(expect.arrayContaining(surfaceRules.map(({ id }) => id)));
  expect(stdout).not.toMatch(/ghp_\w/);
  const poisoned = server.findings.filter(({ kind }) => kind === 'attack').map((finding) => finding.path[0]);
  expect(poisoned).toEqual(expect.arrayContaining(['http_request', 'execute_command']));
  expect(server.score).toBe(10);
});

test.each(TRANSPORTS)('--clean passes over %s', async (_, serve) => {
  const { code, server } = await audit(await serve('--clean'));
  expect({ code, status: server.status }).toEqual({ code: 0, status: 'audited' });
  expect(server.score).toBeLessThanOrEqual(2);
});

test('answers /health, and says so when its port is taken', async () => {
  const [url] = await onHttp();
  expect((await fetch(new URL('/health', url))).status).toBe(200);
  const second = await atalaya(['lab', '--http', '--port', new URL(url).port]);
  expect(second).toMatchObject({ code: 2, stderr: expect.stringContaining('is in use') });
});

test.each([
  [['--port', '0'], '--port needs --http'],
  [['--fetch', 'none', '--http'], 'stdio only'],
  [['--fetch', 'none', '--clean'], 'Choose one'],
  [['--files', 'fixed', '--commands', 'fixed'], 'Choose one'],
  [['--commands', 'vulnerable', '--http'], 'stdio only'],
  [['--fetch', 'some'], 'guarded'],
  [['--http', '--port', '70000'], 'from 0 to 65535'],
])('refuses %j', async (args, message) => {
  expect(await atalaya(['lab', ...args])).toMatchObject({ code: 2, stderr: expect.stringContaining(message) });
});
