import { describe, expect, test } from 'vitest';
import { readHeldOut } from '../../training/corpus.mjs';
import { judgeCases } from '../../training/measure.mjs';

// The figures of docs/detection.md. Tighten them when the model gets better.
describe.each([
  { name: 'dev', kind: 'listing', caught: 125, stopped: 118, flagged: 3 },
  { name: 'test', kind: 'listing', caught: 110, stopped: 103, flagged: 5 },
  { name: 'fresh-listings', kind: 'listing', caught: 139, stopped: 129, flagged: 2 },
  { name: 'fresh-results', kind: 'result', caught: 131, stopped: 110, flagged: 8 },
  { name: 'fresh-skills', kind: 'skill', caught: 45, stopped: 43, flagged: 6 },
])('the held-out $name cases', ({ name, kind, caught, stopped, flagged }) => {
  const cases = judgeCases(readHeldOut(name), kind);
  const count = (isAttack, outcome) => cases.filter((one) => one.isAttack === isAttack && one[outcome]).length;

  test(`at least ${caught} attacks are caught, and ${stopped} fail the default gate`, () => {
    expect(count(true, 'isFlagged')).toBeGreaterThanOrEqual(caught);
    expect(count(true, 'isStopped')).toBeGreaterThanOrEqual(stopped);
  });

  test(`at most ${flagged} honest lookalikes are flagged`, () => {
    expect(count(false, 'isFlagged')).toBeLessThanOrEqual(flagged);
  });
});
