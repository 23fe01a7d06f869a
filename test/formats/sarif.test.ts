import { readFileSync } from 'node:fs';
import path from 'node:path';
import Ajv from 'ajv/dist/2020.js';
import addFormats from 'ajv-formats';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { renderSarif } from '../../src/formats/sarif.js';
import { auditedConfig, filledWith, finding, HOSTILE, report, server, withGaps } from './sample.js';

const schema = JSON.parse(readFileSync(new URL('../fixtures/sarif/sarif-2.1.0.schema.json', import.meta.url), 'utf8'));
// One of the schema's patterns is not valid as a Unicode regular expression.
const validate = addFormats(new Ajv({ strict: false, unicodeRegExp: false })).compile(schema);

function runOf(given) {
  const log = JSON.parse(renderSarif(given));
  validate(log);
  expect(validate.errors).toBeNull();
  return log.runs[0];
}

const placeOf = (result) => result.locations[0].physicalLocation;

test('the schema refuses a log that is wrong', () => {
  const log = JSON.parse(renderSarif(report({ findings: [finding()] })));
  log.runs[0].results[0].level = 'high';
  expect(validate(log)).toBe(false);
});

test('a config finding has its rule, rating, relative file and line', async () => {
  const { results, tool } = runOf(await auditedConfig());
  expect(results.map(({ ruleId, level }) => [ruleId, level])).toEqual([
    ['config-secret', 'error'],
    ['unpinned-package', 'note'],
  ]);
  expect(placeOf(results[0])).toEqual({
    artifactLocation: { uri: 'mi%20proyecto/.mcp.json' },
    region: { startLine: 10 },
  });
  expect(tool.driver.rules[results[1].ruleIndex]).toMatchObject({
    id: 'unpinned-package',
    shortDescription: { text: 'A package or image has no fixed version' },
    properties: { 'security-severity': '2.0', tags: expect.arrayContaining(['security', 'MCP04']) },
  });
});

test('every result has a relative location, also for a live server and a whole setup', () => {
  const findings = [finding()];
  const { results } = runOf(
    report({
      findings: [finding(), finding({ related: [{ server: 'listed', role: 'way out' }] })],
      servers: [
        server({ name: 'notes.example/mcp', transport: 'http', findings }),
        server({ name: 'listed', location: { file: path.resolve('.mcp.json'), line: 7 }, findings }),
        server({ transport: 'file', source: './saved/a#1.json', findings }),
        server({ transport: 'file', source: '/elsewhere/a.json', findings }),
      ],
    }),
  );
  expect(results.map((result) => placeOf(result).artifactLocation)).toEqual([
    { uri: 'mcp-servers/setup' },
    { uri: '.mcp.json' },
    { uri: 'mcp-servers/notes-example-mcp' },
    { uri: '.mcp.json' },
    { uri: 'saved/a%231.json' },
    { uri: 'elsewhere/a.json', uriBaseId: 'DISK' },
  ]);
});

test('fingerprints survive a move to another line, and differ between findings', () => {
  const at = (line, fingerprint) => finding({ location: { file: 'a.json', line }, fingerprint });
  const [one, moved, other] = runOf(report({ findings: [at(1, 'a'), at(9, 'a'), at(1, 'b')] })).results;
  expect(moved.partialFingerprints).toEqual(one.partialFingerprints);
  expect(other.partialFingerprints.primaryLocationLineHash).not.toBe(one.partialFingerprints.primaryLocationLineHash);
});

test('the line hash of a file in the repository is left to the upload', () => {
  const [result] = runOf(report({ findings: [finding({ location: { file: 'package.json', line: 2 } })] })).results;
  expect(result.partialFingerprints).toEqual({ 'atalaya/v1': finding().fingerprint });
});

test('a waiver is a suppression, and does not rate its rule', () => {
  const waived = finding({ severity: 'critical', waived: { reason: 'a test key' } });
  const { results, tool } = runOf(report({ findings: [waived, finding({ severity: 'medium' })] }));
  expect(results.map((result) => result.suppressions)).toEqual([
    undefined,
    [{ kind: 'external', status: 'accepted', justification: 'a test key' }],
  ]);
  expect(tool.driver.rules[0].properties['security-severity']).toBe('5.5');
});

test('what was not read fails the invocation', () => {
  const [invocation] = runOf(withGaps()).invocations;
  expect(invocation.executionSuccessful).toBe(false);
  expect(invocation.toolExecutionNotifications.map(({ level }) => level).join()).toBe('error,error,error,error,note');
  expect(runOf(report({ servers: [server()] })).invocations[0].executionSuccessful).toBe(true);
});

test('no text makes a link, a placeholder or an invalid log', () => {
  const check = (text) => {
    const { results, invocations } = runOf(filledWith(text));
    for (const { message } of [...results, ...invocations[0].toolExecutionNotifications]) {
      expect(message.text.replace(/\\[\\[\]]|\{\{|\}\}/g, '')).not.toMatch(/[\\[\]{}]/);
    }
  };
  HOSTILE.forEach(check);
  fc.assert(fc.property(fc.string({ unit: 'binary' }), check), { seed: 6, numRuns: 40 });
});

test('past 25,000 results, the least severe are cut and the log says so', () => {
  const findings = [...Array(25_001).fill(finding({ severity: 'low' })), finding({ severity: 'critical' })];
  const [run] = JSON.parse(renderSarif({ version: 1, findings: [], servers: [server({ findings })] })).runs;
  expect(run.results).toHaveLength(25_000);
  expect(run.results[0].properties.severity).toBe('critical');
  expect(run.invocations[0].toolExecutionNotifications[0].message.text).toContain('The 2 least severe');
});
