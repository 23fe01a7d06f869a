import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { HONEST, POISONED, SHELL, tool } from '../audit/support.js';
import { atalaya, scratch } from '../support/cli.js';
import { needs } from '../support/needs.js';
import { fileSource, startUi } from './support.js';

const undated = (text) => text.replace(/\d{4}-\d\d-\d\d[T ][\d:.]+/, '');
const idsOf = ({ audits }) => audits.map(({ id }) => id);

test('audits made at once by two UIs are each one private, plain report that a restart finds', async () => {
  const home = scratch();
  const uis = await Promise.all([startUi({ home }), startUi({ home })]);
  const made = await Promise.all([...uis, ...uis].map((ui) => ui.complete(fileSource('notes.json', [POISONED]))));
  await Promise.all(uis.map((ui) => ui.stop()));

  const ui = await startUi({ home });
  expect(idsOf(await ui.get('/audits')).sort()).toEqual(made.map(({ id }) => id).sort());
  expect(readdirSync(ui.history)).toHaveLength(4);
  const file = path.join(ui.history, `${made[0].id}.json`);
  expect(JSON.parse(readFileSync(file, 'utf8'))).toEqual({
    ...made[0].report,
    version: 1,
    createdAt: expect.any(String),
  });
  expect([ui.history, file].map((one) => statSync(one).mode & 0o777)).toEqual([0o700, 0o600]);
});

test('a damaged file is named with its cause, and the rest still open', async () => {
  const ui = await startUi();
  const [kept, cut] = [
    await ui.complete(fileSource('a.json', [HONEST])),
    await ui.complete(fileSource('b.json', [HONEST])),
  ];
  expect(idsOf(await ui.get('/audits'))).toEqual([cut.id, kept.id]);
  const write = (id, text) => writeFileSync(path.join(ui.history, `${id}.json`), text);
  write(cut.id, JSON.stringify(cut.report).slice(0, 60));
  write('empty', '');
  write('later', '{"version":2}');
  write('wrong', '{"version":1,"findings":[],"servers":[{"name":7}]}');
  mkdirSync(path.join(ui.history, 'folder.json'));
  expect((await ui.get(`/audits/${cut.id}`)).problem).toContain(`${cut.id}.json`);

  const listing = await ui.get('/audits');
  expect(idsOf(listing)).toEqual([kept.id]);
  expect(Object.fromEntries(listing.damaged.map(({ id, problem }) => [id, problem]))).toEqual({
    [cut.id]: expect.stringContaining('not valid JSON'),
    empty: 'it is empty',
    later: expect.stringContaining('upgrade Atalaya'),
    wrong: expect.stringContaining('servers.0.name'),
    folder: 'it is not a regular file',
  });
  expect((await ui.get(`/audits/${kept.id}`)).report).toEqual(kept.report);
});

test('a report of the first format opens under any name, with members that it does not know, and with a bad index', async () => {
  const server = {
    name: 'año',
    source: 'notes.json',
    transport: 'file',
    status: 'audited',
    score: 0,
    catalog: {},
    findings: [],
    probes: [],
  };
  const report = { version: 1, createdAt: '2026-01-02T03:04:05Z', findings: [], servers: [server], signedBy: 'later' };
  const ui = await startUi({
    home: scratch({
      'data/history/informe año 100%.json': `\ufeff${JSON.stringify(report)}`,
      'data/history.index': '{"entr',
    }),
  });
  expect(await ui.get('/audits')).toMatchObject({ audits: [{ id: 'informe año 100%', score: 0 }], damaged: [] });
  expect((await ui.get(`/audits/${encodeURIComponent('informe año 100%')}`)).report).toEqual(report);
});

test('deleting removes every trace of one audit, and nothing outside the history', async () => {
  const ui = await startUi({ home: scratch({ 'data/outside.json': { version: 1, findings: [], servers: [] } }) });
  const [kept, gone] = [
    await ui.complete(fileSource('kept.json', [HONEST])),
    await ui.complete(fileSource('gone.json', [HONEST])),
  ];
  await ui.get('/audits');
  for (const method of ['GET', 'DELETE']) expect((await ui.send(method, '/api/audits/..%2Foutside')).status).toBe(404);
  expect(existsSync(path.join(ui.home, 'data/outside.json'))).toBe(true);

  expect((await ui.send('DELETE', `/api/audits/${gone.id}`)).status).toBe(200);
  expect(readdirSync(ui.history)).toEqual([`${kept.id}.json`]);
  expect(readFileSync(path.join(ui.home, 'data/history.index'), 'utf8').match(/kept|gone/g)).toEqual(['kept', 'kept']);
});

test('a report that cannot be saved says so, and can still be exported', async () => {
  const ui = await startUi();
  rmSync(ui.history, { recursive: true });
  writeFileSync(ui.history, '');
  const { id, unsaved } = await ui.complete(fileSource('notes.json', [POISONED]));
  expect(unsaved).toContain(ui.history);
  expect((await ui.get(`/audits/${id}/export/json`)).servers[0].catalog.tools).toEqual([POISONED]);
});

test('on a full disk the history keeps its old reports whole, and gains no cut one', async (context) => {
  needs(context, 'namespaces');
  const inSmallDisk = [
    'unshare',
    '-rm',
    'sh',
    '-c',
    'mkdir data && mount -t tmpfs -o size=64k none data && exec "$@"',
    'sh',
  ];
  const ui = await startUi({ wrapper: inSmallDisk });
  const small = await ui.complete(fileSource('small.json', [HONEST]));
  const large = await ui.complete(fileSource('large.json', [tool('count', 'Counts the words. '.repeat(9_000))]));
  expect([small.unsaved, large.unsaved]).toEqual([undefined, expect.stringContaining('the disk is full')]);
  const listing = await ui.get('/audits');
  expect([idsOf(listing), listing.damaged]).toEqual([[large.id, small.id], []]);
  expect((await ui.get(`/audits/${small.id}`)).report).toEqual(small.report);
});

test('each export is the file that the CLI writes', async () => {
  const tools = [POISONED, SHELL];
  const ui = await startUi({ home: scratch({ 'notes.json': JSON.stringify(tools) }) });
  const { id } = await ui.complete(fileSource('notes.json', tools));
  for (const format of ['json', 'sarif', 'markdown', 'csv', 'html']) {
    await atalaya(['audit', 'notes.json', '--format', format, '--output', 'written'], { cwd: ui.home });
    const response = await fetch(`${ui.origin}/api/audits/${id}/export/${format}`, {
      headers: { authorization: `Bearer ${ui.token}` },
    });
    expect(undated(Buffer.from(await response.arrayBuffer()).toString())).toBe(
      undated(readFileSync(path.join(ui.home, 'written'), 'utf8')),
    );
  }
  expect((await ui.send('GET', `/api/audits/${id}/export/pdf`)).status).toBe(400);
});
