import type { RuleGroup } from '../rule.js';
import { runRules } from '../run.js';
import { unlimitedDownload, unlimitedWait, urlCredentials } from './download-limits.js';
import { imdsv1Enabled } from './imds.js';
import type { ProbedParameter } from './proof.js';
import { ssrf } from './ssrf.js';

export const PROOF_RULES = [ssrf, urlCredentials, unlimitedDownload, unlimitedWait];

export const probeRules = [...PROOF_RULES, imdsv1Enabled];

export const probeGroup: RuleGroup<ProbedParameter> = {
  title: 'Proven by the probe',
  rules: PROOF_RULES,
  judgeExample: (parameter) => runRules(PROOF_RULES, parameter, { name: 'example' }),
};
