// Brings the network guard's refusals to the log and to `approve`.
import { clip } from '../base/reveal.js';
import { isOwnNetwork } from '../guard/addresses.js';
import { authorityOf } from '../guard/hosts.js';
import { idOf } from '../model/held.js';
import type { ProxyDecision } from '../proxy/index.js';
import { commandLine } from '../secrets/describe-target.js';
import { createMask } from '../secrets/mask.js';
import { heldNow, warnIfUnsaved } from './announce.js';
import type { Settings } from './settings.js';
import { digestOf } from './store/folder.js';
import { saveOne } from './store/held.js';

/** A server can try any number of hosts. All of them are logged. */
const MOST_ROUTES_KEPT = 50;
const LONGEST_HOST = 260;

/** None is offered for an address where no service of the user's could be, such as a cloud's metadata address. */
function flagFor({ code, host, port, addresses = [host], reason = '' }: ProxyDecision): string | undefined {
  if (code === 'host') return /allowed hosts/.test(reason) ? commandLine(['--allow-host', host]) : undefined;
  const [address] = addresses;
  if (!address || !addresses.every(isOwnNetwork)) return undefined;
  return commandLine(port ? ['--forward', authorityOf(host, port)] : ['--allow-address', address]);
}

export function routeRecorder(settings: Settings, log: Settings['log']): (decision: ProxyDecision) => void {
  const mask = createMask(settings.secrets);
  const kept = new Set<string>();
  return (decision) => {
    const { method = 'CONNECT', host, port, allowed, code, reason } = decision;
    const subject = clip(mask(port ? authorityOf(host, port) : host), LONGEST_HOST);
    if (allowed) return log({ method, subject, decision: 'passed' });
    const digest = digestOf([settings.name, subject]);
    log({ method, subject, decision: 'refused', reason: code, id: idOf({ digest }) });
    if (kept.has(digest) || kept.size >= MOST_ROUTES_KEPT || (code !== 'host' && !decision.range)) return;
    kept.add(digest);
    const flag = flagFor(decision);
    const facts = { digest, subject, problem: mask(reason ?? ''), flag: flag && mask(flag), catalog: {}, findings: [] };
    void warnIfUnsaved(saveOne(heldNow({ ...facts, reason: 'route', noun: 'connection' }, settings)), settings);
  };
}
