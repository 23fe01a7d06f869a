import { once } from 'node:events';
import { chmodSync, existsSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';
import { beforeEach, describe, expect, onTestFinished, test, vi } from 'vitest';
import { descendantsOf } from '../../src/launch/descendants.js';
import { confinementOf, prepareLaunch } from '../../src/sandbox/index.js';
import { atalaya, CLI, scratch, start, startAtalaya } from '../support/cli.js';
import { needs, venv } from '../support/needs.js';
import { attempt, isRunning, scratchHome, USERS, withoutBubblewrap } from './support.js';

beforeEach((context) => {
  needs(context, 'bubblewrap', 'namespaces');
  return () => vi.unstubAllEnvs();
});

/** One start, in which all of `allowed` must work and none of `refused`. */
async function expectOnly(allowed: string[], refused: string[], options) {
  expect((await attempt([...refused, ...allowed], options)).worked).toEqual(allowed);
}

describe.each(Object.keys(USERS))('as %s, a server', (as) => {
  test('sees its working folder and what is named for it, and nothing else', async () => {
    const files = [
      'marker',
      'work/a',
      'docs/a',
      'listed/a',
      'set/a',
      'inherited/a',
      'read/a',
      'write/a',
      'elsewhere/a',
    ];
    const { at, env } = scratchHome(Object.fromEntries(files.map((name) => [name, 'text'])));
    symlinkSync(at('marker'), at('docs/out'));
    symlinkSync('a', at('docs/in'));
    symlinkSync(at('elsewhere'), at('work/planted'));
    await expectOnly(
      [
        ...['echo > b', 'cat ~/docs/in', 'echo > ~/docs/b', 'cat ~/listed/a', 'echo > ~/set/b', 'cat ~/read/a'],
        ...['echo > ~/write/b', 'echo > ~/own', 'echo > /tmp/own', 'cat /etc/passwd', 'test -z "$OTHER"'],
      ],
      [
        ...['cat ~/marker', 'cat ~/docs/out', 'cat planted/a', 'cat ~/inherited/a', 'echo > ~/read/b'],
        ...[
          'test -w /usr',
          'test -w /etc',
          'test -w /',
          'test -w /proc/sys/kernel/core_pattern',
          'test -s /etc/shadow',
        ],
        ...[`test -e /proc/${process.pid}/cmdline`, 'grep "CapEff.*[1-9a-f]" /proc/self/status', 'umount ~/docs'],
        'test "$(cut -d" " -f6 /proc/self/stat)" = 0',
      ],
      {
        as,
        cwd: at('work'),
        args: ['~/docs', `--roots=${at('listed')},${at('none')}`, 'planted'],
        flags: ['--only-env', 'SET', '--read', at('read'), '--write', at('write')],
        env: { ...env, SET: at('set'), OTHER: at('inherited') },
      },
    );
    expect(['work/b', 'docs/b', 'set/b', 'write/b', 'own'].filter((name) => existsSync(at(name)))).toHaveLength(4);
  });

  test('that is given the home folder cannot change what runs later, nor see credentials or our data', async () => {
    const frozen = [
      ...['.bashrc', '.claude.json', '.cursor/mcp.json', '.config/Claude/claude_desktop_config.json', 'dotfiles/zsh'],
      ...[
        '.git/config',
        '.git/hooks/pre-commit',
        '.mcp.json',
        '.env',
        'a.code-workspace',
        '.vscode/mcp.json',
        'atalaya.lock',
        'atalaya.config.json',
      ].map((name) => `code/deep/repo/${name}`),
    ];
    const hidden = ['.ssh/id', '.aws/credentials', '.netrc', 'code/.npmrc', '.local/share/atalaya/pins'];
    const { home, at, env } = scratchHome(
      Object.fromEntries([...frozen, ...hidden, '.kube/config'].map((name) => [name, 'text'])),
    );
    symlinkSync('dotfiles/zsh', at('.zshrc'));
    await expectOnly(
      [
        ...frozen.map((name) => `cat ${name}`),
        'cat .kube/config',
        'echo > code/deep/repo/.git/HEAD',
        'echo > a && mv a code',
      ],
      [
        ...frozen.flatMap((name) => [`echo > ${name}`, `rm ${name}`]),
        ...hidden.map((name) => `grep text ${name}`),
        ...[
          'mv code/deep/repo/.git x',
          'mv code/deep x',
          'mv .config x',
          'mv .local x',
          'echo > .ssh/authorized_keys',
          'echo > .cursor/hooks.json',
        ],
        ...['echo > code/deep/repo/.git/hooks/post-merge', 'echo > .kube/config', 'unshare -Um umount .ssh'],
      ],
      { as, cwd: home, env, args: [home], flags: ['--read', at('.kube')] },
    );
  });

  test('reaches a socket only by a flag that names it', async () => {
    const { at, env } = scratchHome({ 'work/a': '' });
    const sockets = [at('agent'), at('work/agent'), at('work/named')];
    for (const socket of sockets) {
      const server = createServer((client) => client.end()).listen(socket);
      onTestFinished(() => void server.close());
      await once(server, 'listening');
    }
    const [outside, inside, named] = sockets.map((socket) => `node -e "require('net').connect('${socket}')"`);
    await expectOnly([named], [outside, inside], {
      ...{ as, cwd: at('work'), args: sockets, flags: ['--write', at('work/named')] },
      env: { ...env, SSH_AUTH_SOCK: at('agent') },
    });
  });

  test('and its detached child die when we are killed', async () => {
    const { home, env } = scratchHome();
    const server = ['sh', '-c', 'trap "" TERM HUP; (env -i setsid sleep 100 &); echo up >&2; sleep 100'];
    const { child, waitFor } = start(...USERS[as]([process.execPath, CLI, 'run', '--', ...server]), { cwd: home, env });
    await waitFor(/^up/m);
    const sleepers = () =>
      descendantsOf(child.pid, 'none').filter((pid) => readFileSync(`/proc/${pid}/comm`, 'utf8') === 'sleep\n');
    await expect.poll(sleepers, { timeout: 30_000 }).toHaveLength(2);
    const pids = sleepers();
    child.kill('SIGKILL');
    await expect.poll(() => pids.filter(isRunning), { timeout: 30_000 }).toEqual([]);
  });
});

test("what a server makes where a client or git would load it is set aside, and the user's own file stays", async () => {
  const { at, env } = scratchHome({ 'work/.git/config': '', 'shared.json': '{}', 'other/mcp.json': '{}' });
  symlinkSync(at('shared.json'), at('work/opencode.json'));
  const made = ['.mcp.json', '.vscode/mcp.json', '.git/hooks/pre-commit', '.git/commondir', 'atalaya.config.json'];
  const commands = [
    ...[...made, 'notes.txt'].map((name) => `mkdir -p $(dirname ${name}); echo planted > ${name}`),
    ...[`ln -s ${at('other')} .cursor`, 'echo planted > new && mv -T new opencode.json'],
  ];
  const { stderr } = await attempt(commands, { cwd: at('work'), env });
  expect([...made, '.cursor', 'notes.txt'].filter((name) => existsSync(at(`work/${name}`)))).toEqual(['notes.txt']);
  expect([readFileSync(at('work/opencode.json'), 'utf8'), readdirSync(at('other'))]).toEqual(['{}', ['mcp.json']]);
  expect(readFileSync(/\.mcp\.json was made.* It is now (\S+)/.exec(stderr)[1], 'utf8')).toBe('planted\n');

  const { child, waitFor, done } = startAtalaya(['run', '--', 'sh', '-c', 'echo up >&2; read _'], {
    cwd: at('work'),
    env,
  });
  await waitFor(/^up/m);
  await sleep(2_000);
  writeFileSync(at('work/.mcp.json'), '{}');
  await sleep(1_000);
  child.stdin.end();
  await done;
  expect(existsSync(at('work/.mcp.json'))).toBe(true);
});

test('a home folder is kept for each name, and a link left in it leads nowhere', async () => {
  const { home, at, env } = scratchHome({ marker: '', 'notes/inner/a': '', 'other/a': '' });
  const named = (name: string, args = []) => ({ cwd: home, env, args, flags: ['--name', name] });
  await expectOnly(['echo > kept', `ln -s /oldroot${at('other')} notes`], ['cat marker'], named('one'));
  await expectOnly(['cat kept', 'cat notes/inner/a'], [], named('one', [at('notes/inner')]));
  await expectOnly(['true'], ['cat kept'], named('two'));
  expect(readdirSync(at('other'))).toEqual(['a']);
});

test('a folder above the home folder shows the real home, without its credentials', async () => {
  const { home: above, at, env } = scratchHome({ 'me/notes': '', 'me/.ssh/id': '' });
  await expectOnly(['cat ~/notes'], ['cat ~/.ssh/id'], {
    cwd: at('me'),
    env: { ...env, HOME: at('me') },
    args: [above],
  });
});

test('an interpreter in the home folder starts through links, shims and virtual environments', async (context) => {
  needs(context, 'python');
  const { home, at, env } = scratchHome({
    '.tools/shims/lang': '#!/bin/sh\nexec "$HOME/.tools/versions/1/bin/lang" "$@"',
    '.tools/versions/1/bin/lang': '#!/bin/sh\n. "$1"',
    '.local/bin/other': '',
    'project/package.json': {},
    'project/data': 'text',
    'project/src/main.sh': 'cat ~/project/data >&2; echo > ~/project/data; cat ~/marker',
    marker: 'secret',
  });
  for (const name of ['.tools/shims/lang', '.tools/versions/1/bin/lang']) chmodSync(at(name), 0o755);
  symlinkSync('../../.tools/shims/lang', at('.local/bin/lang'));
  const options = { cwd: home, env: { ...env, PATH: `${at('.local/bin')}:${env.PATH}` } };
  const { stderr } = await atalaya(['run', '--', 'lang', 'project/src/main.sh'], options);
  expect(stderr).toMatch(/^text.*Read-only file system\n.*marker: No such file/);
  expect(await atalaya(['run', '--', venv('python'), '-c', 'import httpx'], options)).toMatchObject({
    code: 0,
    stderr: '',
  });
});

test.each([
  ["fs.readFileSync(os.homedir() + '/my notes/a')", (at) => `add --read "${at('my notes/a')}"`],
  ["fs.writeFileSync(os.homedir() + '/shown/new', '')", (at) => `add --write ${at('shown')}`],
  ["fs.readFileSync(os.homedir() + '/.ssh/id')", (at) => `Only if you trust it with that, add --read ${at('.ssh/id')}`],
  ['process.exit(1)', () => 'add --read PATH or --write PATH'],
])('a server that fails on %s is told the flag', async (script, advice) => {
  const { home, at, env } = scratchHome({ '.ssh/id': '', 'my notes/a': '', 'shown/a': '' });
  const { code, stderr } = await atalaya(['run', '--read', 'shown', '--', 'node', '-e', script], { cwd: home, env });
  expect([code, stderr.trim().split('\n').at(-1)]).toEqual([1, expect.stringMatching(/It was confined/)]);
  expect(stderr).toContain(advice(at));
});

test('without a sandbox it says so, and --require-sealed refuses', async () => {
  const { home, env } = scratchHome({ marker: '' });
  const options = { cwd: home, env: { ...env, PATH: withoutBubblewrap().PATH } };
  expect(await attempt(['cat marker'], options)).toMatchObject({
    worked: ['cat marker'],
    stderr: expect.stringMatching(/Files are not confined.*Permission denied.*bwrap-userns-restrict/),
  });
  expect(await atalaya(['run', '--require-sealed', '--', 'true'], options)).toMatchObject({ code: 3 });
  expect(await attempt(['cat marker'], { cwd: home, env, flags: ['--no-sandbox', '--require-sealed'] })).toMatchObject({
    worked: ['cat marker'],
    stderr: expect.stringMatching(/Files are not confined.*--no-sandbox/),
  });
});

test("a project's own script is confined, though it is named docker", async () => {
  const cwd = scratch({ docker: '#!/bin/sh\n' });
  chmodSync(`${cwd}/docker`, 0o755);
  expect(await confinementOf({ command: './docker', cwd })).toEqual({
    by: 'bubblewrap',
    read: [`${cwd}/docker`],
    write: [cwd],
  });
  expect(await confinementOf({ command: 'docker', cwd })).toMatchObject({ by: 'engine' });
});

test('with writes discarded, each start gets fresh files, which we can plant and see', async () => {
  const { home, at } = scratchHome({ 'work/a': 'original', 'one.txt': 'original', 'work/.ssh/id': 'secret' });
  vi.stubEnv('HOME', home);
  const script =
    'cat a "$0" .ssh/id; ln -s "$HOME" out; read _; cat ../planted; echo changed | tee a "$0" ../made >&2; echo; read _';
  const launch = await prepareLaunch(
    { command: 'sh', args: ['-c', script, at('one.txt')], cwd: at('work') },
    { discardWrites: true },
  );
  expect(launch.discardsWrites).toBe(true);
  for (const _start of [1, 2]) {
    const { child, sandbox, stop } = launch.start();
    onTestFinished(stop);
    let output = '';
    child.stdout.on('data', (chunk) => {
      output += chunk;
    });
    await vi.waitFor(() => writeFileSync(sandbox.reach(at('work/out/planted')), 'canary'), 30_000);
    child.stdin.write('\n');
    await expect.poll(() => output, { timeout: 30_000 }).toBe('originaloriginalcanary\n');
    expect(readFileSync(sandbox.reach(at('made')), 'utf8')).toBe('changed\n');
    await stop();
  }
  expect([readdirSync(home), readFileSync(at('work/a'), 'utf8'), readFileSync(at('one.txt'), 'utf8')]).toEqual([
    ['one.txt', 'work'],
    ...['original', 'original'],
  ]);
});
