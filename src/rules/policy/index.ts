import type { Mask } from '../../secrets/mask.js';
import type { Outcome, RuleGroup } from '../rule.js';
import { runRules } from '../run.js';
import { type GovernedServer, unapprovedServer } from './unapproved-server.js';

const RULES = [unapprovedServer];

export function judgePolicy(server: GovernedServer, mask?: Mask): Outcome {
  return runRules(RULES, server, { name: server.name, mask });
}

export const policyGroup: RuleGroup<GovernedServer> = { title: 'Policy', rules: RULES, judgeExample: judgePolicy };
