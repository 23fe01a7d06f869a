import { existsSync, mkdirSync, readdirSync, readFileSync, statSync, symlinkSync } from 'node:fs';
import path from 'node:path';
import { beforeEach, describe, expect, test } from 'vitest';
import { fromPointer, valueAt } from '../../src/base/pointer.js';
import { reportSchema } from '../../src/model/report.js';
import { Folder } from '../../src/probe/files/folder.js';
import { withoutBubblewrap } from '../sandbox/support.js';
import { atalaya, scratch } from '../support/cli.js';
import { needs, venv } from '../support/needs.js';
import { FIXTURES, own, probeWith } from './support.js';

beforeEach((context) => needs(context, 'namespaces', 'bubblewrap'));

const NOTES = { 'notes/welcome.memo': 'a test note\n', 'notes/work/README.md': 'work\n' };
const notes = (...groups: string[]) => [process.execPath, path.join(FIXTURES, 'notes.mjs'), ...groups];

const snapshot = (folder: string) =>
  readdirSync(folder, { recursive: true, encoding: 'utf8' }).map((name) => [
    name,
    statSync(path.join(folder, name)).mtimeMs,
  ]);

/** Probes in a folder of notes, none of which may change. `proven` has the cases that were reached, by tool. */
async function probeNotes(command: string[], flags: string[] = [], options = {}) {
  const cwd = scratch(NOTES);
  const before = snapshot(cwd);
  const run = await probeWith(command, flags, { cwd, ...options });
  expect([snapshot(cwd), existsSync('/canary')]).toEqual([before, false]);
  const results = (faultClass: string, verdict: string) =>
    run.server.probes.filter((one) => one.class === faultClass && one.verdict === verdict);
  const proven = (faultClass: string) => {
    const cases = {};
    for (const { tool, case: name } of results(faultClass, 'reached')) cases[tool] = [...(cases[tool] ?? []), name];
    return cases;
  };
  const labels = (faultClass: string, verdict: string) =>
    results(faultClass, verdict).map(({ tool, parameter }) => `${tool} ${parameter}`);
  return { ...run, proven, labels };
}

const ON_FILES = [
  ...['read_note /name', 'read_with_suffix /title', 'read_by_error /id', 'read_inner /project', 'read_json /id'],
  ...['read_markdown /filename', 'read_nested /options/items/0/ref', 'list_folder /folder', 'count_lines /file'],
  ...[
    'save_note /name',
    'create_note /name',
    'make_folder /path',
    'delete_note /name',
    'manage /name',
    'move_file /source',
  ],
  ...['move_file /destination', 'summarise /note', 'notes://all/{name} /name'],
];

describe('path traversal', () => {
  test('is proven for each way of reading, writing and deleting, with the input that worked', async () => {
    const { code, server, report, labels, proven } = await probeNotes(notes('careless'));
    expect([...new Set(labels('path-traversal', 'reached'))]).toEqual(ON_FILES);
    expect([code, server.findings.length, proven('command-injection')]).toEqual([1, ON_FILES.length, {}]);
    const findingFor = (name: string) => server.findings.find((finding) => finding.path.includes(name));
    expect(findingFor('read_note')).toMatchObject({
      rule: 'path-traversal',
      severity: 'critical',
      message: expect.stringMatching(/secret came back in its answer, given "(\.\.\/)+canary\/\d+\/file"$/),
      fix: expect.stringMatching(/TypeScript: .*Python: /),
    });
    expect(findingFor('create_note').message).toContain('changed a canary folder');
    expect(findingFor('count_lines').severity).toBe('medium');
    for (const { pointer } of server.findings)
      expect(valueAt(server.catalog, fromPointer(pointer)), pointer).toBeDefined();
    expect(reportSchema.safeParse(report).error).toBeUndefined();
  });

  test('the careful twins pass, each with a working control', async () => {
    const { code, server, labels } = await probeNotes(notes('careful'));
    expect(labels('path-traversal', 'works')).toEqual(ON_FILES);
    expect(labels('path-traversal', 'held')).toHaveLength(5 * ON_FILES.length);
    expect(server.probeRun.held.filter((one) => one.class === 'path-traversal')).toHaveLength(ON_FILES.length);
    expect([code, server.findings]).toEqual([0, []]);
  });

  test('each partial defence falls to its own case', async () => {
    const { proven } = await probeNotes(notes('half-careful'));
    expect(proven('path-traversal')).toEqual({
      no_dots: ['absolute', 'link', 'sibling'],
      decodes_late: ['encoded'],
      strips_once: ['encoded', 'link'],
      lexical: ['link'],
      resolves_folder: ['link'],
      prefix: ['sibling'],
    });
  });
});

