import fc from 'fast-check';
import { expect, test } from 'vitest';
import { findDuplicateKey } from '../../src/base/duplicate-key.js';
import { parseJson } from '../../src/base/json.js';

test.each([
  ['{"a":1,"a":2}', '/a', 1],
  ['{"t":[0,{"b":"x",\n"\\u0062":"y"}]}', '/t/1/b', 2],
  ['{"a\\\\":1,"a\\\\":2}', '/a\\', 1],
  ['{"a"/* */:1,\n"a":2,}', '/a', 2],
  ['{"__proto__":1,"__proto__":2}', '/__proto__', 1],
  [`{"d":${'['.repeat(50_000)}${']'.repeat(50_000)},"d":0}`, '/d', 1],
])('finds duplicate %#', async (text, pointer, line) => {
  expect(findDuplicateKey(text, await parseJson(text))).toEqual({ pointer, line });
});

test('finds none in what JSON.stringify wrote, whatever its strings hold', () => {
  const tricky = fc.string({ unit: fc.constantFrom(...'"\\:/*a{},') });
  const property = fc.property(fc.jsonValue(), fc.dictionary(tricky, tricky), (...value) => {
    const text = JSON.stringify(value);
    expect(findDuplicateKey(text, JSON.parse(text))).toBeUndefined();
    const twice = `{"k":0,"x":${text},"k":0}`;
    expect(findDuplicateKey(twice, JSON.parse(twice))?.pointer).toBe('/k');
  });
  fc.assert(property, { seed: 1, numRuns: 300 });
});
