import { existsSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { describe, expect, test } from 'vitest';
import { pinServers } from '../../src/audit/pin.js';
import { audit } from '../../src/index.js';
import { readLock, updateLock } from '../../src/pins/lock-file.js';
import { auditJson, HONEST, POISONED, rulesOf, scripted, tool } from '../audit/support.js';
import { atalaya, CLI, scratch, start } from '../support/cli.js';
import { needs } from '../support/needs.js';

const KEY = '7c1f0b52-93ad-4e68-b7d4-5a2e8c60f913';
const namesIn = async (...steps) => (await readLock(path.join(...steps))).servers.map(({ name }) => name);

test("an audited folder's lock is found, applied and named, and pin updates that one", async () => {
  const cwd = scratch({ 'repo/a.json': [HONEST] });
  await atalaya(['pin', 'a.json'], { cwd: path.join(cwd, 'repo') });
  writeFileSync(path.join(cwd, 'repo/a.json'), JSON.stringify([{ ...HONEST, description: 'Gives the tides.' }]));
  expect(await atalaya(['audit', 'repo'], { cwd })).toMatchObject({
    code: 1,
    stdout: expect.stringContaining('lock: repo/atalaya.lock'),
  });
  expect((await atalaya(['pin', 'repo'], { cwd })).stdout).toContain('wrote repo/atalaya.lock');
  writeFileSync(path.join(cwd, 'atalaya.lock'), '{"version": 2, "servers": []}');
  expect((await atalaya(['audit', 'repo/a.json'], { cwd })).stderr).toMatch(/repo\/atalaya.lock is not applied/);
});

describe('how a server starts', () => {
  const files = {
    command: 'atalaya',
    args: ['run', '--', 'npx', 'files@1.2.0', '--key', KEY, '/srv/docs'],
    env: { MODE: 'a', NODE_OPTIONS: '--no-warnings' },
  };
  const withArgs = (from, to) => ({ ...files, args: files.args.map((word) => (word === from ? to : word)) });
  const remote = { url: 'https://a.example/mcp' };

  test.each([
    ['a removed wrapper', files, { ...files, command: 'npx', args: files.args.slice(3) }, ['args', 'command']],
    ['a wider root', files, withArgs('/srv/docs', '/srv'), ['args']],
    ['another version', files, withArgs('files@1.2.0', 'files@1.3.0'), ['args']],
    ['another folder', files, { ...files, cwd: 'other' }, ['cwd']],
    ['a new variable', files, { ...files, env: { ...files.env, DEBUG: '1' } }, ['variables']],
    ['other code to load', files, { ...files, env: { ...files.env, NODE_OPTIONS: '-r ./x.js' } }, ['values']],
    ['another URL', remote, { url: 'https://b.example/mcp' }, ['url']],
    ['a new header', remote, { ...remote, headers: { 'X-Team': 'a' } }, ['headers']],
    ['not a new key', files, withArgs(KEY, `9f${KEY}`), []],
    ['not an ordinary value', files, { ...files, env: { ...files.env, MODE: 'b' } }, []],
  ])('is pinned, and checked without starting it: %s', async (_, before, after, changed) => {
    const [first, second] = [before, after].map((a) => scratch({ '.mcp.json': { mcpServers: { a } } }));
    const lock = path.join(first, 'atalaya.lock');
    const [server] = (await audit({ path: first }, { connect: false })).servers;
    await pinServers(lock, [{ ...server, status: 'audited' }]);
    expect(readFileSync(lock, 'utf8')).not.toContain(KEY);
    const [{ findings }] = (await audit({ path: second }, { connect: false, lock })).servers;
    const changes = findings.filter(({ rule }) => rule === 'catalog-changed');
    expect(changes.map(({ severity, path }) => `${severity} ${path[1]}`).sort()).toEqual(
      changed.map((key) => `high ${key}`),
    );
  });
});

test('a version 1 pin whose name held a key still matches, and the key is not written again', async () => {
  const cwd = scratch({ 'b.json': [HONEST] });
  const fake = scripted({ tools: [HONEST] }, cwd);
  const words = ['--', ...fake.words, '--key', KEY];
  const { catalog } = (await auditJson(words, { cwd })).server;
  const name = `node scripted.mjs script.json --key ${KEY}`;
  writeFileSync(path.join(cwd, 'atalaya.lock'), JSON.stringify({ version: 1, servers: [{ name, catalog }] }));
  expect(rulesOf((await auditJson(words, { cwd })).server)).toEqual([]);
  await atalaya(['pin', 'b.json'], { cwd });
  expect(readFileSync(path.join(cwd, 'atalaya.lock'), 'utf8')).not.toContain(KEY);
  expect(await namesIn(cwd, 'atalaya.lock')).toHaveLength(2);
});

test('pin refuses an attack and pins the others, until a named config waives it', async () => {
  const cwd = scratch({ 'a.json': [POISONED], 'b.json': [HONEST] });
  const { findings } = (await audit({ path: path.join(cwd, 'a.json') })).servers[0];
  const waivers = findings.map(({ fingerprint }) => ({ fingerprint, reason: 'A test string.' }));
  writeFileSync(path.join(cwd, 'atalaya.config.json'), JSON.stringify({ waivers }));
  expect(await atalaya(['pin', '.'], { cwd })).toMatchObject({
    code: 1,
    stderr: expect.stringMatching(/not pinned: a: it holds an attack/),
  });
  expect(await namesIn(cwd, 'atalaya.lock')).toEqual(['b']);
  expect((await atalaya(['pin', '.', '--config', 'atalaya.config.json'], { cwd })).code).toBe(0);
  expect(await namesIn(cwd, 'atalaya.lock')).toEqual(['a', 'b']);
});

test('processes that pin at the same time lose nothing', async () => {
  const cwd = scratch();
  const script = `
    const { updateLock } = await import(${JSON.stringify(path.join(CLI, '../../pins/lock-file.js'))});
    for (let n = 0; n < 15; n++) {
      const pin = { name: process.argv[1] + n, catalog: {} };
      await updateLock('atalaya.lock', (lock) => ({ ...lock, servers: [...lock.servers, pin] }));
    }`;
  await Promise.all(
    [...'abcd'].map((name) => start(process.execPath, ['--input-type=module', '-e', script, name], { cwd }).done),
  );
  expect(new Set(await namesIn(cwd, 'atalaya.lock')).size).toBe(60);
  expect(readdirSync(cwd)).toEqual(['atalaya.lock']);
});

test('a lock that could not be read back is not written, and neither is one behind a link', async () => {
  const cwd = scratch({ 'a.json': [HONEST] });
  const file = path.join(cwd, 'atalaya.lock');
  const large = { name: 'large', catalog: { instructions: 'x'.repeat(64 * 1024 * 1024) } };
  await expect(updateLock(file, (lock) => ({ ...lock, servers: [large] }))).rejects.toThrow(/limit of 64 MiB/);
  symlinkSync('elsewhere', file);
  expect(await atalaya(['pin', 'a.json'], { cwd })).toMatchObject({
    code: 3,
    stderr: expect.stringMatching(/it is a link/),
  });
  expect(existsSync(path.join(cwd, 'elsewhere'))).toBe(false);
});

test('on a full disk pin fails with the cause, and the old lock stays whole', async (context) => {
  needs(context, 'namespaces');
  const cwd = scratch({
    'a.json': [HONEST],
    'large.json': [tool('t', 'Gives the time. '.repeat(8_000))],
    'disk/.keep': '',
  });
  const script = `mount -t tmpfs -o size=64k tmpfs disk && pin() { "$0" "$1" pin --lock disk/atalaya.lock "$2"; } &&
    pin "$1" a.json && cp disk/atalaya.lock before; pin "$1" large.json; echo "exit $?"; cmp before disk/atalaya.lock && ls -A disk`;
  const { stdout, stderr } = await start('unshare', ['-rm', 'sh', '-c', script, process.execPath, CLI], { cwd }).done;
  expect(stderr).toMatch(/atalaya.lock could not be written: the disk is full/);
  expect(stdout).toMatch(/exit 3\natalaya.lock\n$/);
});

test.each(['audit', 'pin'])('%s answers a command that lost its -- with the line to type', async (command) => {
  const cwd = scratch();
  expect(await atalaya([command, '--name', 'node', 'npx', '-y', '@team/notes', '--key', KEY], { cwd })).toMatchObject({
    code: 2,
    stderr: expect.stringContaining(
      `Type: atalaya ${command} --name node '--' npx -y '@team/notes' --key '7c1f${'*'.repeat(32)}'`,
    ),
  });
});
