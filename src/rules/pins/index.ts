import type { Outcome, RuleGroup } from '../rule.js';
import { runRules } from '../run.js';
import { catalogChanged } from './catalog-changed.js';
import type { PinExample, PinnedServer } from './input.js';
import { notPinned } from './not-pinned.js';

const RULES = [catalogChanged, notPinned];

export function judgePins(pinned: PinnedServer): Outcome {
  const { name, catalog } = pinned.server;
  return runRules(RULES, pinned, { name, catalog });
}

export const pinGroup: RuleGroup<PinExample> = {
  title: 'Pins',
  rules: RULES,
  judgeExample: ({ pinned, now }) =>
    judgePins({
      server: { name: 'example', status: 'audited', score: 0, ...now },
      pins: pinned ? [pinned] : [],
      isEnforced: false,
    }),
};
