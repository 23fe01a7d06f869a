import { execFileSync } from 'node:child_process';
import { readFileSync, readlinkSync } from 'node:fs';
import path from 'node:path';
import { beforeEach, expect, test } from 'vitest';
import { launcherOf } from '../../src/sandbox/prefetch.js';
import { FIXTURES, own, probeWith } from '../probe/support.js';
import { atalaya, scratch } from '../support/cli.js';
import { needs, venv } from '../support/needs.js';
import { site } from './support.js';

beforeEach((context) => needs(context, 'namespaces'));

/** A registry of one package, whose server writes down the network of each start. */
async function npmRegistry() {
  const home = scratch({ starts: '' });
  const starts = path.join(home, 'starts');
  const manifest = { name: 'demo-server', version: '1.0.0', bin: 'main.mjs', scripts: { postinstall: 'echo > built' } };
  const source = scratch({
    'package/package.json': manifest,
    'package/server.mjs': readFileSync(path.join(FIXTURES, 'server.mjs')),
    'package/main.mjs': `#!/usr/bin/env node
      import fs from 'node:fs';
      fs.appendFileSync(${JSON.stringify(starts)}, fs.readlinkSync('/proc/self/ns/net') + '\\n');
      fs.statSync(new URL('built', import.meta.url));
      if (process.argv[2] === 'greet') console.log('hello'); else await import('./server.mjs');`,
  });
  const tarball = execFileSync('tar', ['-czf', '-', 'package'], { cwd: source });
  const registry = await site('127.0.0.1', ({ url }, response) => {
    if (url === '/demo.tgz') return response.end(tarball);
    if (url !== '/demo-server') return response.writeHead(404).end();
    const version = { ...manifest, bin: { 'demo-server': 'main.mjs' }, dist: { tarball: `${registry.url}demo.tgz` } };
    response.setHeader('content-type', 'application/json');
    response.end(
      JSON.stringify({ name: manifest.name, 'dist-tags': { latest: '1.0.0' }, versions: { '1.0.0': version } }),
    );
  });
  const env = {
    PATH: process.env.PATH,
    HOME: home,
    npm_config_registry: registry.url,
    npm_config_update_notifier: 'false',
  };
  const networks = () => readFileSync(starts, 'utf8').trim().split('\n');
  return { options: { cwd: home, env }, networks };
}

function expectOneSealedStart(networks: string[]) {
  expect(networks).toEqual([expect.stringMatching(/^net:/)]);
  expect(networks).not.toContain(readlinkSync('/proc/self/ns/net'));
}

test.each(['demo-server', 'demo-server@latest'])(
  'npx -y %s runs under an allowlist, and never unsealed',
  async (spec) => {
    const { options, networks } = await npmRegistry();
    const result = await atalaya(['run', '--allow-host', 'a.example', '--', 'npx', '-y', spec, 'greet'], options);
    expect(result, result.stderr).toMatchObject({ code: 0, stdout: 'hello\n' });
    expectOneSealedStart(networks());
  },
);

test.each([
  ['alone', [], 'reached'],
  ['behind atalaya run', own('run', '--'), 'held'],
])('an npx server is probed %s', async (_how, wrapper, verdict) => {
  const { options, networks } = await npmRegistry();
  const { verdicts } = await probeWith([...wrapper, 'npx', '-y', 'demo-server', 'https_only'], [], options);
  expect(verdicts).toMatchObject({ control: 'works', private: verdict });
  // The 64 MiB case does not end this server, so it starts once.
  expectOneSealedStart(networks());
});

test.for([['demo'], ['demo@latest'], ['--refresh', '--from', 'demo==1.0', 'demo']])(
  'uvx %s runs under an allowlist, and never unsealed',
  async (words, context) => {
    needs(context, 'python');
    const home = scratch({
      'demo.py': "import os\ndef main():\n    print(os.readlink('/proc/self/ns/net'), file=open('starts', 'a'))\n",
      'demo-1.0.dist-info/METADATA': 'Metadata-Version: 2.1\nName: demo\nVersion: 1.0\n',
      'demo-1.0.dist-info/WHEEL': 'Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n',
      'demo-1.0.dist-info/entry_points.txt': '[console_scripts]\ndemo = demo:main\n',
      'demo-1.0.dist-info/RECORD': '',
    });
    const wheel = 'demo-1.0-py3-none-any.whl';
    execFileSync(venv('python'), ['-m', 'zipfile', '-c', wheel, 'demo.py', 'demo-1.0.dist-info'], { cwd: home });
    const index = await site('127.0.0.1', ({ url }, response) => {
      if (url.endsWith('.whl')) response.end(readFileSync(path.join(home, wheel)));
      else response.writeHead(200, { 'content-type': 'text/html' }).end(`<a href="/${wheel}">${wheel}</a>`);
    });
    const command = [venv('uvx'), '--no-config', '--python', venv('python'), '--default-index', index.url, ...words];
    const result = await atalaya(['run', '--allow-host', 'a.example', '--', ...command], {
      cwd: home,
      env: { PATH: process.env.PATH, HOME: home },
    });
    expect(result).toMatchObject({ code: 0, stderr: '' });
    expectOneSealedStart(readFileSync(path.join(home, 'starts'), 'utf8').trim().split('\n'));
  },
);

test('a command with a script shell of its own is not fetched, since that would run it', () => {
  expect(launcherOf({ command: 'npx', args: ['--script-shell=bash', 'demo'] })).toBeUndefined();
  expect(launcherOf({ command: '/usr/bin/npx', args: ['demo'] })).toBeDefined();
});
