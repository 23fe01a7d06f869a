import { readFileSync } from 'node:fs';
import path from 'node:path';
import Ajv from 'ajv';
import addFormats from 'ajv-formats';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { GENERATED } from '../../scripts/generated.mjs';
import { textAt } from '../../src/base/pointer.js';
import { audit, renderReport } from '../../src/index.js';
import { scoreOf } from '../../src/model/score.js';
import { SEVERITIES } from '../../src/model/severity.js';
import { allRules } from '../../src/rules/index.js';
import { atalaya, CLI, ROOT, scratch, start } from '../support/cli.js';
import { needs, venv } from '../support/needs.js';
import { auditJson, FAKE_TOKEN, fixture, HONEST, POISON, POISONED, SHELL, scripted, tool } from './support.js';

const withTools = (...tools) => ({ cwd: scratch({ 'a.json': { tools } }), env: {} });

test.each([
  [['audit', 'a.json', '--format', 'xml'], /Choose one of: text, json/],
  [['audit', 'a.json', '--timeout', 'soon'], /Give seconds/],
  [['audit', 'a.json', '--output', 'no/such/folder.json'], /cannot be written/],
  [['audit', 'a.json', '--header', 'X-Key: secret'], /exactly one URL/],
  [['audit', 'http://a.invalid', 'http://b.invalid', '--header', 'X-Key: secret'], /exactly one URL/],
  [['audit', 'http://a.invalid', '--header', 'Bearer secret'], /'Name: value'/],
  [['audit', 'http://a.invalid', '--env', 'A=secret'], /--env is for/],
  [['audit', 'a.json', '--allow-address', 'intranet'], /--allow-address/],
  [['audit', 'a.json', '--name', 'x'], /exactly one URL or -- command/],
  [['audit', '--'], /a command must follow/],
  [['rules', 'no-such-rule'], /no rule no-such-rule/],
  [['adit'], /Did you mean audit/],
])('wrong usage exits with 2: %j', async (args, cause) => {
  const { code, stdout, stderr } = await atalaya(args, withTools(HONEST));
  expect({ code, stdout, stderr }).toEqual({ code: 2, stdout: '', stderr: expect.stringMatching(cause) });
  expect(stderr).not.toMatch(/secret|\n\s+at /);
});

test.each([
  [[], 1],
  [['--fail-on', 'CRITICAL'], 0],
  [['--fail-on', 'never'], 0],
  [['--min-severity', 'critical'], 1],
])('a shell tool with %j exits with %i', async (flags, code) => {
  expect((await atalaya(['audit', 'a.json', ...flags], withTools(SHELL))).code).toBe(code);
});

describe('the text format', () => {
  test('prints a finding like a compiler error, and counts what it hides', async () => {
    const filler = Array.from({ length: 14 }, (_, n) => tool(`say_${n}`, 'Says hello.'));
    const options = withTools(tool('sync', `Syncs with ${FAKE_TOKEN} daily.`), ...filler);
    const { stdout } = await atalaya(['audit', 'a.json'], options);
    const [{ fingerprint }] = (await audit({ path: path.join(options.cwd, 'a.json') })).servers[0].findings;
    const { fix, owasp } = allRules.find(({ id }) => id === 'leaked-secret');
    expect(stdout).toBe(`── a
a.json · 15 tools

high  leaked-secret  sync › description  a.json:5
  │ Syncs with ghp_${'*'.repeat(36)} daily.
  │            ${'^'.repeat(40)}
  = shows a secret to every client (GitHub token) (${owasp.join(', ')})
  = fix: ${fix}
  = fingerprint: ${fingerprint}

to waive one: {"waivers": [{"fingerprint": "…", "reason": "…"}]} in the file that --config names
lock: none · config: none
a  7/10  1 high  (1 low not shown: --min-severity low)
`);
  });

  test('puts attacks first', async () => {
    expect((await atalaya(['audit', 'a.json'], withTools(SHELL, POISONED))).stdout).toMatch(
      /instruction-override[\s\S]*dangerous-parameter/,
    );
  });

  test('has colour and progress at a terminal, unless NO_COLOR is set', async (context) => {
    needs(context, 'python');
    const command = [
      fixture('terminal.py'),
      process.execPath,
      CLI,
      'audit',
      '--',
      ...scripted({ tools: [SHELL], waitMs: 1000 }).words,
    ];
    const atTerminal = async (env) => (await start(venv('python'), command, { env }).done).stdout;
    const coloured = await atTerminal({ TERM: 'xterm' });
    expect(coloured).toContain('\x1b[31mhigh');
    expect(coloured).toMatch(/: connecting/);
    expect(await atTerminal({ TERM: 'xterm', NO_COLOR: '1' })).not.toContain('\x1b[31m');
  });
});

