import { attackRules } from './attacks/index.js';
import { configRules } from './config/index.js';
import { connectionRules } from './connection/index.js';
import { catalogChanged } from './pins/catalog-changed.js';
import { notPinned } from './pins/not-pinned.js';
import { probeRules } from './probe/index.js';
import { reviewRules } from './review/index.js';
import type { RuleInfo } from './rule.js';
import { setupRules } from './setup/index.js';
import { surfaceRules } from './surface/index.js';

export const RULE_GROUPS: { title: string; rules: RuleInfo[] }[] = [
  { title: 'Attacks in what a server lists', rules: attackRules },
  { title: 'Weaknesses and capabilities in what a server lists', rules: surfaceRules },
  { title: 'HTTP servers', rules: connectionRules },
  { title: 'Client configs', rules: configRules },
  { title: 'The servers of one client together', rules: setupRules },
  { title: 'Pins', rules: [catalogChanged, notPinned] },
  { title: 'SSRF', rules: probeRules },
  { title: 'LLM review', rules: reviewRules },
];

export const allRules: RuleInfo[] = RULE_GROUPS.flatMap(({ rules }) => rules);
