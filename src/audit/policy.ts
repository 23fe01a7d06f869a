import type { LiveTarget } from '../model/target.js';
import { judgePolicy } from '../rules/policy/index.js';
import { describeTarget } from '../secrets/describe-target.js';
import { createMask } from '../secrets/mask.js';
import type { Config } from './config-file.js';
import { waiverFor } from './waivers.js';

/** For `run`: why the policy does not let a server start, or undefined when it does. */
export function policyRefusal(config: Config, target: LiveTarget): string | undefined {
  if (!config.policy) return undefined;
  const { name, secrets } = describeTarget(target);
  const { findings, problems } = judgePolicy({ policy: config.policy, name, target }, createMask(secrets));
  const finding = findings.find((one) => !waiverFor(one, name, config));
  return finding ? `${finding.evidence} ${finding.message} (unapproved-server, ${config.path})` : problems[0];
}
