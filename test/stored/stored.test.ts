import { cpSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { describe, expect, test } from 'vitest';
import { atalaya, scratch } from '../support/cli.js';
import { startUi } from '../ui/support.js';

const RELEASES = readdirSync(import.meta.dirname).filter((name) => /^\d/.test(name));
const REPORTS = ['setup', 'review', 'probe'];

const readJson = (...steps) => JSON.parse(readFileSync(path.join(...steps), 'utf8'));
const findingsOf = (report) => [...report.findings, ...report.servers.flatMap(({ findings }) => findings)];
const catalogsOf = ({ servers }) => servers.map(({ name, catalog }) => ({ name, catalog }));
const waivedIn = (report) =>
  findingsOf(report).flatMap(({ rule, fingerprint, waived }) => (waived ? [{ rule, fingerprint, waived }] : []));

async function auditIn(cwd, ...args) {
  const { stdout, stderr } = await atalaya(['audit', ...args, '--no-connect', '--format', 'json'], { cwd });
  expect(stdout, stderr).not.toBe('');
  return JSON.parse(stdout);
}

describe.for(RELEASES)('the files of release %s', (release) => {
  const stored = path.join(import.meta.dirname, release);

  /** The product may write beside what it reads, so each test works on a copy. */
  function copy(folder = '.', to = '.') {
    const home = scratch();
    cpSync(path.join(stored, folder), path.join(home, to), { recursive: true });
    return home;
  }

  test.for(REPORTS)('the %s report opens whole and exports in every format', async (id) => {
    const report = readJson(stored, 'reports', `${id}.json`);
    const ui = await startUi({ home: copy('reports', 'data/history') });
    expect((await ui.get(`/audits/${id}`)).report).toEqual(report);
    expect(await ui.get(`/audits/${id}/export/json`)).toEqual(report);
    for (const format of ['sarif', 'markdown', 'csv', 'html']) {
      const { status, text } = await ui.send('GET', `/api/audits/${id}/export/${format}`);
      expect(status, format).toBe(200);
      expect(text, format).toContain(report.servers.at(-1).name);
    }
  });

  test.for(REPORTS)('the %s report can be audited again', async (id) => {
    const again = await auditIn(copy('reports'), `${id}.json`);
    const report = readJson(stored, 'reports', `${id}.json`);
    expect(catalogsOf(again)).toEqual(catalogsOf(report));
    expect(again.servers.map(({ skipped }) => skipped)).toEqual(report.servers.map(({ skipped }) => skipped));
    expect(again.notices).toEqual(id === 'setup' ? undefined : [expect.stringContaining('findings are left out')]);
  });

  test('the history lists, opens and compares its audits', async () => {
    const ui = await startUi({ home: copy('ui-data', 'data') });
    const { audits, damaged } = await ui.get('/audits');
    expect(damaged).toEqual([]);
    expect(audits).toMatchObject([{ kind: 'probe' }, { kind: 'audit', score: 0 }, { kind: 'audit', score: 10 }]);
    const reportOf = ({ id }) => readJson(stored, 'ui-data/history', `${id}.json`);
    for (const one of audits) {
      expect(one.createdAt).toBe(reportOf(one).createdAt);
      expect((await ui.get(`/audits/${one.id}`)).report).toEqual(reportOf(one));
    }

    const [, clean, vulnerable] = audits;
    const [lab] = (await ui.get(`/audits/${vulnerable.id}/compare/${clean.id}`)).servers;
    expect(lab).toMatchObject({ name: 'lab', before: 10, after: 0, added: [], unchecked: [] });
    expect(lab.fixed).toHaveLength(findingsOf(reportOf(vulnerable)).length);
    expect(lab.changes).not.toEqual([]);
  });

  test('the lock matches its catalog, and notices one changed word', async () => {
    const home = copy();
    const changes = async () =>
      findingsOf(await auditIn(home, 'notes.json')).filter(({ rule }) => /^(catalog-changed|not-pinned)$/.test(rule));
    expect(await changes()).toEqual([]);

    const file = path.join(home, 'notes.json');
    writeFileSync(file, readFileSync(file, 'utf8').replace('The title of', 'The owner of'));
    expect(await changes()).toMatchObject([
      { severity: 'high', diff: expect.arrayContaining([{ change: 'added', text: 'owner' }]) },
    ]);
  });

  test('pinning another server keeps the old pins', async () => {
    const home = copy();
    writeFileSync(path.join(home, 'other.json'), '{"tools": [{"name": "ping"}]}');
    expect((await atalaya(['pin', 'other.json'], { cwd: home })).code).toBe(0);
    const { servers } = readJson(stored, 'atalaya.lock');
    expect(readJson(home, 'atalaya.lock').servers).toEqual([...servers, expect.objectContaining({ name: 'other' })]);
  });

  test('the waivers, by fingerprint and by rule, waive the same findings', async () => {
    const report = await auditIn(copy(), '.cursor/mcp.json', 'notes.json', '--config', 'atalaya.config.json');
    expect(waivedIn(report)).toHaveLength(3);
    expect(waivedIn(report)).toEqual(waivedIn(readJson(stored, 'reports/setup.json')));
    expect(report.notices ?? []).toEqual([]);
  });
});