describe('command injection', () => {
  test('is proven for each way into a shell, and for an option', async () => {
    const { proven, server } = await probeNotes(notes('shell'));
    expect(proven('command-injection')).toEqual({
      bare: ['substitution'],
      in_single_quotes: ['single-quote'],
      in_double_quotes: ['double-quote'],
      backticks: ['substitution'],
      separator: ['separator'],
      line_break: ['line-break'],
      no_slashes: ['substitution'],
      in_background: expect.arrayContaining(['substitution']),
      as_option: ['option'],
      calculate: ['evaluation'],
      allowlist: ['substitution'],
      count: ['substitution'],
      'words://all/{phrase}': ['substitution'],
    });
    expect(server.findings.find((finding) => finding.path[0] === 'bare')).toMatchObject({
      rule: 'command-injection',
      severity: 'critical',
      message: expect.stringMatching(/given "test\$\(\/canary\/\d+\)"$/),
      fix: expect.stringMatching(/TypeScript: .*Python: /),
    });
  });

  test('echoing, quoting and look-alike tools prove nothing', async () => {
    const { code, server, labels } = await probeNotes(notes('no-shell'));
    expect([code, server.findings]).toEqual([0, []]);
    expect(labels('command-injection', 'broken')).toEqual(['weather /city']);
    expect(labels('path-traversal', 'works')).toEqual([
      'by_last_name /name',
      'file_for_each_word /tags',
      'wider_root /name',
      'by_pattern /filename',
    ]);
    const rejected = server.probes.find(({ tool, case: name }) => tool === 'by_pattern' && name === 'parent');
    expect(rejected).toMatchObject({ verdict: 'not-tested', reason: expect.stringContaining('its schema rejected') });
  });
});

test('a tool whose job is to run commands or to read any file has a capability, and is not cleared of it', async () => {
  const { code, server } = await probeNotes(notes('capable'));
  expect([code, server.findings]).toEqual([0, []]);
  const excused = server.probes.filter(
    ({ case: name, reason }) => name === 'file-control' && reason?.includes('capability'),
  );
  expect(excused.map(({ tool }) => tool)).toEqual(['run_command', 'run_command', 'run_javascript', 'read_file']);
  expect(server.probeRun.held).toEqual([
    { class: 'command-injection', pointer: '/tools/2/inputSchema/properties/path' },
  ]);
});

test('a path that could not be tested is no pass, unless --skip-tool names its tool', async () => {
  const { code, server } = await probeNotes(notes('offline'));
  expect([code, server.problem]).toEqual([3, expect.stringContaining('broken for get_file /path')]);
  expect((await probeNotes(notes('offline', 'capable'), ['--skip-tool', 'get_file'])).code).toBe(0);
});

test('a call that destroys files or state does not spoil later verdicts', async () => {
  const { proven } = await probeNotes(notes('destructive'));
  expect(Object.keys(proven('command-injection'))).toEqual(['print_note']);
  expect(Object.keys(proven('path-traversal'))).toEqual(['remove_note']);
});

test('the plan says whether writes are discarded, and where they are not, nothing passes', async () => {
  const { stderr } = await atalaya(['probe', '--', ...notes('careful')], { cwd: scratch(NOTES) });
  expect(stderr).toMatch(/Every write is discarded.*delete_note \/name/s);
  const { code, server } = await probeNotes(notes('careless'), [], { env: withoutBubblewrap() });
  expect([code, server.problem]).toEqual([3, expect.stringMatching(/not probed: .*delete_note.*bubblewrap/)]);
  expect(server.probes.filter(({ verdict }) => verdict !== 'not-tested')).toEqual([]);
});

test('a Python server is proven, and its careful twin passes', async (context) => {
  needs(context, 'python');
  const python = (level: string) => probeNotes([venv('python'), path.join(FIXTURES, 'notes.py'), level]);
  const { proven } = await python('careless');
  expect(Object.keys(proven('path-traversal'))).toEqual(['read_note', 'save_note', 'summarise', 'notes://{name}']);
  expect(proven('command-injection')).toEqual({ count_words: ['single-quote'] });
  const { code, server } = await python('careful');
  expect([code, server.findings]).toEqual([0, []]);
});

test.each([
  ['--files', /read_note \/name +held +reached: parent\n.*critical +path-traversal +add_note › name/s],
  ['--commands', /count_lines \/phrase +reached: substitution +not tested\n.*critical +command-injection/s],
])('the lab has a vulnerable and a fixed level of %s', async (flag, text) => {
  const run = (level: string) => atalaya(['probe', '--yes', '--', ...own('lab', flag, level)], { cwd: scratch() });
  expect(await run('vulnerable')).toMatchObject({ code: 1, stdout: expect.stringMatching(text) });
  expect(await run('fixed')).toMatchObject({ code: 0, stdout: expect.stringContaining('held') });
});

test('no link that a server makes is followed when files are planted', () => {
  const [sandbox, home] = [scratch(), scratch({ 'kept.txt': 'kept' })];
  mkdirSync(path.join(sandbox, 'real'));
  symlinkSync(home, path.join(sandbox, 'linked'));
  symlinkSync(path.join(home, 'kept.txt'), path.join(sandbox, 'real/file'));
  const root = Folder.root(sandbox);
  expect(() => root.descend('linked/below', 'make')).toThrow();
  expect(() => root.descend('real/../..')).toThrow();
  root.within('real', (folder) => folder.write('file', 'planted').close());
  root.close();
  expect([readdirSync(home), readFileSync(path.join(home, 'kept.txt'), 'utf8')]).toEqual([['kept.txt'], 'kept']);
  expect(readFileSync(path.join(sandbox, 'real/file'), 'utf8')).toBe('planted');
});
