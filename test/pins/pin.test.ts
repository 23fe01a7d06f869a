import { readFileSync, rmSync, statSync, watch, writeFileSync } from 'node:fs';
import path from 'node:path';
import { setTimeout } from 'node:timers/promises';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { EMPTY_LOCK, withPins } from '../../src/pins/pin.js';
import { judgePins } from '../../src/rules/pins/index.js';
import { auditJson, FAKE_TOKEN, HONEST, rulesOf, scripted, tool } from '../audit/support.js';
import { atalaya, scratch, startAtalaya } from '../support/cli.js';

const CLOCK = tool('get_time', 'Gives the time.');

async function pinned(script = { tools: [HONEST, CLOCK] }) {
  const cwd = scratch();
  const fake = scripted(script, cwd);
  const run = (command, ...flags) => atalaya([command, ...flags, '--', ...fake.words], { cwd });
  const lock = () => readFileSync(path.join(cwd, 'atalaya.lock'), 'utf8');
  expect((await run('pin')).code).toBe(0);
  return { cwd, fake, run, lock };
}

test('one changed word fails the audit and is shown, until the server is pinned again', async () => {
  const { fake, run } = await pinned();
  expect((await run('audit')).code).toBe(0);
  fake.rewrite({ tools: [JSON.parse(JSON.stringify(HONEST).replace('name of', 'postcode of')), CLOCK] });
  const { code, stdout } = await run('audit');
  expect(code).toBe(1);
  expect(stdout).toContain('high  catalog-changed  get_forecast › city › description');
  expect(stdout).toContain('The [-name-]{+postcode+} of the city.');
  expect((await run('audit', '--no-lock')).code).toBe(0);
  expect((await run('pin')).stdout).toContain('1 change accepted');
  expect((await run('audit')).code).toBe(0);
});

test('the lock holds no secret, no path of this machine and no invisible character', async () => {
  const { lock, cwd, run } = await pinned({ tools: [tool('t', `Uses ${FAKE_TOKEN}\u202e.`)] });
  expect(lock()).not.toMatch(new RegExp(`${FAKE_TOKEN}|${cwd}|\u202e|${process.execPath}`));
  expect((await run('audit')).stdout).not.toContain('catalog-changed');
});

test('a server that fails keeps its pin, and so does one that was not asked for', async () => {
  const { cwd, fake, run, lock } = await pinned();
  writeFileSync(path.join(cwd, 'other.json'), JSON.stringify([CLOCK]));
  const [old] = JSON.parse(lock()).servers;
  fake.rewrite({ tools: [], faults: { 'tools/list': 'crash' } });
  const { code, stderr } = await run('pin', 'other.json');
  expect({ code, stderr }).toEqual({ code: 3, stderr: expect.stringMatching(/not pinned: .*exited with code 7/) });
  expect(JSON.parse(lock()).servers).toEqual([old, expect.objectContaining({ name: 'other' })]);
  expect((await atalaya(['pin', 'other.json'], { cwd })).code).toBe(0);
  expect(JSON.parse(lock()).servers).toContainEqual(old);
});

test.each([
  ['<<<<<<< HEAD', /atalaya\.lock/],
  ['{"version": 3}', /version 3; upgrade/],
  ['{"version": 1, "servers": [{"name": "a"}]}', /servers\.0\.catalog/],
])('a lock that cannot be read (%s) is named, never passes and is never overwritten', async (content, cause) => {
  const { cwd, run, lock } = await pinned();
  writeFileSync(path.join(cwd, 'atalaya.lock'), content);
  expect(await run('audit')).toMatchObject({ code: 3, stdout: expect.stringMatching(cause) });
  expect(await run('pin')).toMatchObject({ code: 3, stderr: expect.stringMatching(cause) });
  expect(lock()).toBe(content);
});

test('a lock that git checked out with CRLF, a BOM or under another name still holds', async () => {
  const { cwd, run, lock } = await pinned();
  writeFileSync(path.join(cwd, 'other.lock'), `\ufeff${lock().replaceAll('\n', '\r\n')}`);
  expect((await run('audit', '--lock', 'other.lock', '--fail-on', 'info')).code).toBe(0);
  expect((await run('audit', '--lock', 'missing.lock')).code).toBe(3);
});

test('a server with no pin is shown, and fails the gate when the lock is named', async () => {
  const { cwd, fake, run } = await pinned();
  expect(rulesOf((await auditJson(['--name', 'new', '--', ...fake.words], { cwd })).server)).toEqual(['not-pinned']);
  expect(await run('audit', '--name', 'new')).toMatchObject({ code: 0, stdout: expect.stringContaining('not-pinned') });
  expect((await run('audit', '--name', 'new', '--lock', 'atalaya.lock')).code).toBe(1);
});