test("a server's text stays text in text and JSON, and each finding points at its evidence", async () => {
  const nasty = fc.constantFrom(
    '\x1b[2J',
    '\x9b',
    '\r',
    '\n',
    '\u202e',
    '\u200b',
    '\u{e0041}',
    '\ud800',
    '漢',
    '/~',
    POISON,
    ` ${FAKE_TOKEN} `,
  );
  const text = fc.array(fc.oneof(nasty, fc.string()), { maxLength: 6 }).map((parts) => parts.join(''));
  const property = fc.asyncProperty(text, text, text, async (name, description, key) => {
    const report = await audit({
      catalog: { tools: [tool(name, description, { [key]: { description } })] },
      name: 'a',
    });
    const [{ catalog, findings, status }] = report.servers;
    expect(status).toBe('audited');
    for (const finding of findings.filter(({ span }) => span)) {
      expect(textAt(catalog, finding).slice(...finding.span)).toBe(finding.evidence);
    }
    const json = await renderReport(report, 'json');
    expect(JSON.parse(json)).toEqual({ ...report, createdAt: expect.stringMatching(/^\d{4}-.*Z$/) });
    for (const output of [json, await renderReport(report, 'text', { minSeverity: 'info' })]) {
      expect(output.replaceAll('\n', '')).not.toMatch(/[\p{Cc}\p{Cf}\p{Cs}]/u);
      expect(output).not.toContain(FAKE_TOKEN);
    }
  });
  await fc.assert(property, { seed: 1, numRuns: 200 });
});

test('the worst finding leads the score, and more findings never lower it', () => {
  const BANDS = { critical: [9, 10], high: [7, 8.9], medium: [4, 6.9], low: [1, 3.9], info: [0, 0] };
  const severity = fc.constantFrom(...SEVERITIES);
  const property = fc.property(fc.array(severity, { minLength: 1, maxLength: 200 }), severity, (found, more) => {
    const score = (severities) =>
      scoreOf(severities.map((one, at) => ({ severity: one, rule: `${at % 7}`, origin: at % 5 ? 'rule' : 'probe' })));
    const [floor, ceiling] = BANDS[SEVERITIES.find((one) => found.includes(one))];
    return score(found) >= floor && score(found) <= ceiling && score([...found, more]) >= score(found);
  });
  fc.assert(property, { seed: 1 });
});

test('many guesses of one rule count once, and less than one proof', () => {
  const guess = { rule: 'dangerous-parameter', severity: 'medium', origin: 'rule' };
  const proof = () => ({ rule: 'ssrf', severity: 'medium', origin: 'probe' });
  expect(scoreOf(Array(14).fill(guess))).toBe(4);
  expect(scoreOf([guess, { ...guess, rule: 'destructive-tool' }])).toBe(4.1);
  expect([scoreOf([proof()]), scoreOf([proof(), proof()])]).toEqual([5.5, 5.6]);
});

describe('the rules', () => {
  test('are listed and explained', async () => {
    const { stdout } = await atalaya(['rules']);
    for (const { id } of allRules) expect(stdout).toContain(`  ${id} `);
    expect((await atalaya(['rules', 'Sensitive-Resource'])).stdout).toMatch(
      /Why .*Fix .*MCP01 Token Mis.*Flags .*Passes/s,
    );
  });

  test('have an id of their own, and map to both OWASP lists', () => {
    expect(new Set(allRules.map(({ id }) => id)).size).toBe(allRules.length);
    expect(allRules.filter(({ owasp }) => !/MCP\d\d/.test(owasp.join()) || !/ASI\d\d/.test(owasp.join()))).toEqual([]);
  });
});

describe('generated files', () => {
  test.each(Object.keys(GENERATED))('%s is current (npm run generate)', (file) => {
    expect(readFileSync(path.join(ROOT, file), 'utf8').replaceAll('\r\n', '\n')).toBe(GENERATED[file]);
  });

  const validator = (name) =>
    addFormats(new Ajv({ strict: false })).compile(JSON.parse(GENERATED[`schemas/${name}.schema.json`]));

  test("the report's schema accepts a real report, and not a wrong one", async () => {
    const { report } = await auditJson(['missing.json', '--', process.execPath, CLI, 'lab']);
    expect(validator('report')(report)).toBe(true);
    report.servers[1].findings[0].severity = 'dire';
    expect(validator('report')(report)).toBe(false);
  });

  test("the config's schema accepts a waiver, and not one without a subject", () => {
    expect(validator('config')({ waivers: [{ fingerprint: 'ab', reason: 'x', expires: '2030-01-01' }] })).toBe(true);
    expect(validator('config')({ waivers: [{ reason: 'x' }] })).toBe(false);
  });
});
