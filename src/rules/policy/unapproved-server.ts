import type { LiveTarget } from '../../model/target.js';
import type { Rule } from '../rule.js';
import { fits, type PolicyEntry, partsOf } from './match.js';

export interface Policy {
  /** Absent, all that is not denied is allowed. */
  allow?: PolicyEntry[] | undefined;
  deny?: PolicyEntry[] | undefined;
}

export interface GovernedServer {
  policy: Policy;
  name: string;
  /** Absent for a saved catalog, which only a denial of its name can reach. */
  target?: LiveTarget | undefined;
  disabled?: boolean | undefined;
}

const launching = (spec: string): GovernedServer => ({
  policy: { allow: [{ package: 'npm:@acme/*' }] },
  name: 'notes',
  target: { command: 'npx', args: [spec] },
});

export const unapprovedServer: Rule<GovernedServer> = {
  id: 'unapproved-server',
  kind: 'weakness',
  owasp: ['MCP09', 'ASI04'],
  title: 'The policy denies a server, or does not allow it',
  why: 'A server that nobody approved gets the same access to data and to the model as those that were reviewed.',
  fix: 'Remove the server, or have it reviewed and added to "policy" in atalaya.config.json.',
  examples: { flags: [['high', 'policy', launching('notes@1.0.0')]], passes: [launching('@acme/notes@1.0.0')] },
  *check({ policy: { allow, deny = [] }, name, target, disabled }) {
    const severity = disabled ? 'low' : 'high';
    const known = target ? partsOf(target) : [];
    const parts = known.length > 0 ? known : [{ label: name }];
    for (const part of parts) {
      const denial = deny.find((entry) => fits(entry, name, part, 'deny'));
      if (denial)
        return yield {
          severity,
          keys: ['policy'],
          evidence: part.label,
          message: `is denied by the policy: ${denial.reason}`,
        };
    }
    const outsider = target && allow && parts.find((part) => !allow.some((entry) => fits(entry, name, part, 'allow')));
    if (outsider)
      yield { severity, keys: ['policy'], evidence: outsider.label, message: "is not on the policy's allow list" };
  },
};