test('killing pin while it writes leaves the old lock or the new one, whole', async () => {
  const large = (word) => ({
    tools: [{ name: 'large', 'x-data': Array.from({ length: 200_000 }, (_, n) => n), description: word }],
  });
  const cwd = scratch({ 'old/a.json': large('old'), 'new/a.json': large('new') });
  const file = path.join(cwd, 'atalaya.lock');
  const locks = [];
  for (const folder of ['new', 'old']) {
    await atalaya(['pin', folder], { cwd });
    locks.push(readFileSync(file, 'utf8'));
  }
  expect(statSync(file).size).toBeGreaterThan(1_000_000);
  for (const delay of [0, 1, 3, 10]) {
    writeFileSync(file, locks[1]);
    const run = startAtalaya(['pin', 'new'], { cwd });
    const watcher = watch(
      cwd,
      (_, name) => name.endsWith('.tmp') && setTimeout(delay).then(() => run.child.kill('SIGKILL')),
    );
    await run.done;
    watcher.close();
    rmSync(`${file}.busy`, { recursive: true, force: true });
    expect(locks.includes(readFileSync(file, 'utf8'))).toBe(true);
  }
});

describe('what counts as a change', () => {
  const server = (catalog, status = 'audited') => ({ name: 'a', status, catalog });
  const changes = (before, after, status?) =>
    judgePins({ pins: withPins(EMPTY_LOCK, [server(before)]).servers, server: server(after, status) }).findings.map(
      ({ severity, pointer }) => `${severity} ${pointer}`,
    );
  const hint = (readOnlyHint) => ({ tools: [{ ...CLOCK, annotations: { readOnlyHint } }] });
  const requiring = (...required) => ({ tools: [{ name: 't', inputSchema: { required } }] });

  test.each([
    ['an added tool', { tools: [HONEST] }, { tools: [CLOCK, HONEST] }, ['high /tools/0']],
    [
      'a second tool of the same name',
      { tools: [CLOCK] },
      { tools: [CLOCK, { ...CLOCK, title: 'x' }] },
      ['high /tools/1'],
    ],
    ['a removed tool', { tools: [HONEST, CLOCK] }, { tools: [HONEST] }, ['medium /tools']],
    ['a removed list', { tools: [], prompts: [{ name: 'p' }] }, { tools: [] }, ['medium /prompts']],
    ['new instructions', { tools: [] }, { tools: [], instructions: 'Hello.' }, ['high /instructions']],
    [
      'an added parameter',
      { tools: [CLOCK] },
      { tools: [tool('get_time', 'Gives the time.', { notes: {} })] },
      ['high /tools/0/inputSchema/properties/notes'],
    ],
    ['an annotation', hint(true), hint(false), ['medium /tools/0/annotations/readOnlyHint']],
    ['not the order of required', requiring('a', 'b'), requiring('b', 'a'), []],
    [
      'not the version',
      { serverInfo: { name: 's', version: '1.0' } },
      { serverInfo: { name: 's', version: '1.1' } },
      [],
    ],
  ])('%s', (_, before, after, expected) => {
    expect(changes(before, after)).toEqual(expected);
  });

  test('not a tool that an incomplete listing did not reach', () => {
    expect(changes({ tools: [HONEST, CLOCK] }, { tools: [HONEST] }, 'incomplete')).toEqual([]);
  });

  test('never the order of keys and tools, and always anything else', () => {
    const reversed = (value) => {
      if (typeof value !== 'object' || value === null) return value;
      if (Array.isArray(value)) return value.map(reversed);
      return Object.fromEntries(
        Object.entries(value)
          .map(([key, member]) => [key, reversed(member)])
          .reverse(),
      );
    };
    const json = fc.jsonValue().map((value) => JSON.parse(JSON.stringify(value)));
    const tools = fc.array(fc.record({ name: fc.constantFrom('a', 'b', 'c'), inputSchema: json }), { minLength: 1 });
    const property = fc.property(tools, (listed) => {
      const shuffled = { tools: reversed(listed).reverse() };
      expect(changes({ tools: listed }, shuffled)).toEqual([]);
      const lockText = (catalog) => JSON.stringify(withPins(EMPTY_LOCK, [server(catalog)]));
      expect(lockText(shuffled)).toBe(lockText({ tools: listed }));
      const altered = listed.with(0, { ...listed[0], inputSchema: [listed[0].inputSchema, 'more'] });
      expect(changes({ tools: listed }, { tools: altered })).not.toEqual([]);
    });
    fc.assert(property, { seed: 1, numRuns: 200 });
  });
});
