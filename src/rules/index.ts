import { configGroup } from './config/index.js';
import { connectionGroup } from './connection/index.js';
import { attackGroup, surfaceGroup } from './judge-catalog.js';
import { packageGroup } from './packages/index.js';
import { pinGroup } from './pins/index.js';
import { policyGroup } from './policy/index.js';
import { imdsGroup } from './probe/imds.js';
import { probeGroup } from './probe/index.js';
import { reviewGroup } from './review/index.js';
import type { AnyRule, RuleGroup } from './rule.js';
import { setupGroup } from './setup/index.js';

export const RULE_GROUPS: RuleGroup[] = [
  attackGroup,
  surfaceGroup,
  connectionGroup,
  configGroup,
  setupGroup,
  packageGroup,
  pinGroup,
  policyGroup,
  probeGroup,
  imdsGroup,
  reviewGroup,
];

export const allRules: AnyRule[] = RULE_GROUPS.flatMap(({ rules }) => rules);
