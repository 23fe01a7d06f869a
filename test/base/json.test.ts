import fc from 'fast-check';
import { expect, test } from 'vitest';
import { stringifyJson } from '../../src/base/json.js';
import { reveal } from '../../src/base/reveal.js';

test('JSON reads back the same, and leaves raw nothing that a terminal report would escape', () => {
  const property = fc.property(fc.string({ unit: 'binary' }), (random) => {
    const text = `${random}\u3164\u{E0041}`;
    const written = stringifyJson(text).trimEnd();
    expect([JSON.parse(written), reveal(written)]).toEqual([text, written]);
  });
  fc.assert(property, { seed: 1, numRuns: 300 });
});

test('ordinary JSON is indented as JSON.stringify does it', () => {
  const property = fc.property(fc.jsonValue({ depthSize: 'medium' }), (value) => {
    expect(stringifyJson(value)).toBe(`${JSON.stringify(value, null, 2)}\n`);
  });
  fc.assert(property, { seed: 1, numRuns: 300 });
});

test.each([3, 20, 190])('JSON %i levels deep stays in proportion to its content', (levels) => {
  let value = { left: undefined, empty: [], zeros: Array(100_000).fill(0) };
  for (let level = 0; level < levels; level++) value = { in: value };
  const written = stringifyJson(value);
  expect(JSON.stringify(JSON.parse(written))).toBe(JSON.stringify(value));
  expect(written.length).toBeLessThan(4 * JSON.stringify(value).length);
});
