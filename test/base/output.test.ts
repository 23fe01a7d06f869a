import { readdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { describe, expect, test } from 'vitest';
import { FORMATS } from '../../src/formats/render.js';
import { audit, renderReport } from '../../src/index.js';
import { HONEST, POISON, tool } from '../audit/support.js';
import { atalaya, CLI, scratch, start } from '../support/cli.js';
import { needs } from '../support/needs.js';

const read = (...steps) => readFileSync(path.join(...steps), 'utf8');
const env = { ...process.env, NODE: process.execPath, CLI };
const catalogs = { 'small.json': [HONEST], 'large.json': [tool('a', 'Counts the words. '.repeat(9_000))] };

test('on a full disk, stdout and --output fail with 3 and the old report stays', async (context) => {
  needs(context, 'namespaces');
  const script = `mkdir disk && mount -t tmpfs -o size=64k none disk
    audit() { "$NODE" "$CLI" audit -f json "$@"; }
    audit small.json -o disk/report.json; echo "small $?"; cp disk/report.json before.json
    audit large.json -o disk/report.json > rescued.json; echo "large $?"; cp disk/report.json after.json; ls -A disk
    audit large.json > disk/redirected.json; echo "redirected $?"`;
  const cwd = scratch(catalogs);
  const { stdout, stderr } = await start('unshare', ['-rm', 'sh', '-c', script], { cwd, env }).done;
  expect(stdout).toBe('small 0\nlarge 3\nreport.json\nredirected 3\n');
  expect(stderr).toMatch(/report\.json could not be written: the disk is full.*stdout could not be written: the disk/s);
  expect(read(cwd, 'after.json')).toBe(read(cwd, 'before.json'));
  expect(JSON.parse(read(cwd, 'rescued.json')).servers[0].name).toBe('large');
});

test('--output reaches stdout, a pipe and a file that is mounted in', async (context) => {
  needs(context, 'namespaces');
  const script = `audit() { "$NODE" "$CLI" audit small.json -f markdown -o "$1"; }
    echo first > log; audit /dev/stdout >> log
    mkfifo pipe; cat pipe > piped & audit pipe; wait
    touch summary mounted; mount --bind summary mounted; audit mounted`;
  const cwd = scratch(catalogs);
  expect((await start('unshare', ['-rm', 'sh', '-ec', script], { cwd, env }).done).code).toBe(0);
  expect(read(cwd, 'piped')).toContain('## Atalaya');
  expect([read(cwd, 'log'), read(cwd, 'summary')]).toEqual([`first\n${read(cwd, 'piped')}`, read(cwd, 'piped')]);
});

describe('--output', () => {
  function setUp() {
    const root = scratch({ 'repo/deep/tools.json': [HONEST], 'mine/notes': 'mine', 'work/keep': '' });
    symlinkSync('../mine/notes', path.join(root, 'repo/report.json'));
    symlinkSync('../mine/new', path.join(root, 'repo/dangling.json'));
    symlinkSync('../mine', path.join(root, 'repo/out'));
    symlinkSync('notes', path.join(root, 'mine/latest'));
    return root;
  }

  test.each([
    ['work', '../repo/deep/tools.json', '../repo/deep/../deep/tools.json', 'is an input'],
    ['work', '../repo', '../repo/report.json', 'is a link'],
    ['repo', 'deep/tools.json', 'dangling.json', 'is a link'],
    ['repo', 'deep', 'out/notes', 'is a link'],
  ])('from %s, an audit of %s refuses %s', async (folder, target, output, cause) => {
    const root = setUp();
    const { code, stderr } = await atalaya(['audit', target, '-o', output], { cwd: path.join(root, folder) });
    expect([code, stderr]).toEqual([2, expect.stringContaining(cause)]);
    expect([read(root, 'mine/notes'), JSON.parse(read(root, 'repo/deep/tools.json'))]).toEqual(['mine', [HONEST]]);
    expect(readdirSync(path.join(root, 'mine'))).toEqual(['latest', 'notes']);
  });

  test("follows the user's own link elsewhere", async () => {
    const root = setUp();
    const { code } = await atalaya(['audit', 'deep', '-o', '../mine/latest'], { cwd: path.join(root, 'repo') });
    expect([code, read(root, 'mine/notes')]).toEqual([0, expect.stringContaining('no findings')]);
  });
});

test('every format stays in proportion to a deep catalog', async () => {
  let schema = { description: POISON, enum: Array.from({ length: 30_000 }, (_, at) => at % 10) };
  for (let level = 0; level < 90; level++) schema = { type: 'object', properties: { inner: schema } };
  const file = path.join(scratch(), 'deep.json');
  writeFileSync(file, JSON.stringify([{ name: 'deep', inputSchema: schema }]));
  const report = await audit({ path: file });
  expect(report.servers[0].findings).not.toEqual([]);
  for (const format of FORMATS) {
    expect((await renderReport(report, format)).length, format).toBeLessThan(4 * read(file).length);
  }
});
