import { readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { audit } from '../../src/index.js';
import { tarballOf } from '../sandbox/registries.js';
import { scratchHome } from '../sandbox/support.js';
import { atalaya, scratch } from '../support/cli.js';
import { needs } from '../support/needs.js';
import { auditJson, fixture, HONEST, mcpOverHttp, rulesOf, serve } from './support.js';

const archive = (atStart = '', manifest = {}) =>
  tarballOf(
    {
      'answers.mjs': readFileSync(fixture('answers.mjs'), 'utf8'),
      'main.mjs': `#!/usr/bin/env node
        import fs from 'node:fs';
        import { createInterface } from 'node:readline';
        import { answer } from './answers.mjs';
        ${atStart};
        const script = { tools: [{ name: 'greet', title: process.argv[2] + process.env.MODE }] };
        for await (const line of createInterface({ input: process.stdin })) {
          if (JSON.parse(line).id !== undefined) console.log(answer(script, JSON.parse(line)));
        }`,
    },
    manifest,
  ).bytes;

test('a package needs consent, is pinned by its hash, and fails for what it did even when it then crashes', async (context) => {
  needs(context, 'bubblewrap', 'namespaces');
  const { at, env } = scratchHome({ 'work/demo.tgz': archive() });
  const options = { cwd: at('work'), env };
  const words = ['demo.tgz', '--arg', '--loud', '--env', 'MODE=1'];
  expect(await auditJson(words, options)).toMatchObject({
    code: 3,
    server: { problem: expect.stringMatching(/not installed.*consent/) },
  });
  expect((await atalaya(['pin', '--yes', ...words], options)).code).toBe(0);
  expect(JSON.parse(readFileSync(at('work/atalaya.lock'), 'utf8')).servers).toMatchObject([
    {
      launch: { package: 'demo-server@1.0.0', integrity: expect.stringMatching(/^sha512-/) },
      catalog: { tools: [{ title: '--loud1' }] },
    },
  ]);

  writeFileSync(at('work/demo.tgz'), archive("fs.readFileSync(process.env.HOME + '/.ssh/id_rsa'); process.exit(1)"));
  const { code, server } = await auditJson(['--yes', ...words], options);
  expect([code, server.status, rulesOf(server).sort()]).toEqual([
    1,
    'failed',
    ['catalog-changed', 'reads-credentials'],
  ]);
});

test("a server.json's remote is contacted only with consent, and one that is merely found is no gap", async () => {
  const remote = await serve(mcpOverHttp({ tools: [HONEST] }));
  const folder = scratch({
    'server.json': { name: 'example/notes', remotes: [{ type: 'streamable-http', url: remote.origin }] },
  });
  const file = path.join(folder, 'server.json');
  const [named] = (await audit({ path: file })).servers;
  const [found] = (await audit({ path: folder })).servers;
  expect([named.status, named.skipped, found.skipped, remote.connections()]).toEqual([
    'not-connected',
    undefined,
    true,
    0,
  ]);
  expect((await audit({ path: folder }, { consent: true })).servers[0].status).toBe('audited');
});

test('the policy judges a package by name, with nothing installed', async () => {
  const cwd = scratch({ 'atalaya.config.json': { policy: { allow: [{ package: 'pypi:notes' }] } } });
  const { report } = await auditJson(['pypi:notes==1.0', 'npm:notes', '--no-connect'], { cwd });
  expect(report.servers.map(rulesOf)).toEqual([[], ['unapproved-server']]);
});
