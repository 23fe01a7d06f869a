import { readFileSync } from 'node:fs';
import path from 'node:path';
import { Client } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { expect, onTestFinished, test } from 'vitest';
import { HONEST, mcpOverHttp, POISONED, scripted, serve } from '../../audit/support.js';
import { atalaya, scratch } from '../../support/cli.js';

test("protects the user's servers that still work, leaves the rest and a project's config, and undoes it", async () => {
  const local = scripted({ tools: [HONEST, POISONED] });
  const failing = scripted({ faults: { initialize: 'crash' }, stderr: 'no database' });
  const remote = await serve((request, response) =>
    request.headers['x-key'] === 'made-up-key'
      ? mcpOverHttp({ tools: [HONEST] })(request, response)
      : response.writeHead(403).end(),
  );
  const mcpServers = {
    local: local.target,
    failing: failing.target,
    remote: { url: remote.origin, headers: { 'X-Key': 'made-up-key' } },
    off: { command: 'never-started', disabled: true },
  };
  const home = scratch({
    '.cursor/mcp.json': { mcpServers },
    'app/.mcp.json': { mcpServers: { shared: local.target } },
  });
  const read = (name) => readFileSync(path.join(home, name), 'utf8');
  const [own, shared] = [read('.cursor/mcp.json'), read('app/.mcp.json')];
  const protect = (...flags) =>
    atalaya(['protect', ...flags], { cwd: path.join(home, 'app'), env: { HOME: home, PATH: process.env.PATH } });

  const unasked = await protect('--no-connect');
  expect(unasked).toMatchObject({
    code: 2,
    stdout: expect.stringMatching(/\+ .*"run"/),
    stderr: expect.stringContaining('--yes'),
  });
  expect([read('.cursor/mcp.json'), local.starts(), remote.requests]).toEqual([own, [], []]);

  const { code, stdout } = await protect('--yes');
  expect(stdout).toMatch(
    /^protected: local .*it lists \d tools?\nleft as it was: failing .*no database.*\nprotected: remote .*1 tool\nprotected: off .*switched off/m,
  );
  expect(stdout).toMatch(/left alone: shared .*Name the file/);
  expect(stdout + unasked.stdout).not.toContain('made-up-key');
  expect([code, read('app/.mcp.json')]).toEqual([3, shared]);
  const wrapped = JSON.parse(read('.cursor/mcp.json')).mcpServers;
  expect(wrapped.failing).toEqual(mcpServers.failing);

  // As a desktop client does: without the shell's PATH.
  for (const entry of [wrapped.local, wrapped.remote]) {
    const client = new Client({ name: 'desktop', version: '1' });
    onTestFinished(() => client.close());
    const env = { HOME: home, PATH: '/usr/bin:/bin', ...entry.env };
    await client.connect(new StdioClientTransport({ ...entry, env, cwd: home, stderr: 'ignore' }));
    const { tools } = await client.listTools();
    expect(tools).toContainEqual(HONEST);
    expect(tools).not.toContainEqual(POISONED);
  }

  expect((await protect('--undo', '--yes')).code).toBe(0);
  expect(read('.cursor/mcp.json')).toBe(own);
});

test('a file that is missing or broken is named', async () => {
  const cwd = scratch({ 'mcp.json': '{"mcpServers": {' });
  const { code, stderr } = await atalaya(['protect', '--yes', '--no-connect', 'mcp.json', 'gone.json'], {
    cwd,
    env: { HOME: cwd },
  });
  expect(code).toBe(3);
  expect(stderr).toMatch(
    /mcp.json could not be read: invalid JSON.*\n.*gone.json could not be read: there is no such file/,
  );
});
