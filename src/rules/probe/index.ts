import type { RuleGroup } from '../rule.js';
import { runRules } from '../run.js';
import { commandInjection } from './command-injection.js';
import { unlimitedDownload, unlimitedWait, urlCredentials } from './download-limits.js';
import { pathTraversal } from './path-traversal.js';
import type { ProbedParameter } from './proof.js';
import { ssrf } from './ssrf.js';

export const PROOF_RULES = [commandInjection, pathTraversal, ssrf, urlCredentials, unlimitedDownload, unlimitedWait];

export const probeGroup: RuleGroup<ProbedParameter> = {
  title: 'Proven by the probe',
  rules: PROOF_RULES,
  judgeExample: (parameter) => runRules(PROOF_RULES, parameter, { name: 'example' }),
};
