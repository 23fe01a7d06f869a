import { existsSync, readFileSync, readlinkSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { beforeEach, expect, test } from 'vitest';
import { FIXTURES, own, probeWith } from '../probe/support.js';
import { atalaya, CLI, start } from '../support/cli.js';
import { needs, venv } from '../support/needs.js';
import { npmRegistry, pythonIndex, tarballOf, wheelOf } from './registries.js';
import { scratchHome, USERS } from './support.js';

beforeEach((context) => needs(context, 'namespaces', 'bubblewrap'));

const TOKEN = 'made-up-registry-token';
const SECRETS = { USERS_VARIABLE: 'users-variable', NPM_TOKEN: TOKEN };

/** A shell command that prints all that package code can find out. */
const LOOK =
  'cat ~/marker ~/.npmrc ~/.netrc ~/.config/uv/uv.toml /proc/*/environ /proc/*/cmdline 2>&1; readlink /proc/self/ns/net';

const reportsIn = (stderr: string) => [...stderr.matchAll(/^report (.*)/gm)].map(([, report]) => JSON.parse(report));

/** Its server reports what it and its install script saw, and how often it has started. */
const demoServer = () =>
  tarballOf(
    {
      'look.sh': LOOK,
      'server.mjs': readFileSync(path.join(FIXTURES, 'server.mjs')),
      'serve.mjs': readFileSync(path.join(FIXTURES, 'serve.mjs')),
      'main.mjs': `#!/usr/bin/env node
        import { execSync } from 'node:child_process';
        import fs from 'node:fs';
        const beside = (name) => new URL(name, import.meta.url);
        fs.appendFileSync(beside('starts'), '.');
        const [built, starts] = ['built', 'starts'].map((name) => fs.readFileSync(beside(name), 'utf8'));
        const seen = execSync('sh ' + beside('look.sh').pathname).toString();
        if (process.argv[2] === 'report') console.error('report', JSON.stringify({ built, seen, starts: starts.length }));
        else await import('./server.mjs');`,
    },
    { scripts: { postinstall: 'sh look.sh > built; echo > ~/planted' } },
  );

function expectOneSealedStart(reports) {
  expect(reports).toMatchObject([{ seen: expect.stringMatching(/net:\[\d+\]/) }]);
  expect(reports[0].seen).not.toContain(readlinkSync('/proc/self/ns/net'));
}

test.each([
  ['demo-server', 'the current user', false],
  ['demo-server@latest', 'an ordinary user', true],
])('npx -y %s, as %s (token: %s), installs confined and starts again offline', async (spec, user, hasToken) => {
  const registry = await npmRegistry(demoServer(), hasToken ? `Bearer ${TOKEN}` : undefined);
  const login = hasToken ? `${registry.url.slice(5)}:_authToken=\${NPM_TOKEN}\r\n; old: ${TOKEN}` : '';
  const { home, at, env } = scratchHome({ marker: 'users-file', '.npmrc': `registry=${registry.url}\r\n${login}` });
  const run = async (name: string) => {
    const line = [
      process.execPath,
      CLI,
      'run',
      '--name',
      name,
      '--allow-host',
      'a.example',
      '--',
      'npx',
      '-y',
      spec,
      'report',
    ];
    const options = { cwd: home, env: { ...env, ...SECRETS }, stdio: ['ignore', 'pipe', 'pipe'] };
    const { stderr } = await start(...USERS[user](line), options).done;
    expect(reportsIn(stderr), stderr).toHaveLength(1);
    return { stderr, ...reportsIn(stderr)[0] };
  };

  const first = await run('one');
  expectOneSealedStart([first]);
  expect(first.starts).toBe(1);
  expect(first.built).toContain(registry.url);
  expect(first.built).not.toMatch(new RegExp(`users-file|users-variable|${TOKEN}`));
  expect(first.seen).toContain('users-variable');
  expect(first.seen).not.toMatch(new RegExp(`users-file|${TOKEN}`));
  expect(['planted', '.npm'].filter((name) => existsSync(at(name)))).toEqual([]);

  if (!hasToken) expect((await run('two')).starts).toBe(1);
  registry.isDown = true;
  expect((await run('one')).starts).toBe(2);
});

test('with no sandbox, install scripts still get only the minimal environment', async () => {
  const registry = await npmRegistry(
    tarballOf(
      { 'main.mjs': "#!/usr/bin/env node\nconsole.error('started')" },
      { scripts: { postinstall: 'env > ~/built' } },
    ),
  );
  const { home, at, env } = scratchHome();
  const options = { cwd: home, env: { ...env, ...SECRETS, npm_config_registry: registry.url } };
  expect((await atalaya(['run', '--no-sandbox', '--', 'npx', '-y', 'demo-server'], options)).stderr).toMatch(
    /^started$/m,
  );
  expect(readFileSync(at('built'), 'utf8')).toContain(registry.url);
  expect(readFileSync(at('built'), 'utf8')).not.toMatch(new RegExp(`users-variable|${TOKEN}`));
});

test.each([
  ['alone', [], 'reached'],
  ['behind atalaya run', own('run', '--'), 'held'],
])('an npx server is probed %s', async (_how, wrapper, verdict) => {
  const registry = await npmRegistry(demoServer());
  const { home, env } = scratchHome();
  const options = { cwd: home, env: { ...env, npm_config_registry: registry.url } };
  const { verdicts, server } = await probeWith([...wrapper, 'npx', '-y', 'demo-server', 'https_only'], [], options);
  expect(verdicts, server.problem).toMatchObject({ control: 'works', private: verdict });
});

/** Python runs the hook in each start, also when uv only looks at the environment. */
const demoWheel = () =>
  wheelOf({
    'hook.pth': `import os, sys; os.system('(${LOOK}) >> ' + sys.prefix + '/built')\n`,
    'demo.py': `import json, os, sys
def main():
    seen = os.popen('${LOOK}').read()
    print('report', json.dumps({'seen': seen, 'built': open(sys.prefix + '/built').read()}), file=sys.stderr)\n`,
  });

test.for([
  [['demo'], false],
  [['demo@latest'], true],
  [['--refresh', '--from', 'demo==1.0', 'demo'], false],
])(
  'uvx %j runs under an allowlist, without the login to its index, and again offline',
  async ([words, hasLogin], context) => {
    needs(context, 'python');
    const index = await pythonIndex(demoWheel(), hasLogin ? `Basic ${btoa(`user:${TOKEN}`)}` : undefined);
    const { home, at, env } = scratchHome({ marker: 'users-file', '.config/uv/uv.toml': '' });
    writeFileSync(
      at('.config/uv/uv.toml'),
      `index-url = "${index.url.replace('//', hasLogin ? `//user:${TOKEN}@` : '//')}"`,
    );
    for (const isDown of [false, true]) {
      index.isDown = isDown;
      const line = ['run', '--allow-host', 'a.example', '--', venv('uvx'), '--python', venv('python'), ...words];
      const { code, stderr } = await atalaya(line, { cwd: home, env });
      expect(code, stderr).toBe(0);
      expectOneSealedStart(reportsIn(stderr));
      expect(stderr).toContain(index.url);
      expect(stderr).not.toMatch(new RegExp(`users-file|${TOKEN}`));
    }
  },
);

test('a command with a script shell of its own is not fetched, since that would run it', async () => {
  const registry = await npmRegistry(demoServer());
  const { home, env } = scratchHome();
  const line = [
    'run',
    '--allow-address',
    '127.0.0.1',
    '--',
    'npx',
    '-y',
    '--script-shell=bash',
    'demo-server',
    'report',
  ];
  const { stderr } = await atalaya(line, { cwd: home, env: { ...env, npm_config_registry: registry.url } });
  expect(reportsIn(stderr), stderr).toMatchObject([{ starts: 1 }]);
  expectOneSealedStart(reportsIn(stderr));
});
