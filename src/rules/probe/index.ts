import type { RuleInfo } from '../rule.js';

export const probeRules: RuleInfo[] = [];
