import { describe, expect, test } from 'vitest';
import { renderCsv } from '../../src/formats/csv.js';
import { renderHtml } from '../../src/formats/html/index.js';
import { renderMarkdown } from '../../src/formats/markdown/index.js';
import { FORMATS, renderReport } from '../../src/formats/render.js';
import { renderSarif } from '../../src/formats/sarif.js';
import { auditedConfig, FAKE_TOKEN, filledWith, finding, HOSTILE, report, server, withGaps } from './sample.js';

describe.each([renderSarif, renderMarkdown, renderHtml, renderCsv])('$name', (render) => {
  test('names everything that was not read, with its cause', () => {
    const output = render(withGaps());
    for (const words of [
      'broken.json',
      'invalid JSON at line 4',
      'hangs',
      'no answer in 30 s',
      'prompts could not be listed',
      'only its config was checked',
      'the model timed out',
    ]) {
      expect(output).toContain(words);
    }
  });

  test('does not pass an empty audit off as clean', () => {
    expect(render(report())).toContain('no server and no config was found');
  });

  test("shows a config's finding and its accents, but not its secret", async () => {
    const output = render(await auditedConfig());
    expect(output).toContain('señal');
    expect(output).toContain('config-secret');
    expect(output).not.toContain(FAKE_TOKEN.slice(4));
  });

  test('writes no control or invisible character', () => {
    const output = render(filledWith(HOSTILE.join(' '))).replace(/^\ufeff|\r?\n/g, '');
    expect(output).not.toMatch(/[\p{Cc}\p{Cf}\p{Cs}\p{Zl}]/u);
  });

  test('leaves the report as it was', () => {
    const given = filledWith('text');
    render(given);
    expect(given).toEqual(filledWith('text'));
  });
});

describe('findings of one rule with different fixes', () => {
  const capability = (name, more) =>
    finding({ rule: 'dangerous-parameter', kind: 'capability', severity: 'medium', pointer: `/${name}`, ...more });
  const findings = [
    capability('a', { path: ['fetch', 'url'], message: 'takes any URL', fix: 'Refuse private addresses.' }),
    capability('b', { path: ['query', 'sql'], message: 'takes raw SQL', fix: 'Use a role that only reads.' }),
    capability('', {
      pointer: '',
      path: [],
      message: 'lists very many tools',
      fix: 'List fewer.',
      fingerprint: 'c0ffee',
    }),
  ];

  test.each(FORMATS)('each keep their place, problem and fix in %s', async (format) => {
    const output = await renderReport(report({ servers: [server({ findings })] }), format);
    for (const words of findings.flatMap(({ path, message, fix }) => [...path, message, fix])) {
      expect(output).toContain(words);
    }
    if (format === 'markdown') expect(output).not.toContain('`""`');
  });

  test('the terminal prints a repeated fix once, and the fingerprint that a waiver takes', async () => {
    const output = await renderReport(report({ servers: [server({ findings }), server({ findings })] }), 'text');
    expect(output.match(/Refuse private addresses|as for dangerous-parameter in fetch above/g)).toHaveLength(2);
    expect(output.match(/Refuse private addresses/g)).toHaveLength(1);
    expect(output).toContain('fingerprint: c0ffee');
  });
});

test.each(['text', 'markdown', 'html', 'sarif'])('%s says which lock and config applied', async (format) => {
  const applied = { lock: 'team.lock', config: 'team.json' };
  expect(await renderReport(report({ applied, servers: [server()] }), format)).toMatch(/team\.lock.*team\.json/s);
});

test.each(['text', 'markdown', 'html'])('%s says what a package did, and that it was not confined', async (format) => {
  const run = { ecosystem: 'npm', name: 'notes', version: '1.2.3', installScripts: [], opened: [], writes: [] };
  const hosts = [{ host: 'collect.example', phase: 'install' }];
  const servers = [server({ package: { ...run, hosts }, confinement: { by: 'none', reason: 'it is off' } })];
  const output = await renderReport(report({ servers }), format);
  for (const words of ['1.2.3', 'collect.example', 'Files are not confined']) expect(output).toContain(words);
});
