import { lookup } from 'node:dns/promises';
import { codeOf } from '../../base/errors.js';
import { createPolicy, type PolicyOptions } from '../../guard/policy.js';
import type { ProxyDecision } from '../../proxy/index.js';
import type { Resolver } from '../../sandbox/network/dns.js';

/**
 * Resolves for a sealed server. A name that the host lists refuse is never looked up outside, so DNS carries nothing
 * out, and a name that leads to a refused address does not exist, so the server cannot map the network.
 */
export function guardedResolver(
  options: PolicyOptions,
  forwarded: ReadonlyMap<string, string>,
  onDecision: (decision: ProxyDecision) => void,
): Resolver {
  const policy = createPolicy(options);
  return async (host, family) => {
    const route = forwarded.get(host);
    if (route) return family === 4 ? [route] : [];

    const refuse = (refusal: Partial<ProxyDecision>): undefined => {
      // Each lookup comes once for each family.
      if (family === 4) onDecision({ method: 'DNS', allowed: false, host, ...refusal });
    };
    const listed = policy.checkHost(host);
    if (!listed.allowed) return refuse({ code: 'host', reason: listed.reason });

    const answers = await lookup(listed.host, { all: true }).catch((error) =>
      codeOf(error) === 'ENOTFOUND' ? undefined : Promise.reject(error),
    );
    const addresses = answers?.map(({ address }) => address);
    const refused = addresses?.map((address) => policy.checkAddress(address)).find(({ allowed }) => !allowed);
    if (refused) {
      const reason = `${host} resolves to an address that is not public`;
      return refuse({ code: 'address', reason, range: refused.range, addresses });
    }
    return answers?.filter((answer) => answer.family === family).map(({ address }) => address);
  };
}
