import type { Listing } from '../listing.js';
import type { Outcome, RuleGroup, Subject } from '../rule.js';
import { runRules } from '../run.js';
import { capabilitiesOf } from '../surface/capabilities.js';
import { foreignOrigin } from './foreign-origin.js';
import type { ExposedServer, Exposure } from './input.js';
import { noAuthentication } from './no-authentication.js';

const RULES = [foreignOrigin, noAuthentication];

export function judgeConnection(exposure: Exposure, listing: Listing, subject: Subject): Outcome {
  const tools = listing.tools.map((tool) => ({ name: tool.name, capabilities: capabilitiesOf(tool) }));
  return runRules(RULES, { ...exposure, tools }, subject);
}

export const connectionGroup: RuleGroup<ExposedServer> = {
  title: 'HTTP servers',
  rules: RULES,
  judgeExample: (server) => runRules(RULES, server, { name: 'example' }),
};
