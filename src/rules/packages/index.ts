import type { Outcome, RuleGroup, Subject } from '../rule.js';
import { runRules } from '../run.js';
import type { Deeds } from './input.js';
import { persistentChange } from './persistent-change.js';
import { readsCredentials } from './reads-credentials.js';

const RULES = [readsCredentials, persistentChange];

export const judgePackage = (deeds: Deeds, subject: Subject): Outcome => runRules(RULES, deeds, subject);

export const packageGroup: RuleGroup<Deeds> = {
  title: 'Packages',
  rules: RULES,
  judgeExample: (deeds) => judgePackage(deeds, { name: 'example' }),
};
