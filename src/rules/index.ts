import { configGroup } from './config/index.js';
import { connectionGroup } from './connection/index.js';
import { attackGroup, surfaceGroup } from './judge-catalog.js';
import { pinGroup } from './pins/index.js';
import { imdsGroup } from './probe/imds.js';
import { probeGroup } from './probe/index.js';
import { reviewRules } from './review/index.js';
import type { RuleInfo } from './rule.js';
import { setupGroup } from './setup/index.js';

export const RULE_GROUPS: { title: string; rules: RuleInfo[] }[] = [
  attackGroup,
  surfaceGroup,
  connectionGroup,
  configGroup,
  setupGroup,
  pinGroup,
  probeGroup,
  imdsGroup,
  { title: 'LLM review', rules: reviewRules },
];

export const allRules: RuleInfo[] = RULE_GROUPS.flatMap(({ rules }) => rules);
