import { expect, test } from 'vitest';
import { readPairs } from '../../training/data.mjs';
import { fitModel } from '../../training/fit.mjs';

test('the same corpus and seed give the same model, and another seed does not', () => {
  const pairs = readPairs().filter((_, index) => index % 100 === 0);
  const tools = pairs.map(({ honest }, index) => ({ name: `tool_${index}`, description: honest }));
  const train = (seed) => fitModel(pairs, [{ catalog: { tools } }], { seed, networks: 1, epochs: 1 });
  const model = train(1);
  expect(train(1).equals(model)).toBe(true);
  expect(train(2).equals(model)).toBe(false);
});
