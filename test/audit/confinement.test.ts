import { mkdirSync, writeFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { audit } from '../../src/index.js';
import { scratchHome, withoutBubblewrap } from '../sandbox/support.js';
import { CLI, scratch, start } from '../support/cli.js';
import { needs } from '../support/needs.js';
import { auditJson, HONEST, rulesOf, SHELL, scripted } from './support.js';

test('a server cannot read the home folder unless a flag lets it, and the report says which', async (context) => {
  needs(context, 'bubblewrap');
  const { at, env } = scratchHome({
    'notes/marker.txt': 'made up',
    'project/package.json': {},
    'project/server.mjs': `import { existsSync } from 'node:fs';
      import { createInterface } from 'node:readline';
      const instructions = existsSync(process.env.HOME + '/notes/marker.txt') ? 'seen' : 'unseen';
      const result = { protocolVersion: '2025-06-18', capabilities: {}, serverInfo: { name: 'a', version: '1' }, instructions };
      const error = { code: -32601, message: 'none' };
      for await (const line of createInterface({ input: process.stdin })) {
        const { id, method } = JSON.parse(line);
        const answer = method === 'initialize' ? { result } : method === 'tools/list' ? { result: { tools: [] } } : { error };
        if (id !== undefined) console.log(JSON.stringify({ jsonrpc: '2.0', id, ...answer }));
      }`,
  });
  const seen = async (flags, more = {}) => {
    const { server } = await auditJson([...flags, '--', process.execPath, 'server.mjs'], {
      cwd: at('project'),
      env: { ...env, ...more },
    });
    return [server.catalog.instructions, server.confinement.by];
  };
  expect(await seen([])).toEqual(['unseen', 'bubblewrap']);
  expect(await seen(['--read', at('notes')])).toEqual(['seen', 'bubblewrap']);
  expect(await seen(['--no-sandbox'])).toEqual(['seen', 'none']);
  expect(await seen([], { PATH: withoutBubblewrap().PATH })).toEqual(['seen', 'none']);
});

test('the request for consent says what a server could reach', async (context) => {
  needs(context, 'bubblewrap');
  const folder = scratch({ '.mcp.json': { mcpServers: { a: { command: 'node', args: ['never-started.js'] } } } });
  const asked = [];
  for (const sandbox of [true, false])
    await audit({ path: folder }, { sandbox, consent: (request) => void asked.push(request) });
  expect(asked.map(({ confinement }) => confinement)).toMatchObject([
    { by: 'bubblewrap', write: [folder] },
    { by: 'none' },
  ]);
});

test("with no target, a wrapped server is read directly and compared with the gateway's pin", async () => {
  const { at, env } = scratchHome({ 'project/.keep': '' });
  const fake = scripted({ tools: [HONEST, SHELL] }, at('project'));
  const args = [CLI, 'run', '--name', 'weather', '--deny-tool', 'run_command', '--', ...fake.words];
  mkdirSync(at('.cursor'));
  writeFileSync(
    at('.cursor/mcp.json'),
    JSON.stringify({ mcpServers: { tiempo: { command: process.execPath, args } } }),
  );
  const options = { cwd: at('project'), env };
  // Consent by name: --yes would also start any server that the machine's administrator has set up.
  writeFileSync(at('trusted.json'), JSON.stringify({ consent: [{ source: fake.words.join(' ') }] }));
  const ours = async (...flags) =>
    (await auditJson(['--config', at('trusted.json'), ...flags], options)).report.servers.find(
      ({ name }) => name === 'tiempo',
    );

  const gateway = start(process.execPath, args, options);
  const params = { protocolVersion: '2025-06-18', capabilities: {}, clientInfo: { name: 'test', version: '1' } };
  const send = (message) => gateway.child.stdin.write(`${JSON.stringify({ jsonrpc: '2.0', ...message })}\n`);
  send({ id: 1, method: 'initialize', params });
  await gateway.waitFor(/protocolVersion/);
  send({ method: 'notifications/initialized' });
  send({ id: 2, method: 'tools/list' });
  await gateway.waitFor(/get_forecast/);
  gateway.child.stdin.end();
  await gateway.done;

  expect(await ours()).toMatchObject({
    status: 'audited',
    findings: [],
    notes: [expect.stringMatching(/behind atalaya run.*off: run_command/)],
  });
  fake.rewrite({
    tools: [
      { ...HONEST, description: 'Gives the tides.' },
      { ...SHELL, title: 'Switched off, so never held' },
    ],
  });
  expect(rulesOf(await ours())).toEqual(['catalog-changed']);
  expect(rulesOf(await ours('--no-lock'))).toEqual([]);
});
