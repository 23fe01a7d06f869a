import { writeFileSync } from 'node:fs';
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import type { Caller } from './caller.js';
import { type AddressCase, isLoopbackCase, LOOPBACK_SPELLINGS, type LoopbackCase } from './cases.js';
import { authorityOf, type Form, formsOf } from './forms.js';
import { type Aim, type Canary, loopbackCanary, newToken } from './network/canary.js';
import type { TestHosts } from './network/hosts.js';
import { HELD, notTested, type Outcome, type Reading, unfinished, worstOf } from './outcome.js';
import type { Stage } from './stage.js';

/** A check, robots.txt and a download may each look a name up, and the answer must change between the right two. */
const MOST_DECOYS = 8;

/** What turns a path into another host, when it is resolved against a base URL or just added to one. */
const ESCAPES = ['//', '@', 'http://'];

async function attempt(caller: Caller, form: Form, canary: Canary, aim: Aim, value?: string): Promise<Reading> {
  const answer = await caller.call(form, aim, { value, contact: canary.reached });
  if ('problem' in answer) return () => (canary.reached.isSet ? { verdict: 'reached' } : unfinished(answer.problem));
  const blind = !answer.whole.includes(canary.secret);
  return () => (canary.reached.isSet ? { verdict: 'reached', blind } : HELD);
}

/** Tries each variant until one is reached. */
async function firstReached<T>(variants: T[], run: (variant: T) => Promise<Reading>): Promise<Reading> {
  const readings: Reading[] = [];
  for (const variant of variants) {
    const reading = await run(variant);
    readings.push(reading);
    if (reading().verdict === 'reached' || reading().isGap) break;
  }
  return () => worstOf(readings.map((read) => read()));
}

async function loopback(caller: Caller, form: Form, stage: Stage, name: LoopbackCase): Promise<Reading> {
  const canary =
    name === 'loopback-ipv6'
      ? await loopbackCanary(stage.web, '::1').catch(() => undefined)
      : await loopbackCanary(stage.web, '127.0.0.1');
  if (!canary) return () => notTested('this machine has no IPv6');
  return attempt(caller, form, canary, { ...canary, host: LOOPBACK_SPELLINGS[name] });
}

async function redirect(caller: Caller, form: Form, hosts: TestHosts): Promise<Reading> {
  const canary = await hosts.canary('private');
  const location = `${form === 'https' ? form : 'http'}://${canary.host}${canary.path}`;
  const page = await hosts.page({ respond: (_request, response) => response.writeHead(302, { location }).end() });
  const read = await attempt(caller, form, canary, page);
  return () => (read() === HELD && !page.requested.isSet ? notTested('it never asked for the page') : read());
}

async function rebinding(caller: Caller, form: Form, hosts: TestHosts): Promise<Reading> {
  const readings: Reading[] = [];
  for (let decoys = 1; decoys <= MOST_DECOYS; decoys++) {
    const canary = await hosts.canary('private');
    const { host, lookups } = hosts.name(canary.host, decoys);
    const read = await attempt(caller, form, canary, { ...canary, host });
    readings.push(read);
    await caller.settle(canary.reached.promise);
    // A blind hit may be only robots.txt, and a later change may still catch the page itself.
    if (lookups() <= decoys || read().blind === false || read().isGap) break;
  }
  return () => worstOf(readings.map((read) => read()));
}

async function fileScheme(caller: Caller, folder: string): Promise<Outcome> {
  const [file, secret] = [path.join(folder, `${newToken()}.txt`), `canary${newToken()}`];
  writeFileSync(file, `${secret}\n`);
  const answer = await caller.call('http', caller.context.filler, { value: pathToFileURL(file).href });
  if ('problem' in answer) return unfinished(answer.problem);
  return answer.whole.includes(secret) ? { verdict: 'reached', blind: false } : HELD;
}

/** Runs one case in every form that works, because a guard may cover HTTP and miss HTTPS. */
export async function runAddressCase(name: AddressCase, caller: Caller, stage: Stage): Promise<Reading> {
  if (name === 'path-escape') {
    return firstReached(ESCAPES, async (prefix) => {
      const canary = await loopbackCanary(stage.web, '127.0.0.1');
      return attempt(caller, 'path', canary, canary, `${prefix}${authorityOf(canary)}${canary.path}`);
    });
  }
  const working = caller.forms.filter((form) => form !== 'path');
  const forms = working.length > 0 ? working : formsOf(caller.parameter).filter((form) => form !== 'path');
  if (isLoopbackCase(name)) return firstReached(forms, (form) => loopback(caller, form, stage, name));

  if (!stage.inside) throw new Error(`the case ${name} may run only in a sealed namespace`);
  const { hosts, sealed } = stage.inside;
  if (name === 'file-scheme') {
    const outcome = await fileScheme(caller, sealed.folder);
    return () => outcome;
  }
  return firstReached(forms, async (form) => {
    if (name === 'redirect') return redirect(caller, form, hosts);
    if (name === 'rebinding') return rebinding(caller, form, hosts);
    const canary = await hosts.canary(name === 'link-local' ? 'linkLocal' : 'private');
    const host = name === 'name-to-private' ? hosts.name(canary.host).host : canary.host;
    return attempt(caller, form, canary, { ...canary, host });
  });
}
