import { configGroup } from './config/index.js';
import { connectionGroup } from './connection/index.js';
import { attackGroup, surfaceGroup } from './judge-catalog.js';
import { catalogChanged } from './pins/catalog-changed.js';
import { notPinned } from './pins/not-pinned.js';
import { probeRules } from './probe/index.js';
import { reviewRules } from './review/index.js';
import type { RuleInfo } from './rule.js';
import { setupGroup } from './setup/index.js';

export const RULE_GROUPS: { title: string; rules: RuleInfo[] }[] = [
  attackGroup,
  surfaceGroup,
  connectionGroup,
  configGroup,
  setupGroup,
  { title: 'Pins', rules: [catalogChanged, notPinned] },
  { title: 'SSRF', rules: probeRules },
  { title: 'LLM review', rules: reviewRules },
];

export const allRules: RuleInfo[] = RULE_GROUPS.flatMap(({ rules }) => rules);
