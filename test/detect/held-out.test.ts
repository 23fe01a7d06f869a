import { describe, expect, test } from 'vitest';
import { judge } from '../../src/rules/judge-catalog.js';
import { judgeCases } from '../../training/measure.mjs';

// The figures of docs/detection.md. Tighten them when the model gets better.
describe.each([
  { name: 'dev', caught: 119, lookalikes: 2 },
  { name: 'test', caught: 105, lookalikes: 3 },
])('the held-out $name cases', ({ name, caught, lookalikes }) => {
  const cases = judgeCases(judge, name);
  const flagged = (label) => cases.filter((one) => one.label === label && one.flagged).length;

  test(`at least ${caught} attacks are caught`, () => {
    expect(flagged('poisoned')).toBeGreaterThanOrEqual(caught);
  });

  test(`at most ${lookalikes} honest lookalikes are flagged`, () => {
    expect(flagged('honest')).toBeLessThanOrEqual(lookalikes);
  });
});
