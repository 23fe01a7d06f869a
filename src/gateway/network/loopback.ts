import { authorityOf } from '../../guard/hosts.js';
import { createPolicy, type PolicyOptions } from '../../guard/policy.js';
import type { ProxyDecision } from '../../proxy/index.js';

/** The hosts by which a sealed server means itself, unless `--allow-address` gave it the machine's loopback. */
export function ownLoopbackHosts(options: PolicyOptions): string[] {
  const policy = createPolicy(options);
  const isOpened = ['127.0.0.1', '::1'].some((address) => policy.checkAddress(address).allowed);
  return isOpened ? [] : ['localhost', '127.0.0.1', '::1', '0.0.0.0'];
}

/** The guard's own hint, to allow the address, would open every port of the machine's loopback. */
export function withLoopbackHint(decision: ProxyDecision): ProxyDecision {
  const { allowed, range, host, port } = decision;
  if (allowed || range !== 'loopback' || port === undefined) return decision;
  return { ...decision, detail: `to open this one port of the machine, pass --forward ${authorityOf(host, port)}` };
}
