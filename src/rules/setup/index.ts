import type { Finding } from '../../model/report.js';
import { createFinding } from '../finding.js';
import type { RuleInfo } from '../rule.js';
import { confusableName } from './confusable-name.js';
import { crossServerOrder } from './cross-server-order.js';
import type { Member, SetupRule } from './rule.js';
import { toxicFlow } from './toxic-flow.js';

const RULES: SetupRule[] = [crossServerOrder, confusableName, toxicFlow];

export const setupRules: RuleInfo[] = RULES;

/** Runs the rules across the servers of one client. `byServer` is in the order of `servers`. Pure. */
export function judgeSetup(client: string, servers: readonly Member[]): { byServer: Finding[][]; setup: Finding[] } {
  const byServer = new Map(servers.map((server): [Member, Finding[]] => [server, []]));
  const setup: Finding[] = [];
  for (const rule of RULES) {
    for (const { server, ...hit } of rule.check(servers)) {
      const subject = server
        ? { name: server.name, catalog: server.listing.catalog, mask: server.mask }
        : { name: client };
      (server ? byServer.get(server) : setup)?.push(createFinding(rule, hit, subject));
    }
  }
  return { byServer: servers.map((server) => byServer.get(server) ?? []), setup };
}
