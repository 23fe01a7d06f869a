import { createMask } from '../../secrets/mask.js';
import { toListing } from '../listing.js';
import type { RuleGroup } from '../rule.js';
import { type OutcomeByServer, runRulesAcross } from '../run.js';
import { confusableName } from './confusable-name.js';
import { crossServerOrder } from './cross-server-order.js';
import type { ExampleSetup, Member } from './input.js';
import { toxicFlow } from './toxic-flow.js';

const RULES = [crossServerOrder, confusableName, toxicFlow];

/** Judges the servers of one client together. */
export function judgeSetup(client: string, servers: readonly Member[]): OutcomeByServer {
  const members = servers.map((server) => ({ ...server, catalog: server.listing.catalog }));
  return runRulesAcross(RULES, members, { name: client }, members);
}

export const setupGroup: RuleGroup<ExampleSetup> = {
  title: 'The servers of one client together',
  rules: RULES,
  judgeExample(example) {
    const { byServer, findings, problems } = judgeSetup(
      'example',
      Object.entries(example).map(([name, catalog]) => ({ name, listing: toListing(catalog), mask: createMask() })),
    );
    return { findings: [...byServer.flat(), ...findings], problems };
  },
};
