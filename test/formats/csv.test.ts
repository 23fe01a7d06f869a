import fc from 'fast-check';
import { expect, test } from 'vitest';
import { renderCsv } from '../../src/formats/csv.js';
import { auditedConfig, filledWith, finding, HOSTILE, report, withGaps } from './sample.js';

/** As a spreadsheet splits it: a quote counts only at the start of a cell. */
function rowsOf(csv, separator = ',') {
  const cell = new RegExp(`${separator}(?:"((?:[^"]|"")*)")?([^${separator}]*)`, 'g');
  const lines = csv.slice(1).split('\r\n').slice(0, -1);
  return lines.map((line) =>
    [...`${separator}${line}`.matchAll(cell)].map(([, quoted = '', rest]) => quoted.replaceAll('""', '"') + rest),
  );
}

function recordsOf(given) {
  const [head, ...rows] = rowsOf(renderCsv(given));
  return rows.map((row) => Object.fromEntries(head.map((name, index) => [name, row[index]])));
}

function expectNoFormula(text) {
  const csv = renderCsv(filledWith(text));
  expect(new Set(rowsOf(csv).map((row) => row.length)).size).toBe(1);
  for (const cell of [...rowsOf(csv), ...rowsOf(csv, ';')].flat()) expect(cell).not.toMatch(/^\s*[=+@-]/);
}

test.each([...HOSTILE, ' =1', '\t=1', '\r=1', 'a;=1', 'a;""=1'])(
  '%j starts no formula, split at commas or semicolons',
  expectNoFormula,
);

test('nor does any mix of separators and signs', () => {
  fc.assert(fc.property(fc.string({ unit: fc.constantFrom(...'=+-@;,"\' \t\na') }), expectNoFormula), { seed: 6 });
});

test('it starts with the mark that makes Excel read accents', async () => {
  const given = await auditedConfig();
  expect([...Buffer.from(renderCsv(given)).subarray(0, 3)]).toEqual([0xef, 0xbb, 0xbf]);
  expect(recordsOf(given)[0]).toMatchObject({ server: 'señal', rule: 'config-secret', severity: 'high', line: '10' });
});

test('ordinary text comes back unchanged', () => {
  const evidence = 'dice "sí", y 2-1=1; adiós';
  expect(recordsOf(report({ findings: [finding({ evidence })] }))[0].evidence).toBe(evidence);
});

test('only a server that was read has a clean row', () => {
  const clean = recordsOf(withGaps()).filter(({ status }) => status === 'clean');
  expect(clean.map(({ server }) => server)).toEqual(['notes', 'reviewed']);
});
