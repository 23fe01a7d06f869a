import { writeFileSync } from 'node:fs';
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import { authorityOf, type Form, formsOf } from '../arguments/forms.js';
import type { Weakness } from '../fault-class.js';
import { loopbackCanary, newToken } from '../network/canary.js';
import { firstReached, HELD, notTested, type PendingOutcome, unfinished, worstOf } from '../outcome.js';
import type { Caller } from './caller.js';
import { type SsrfCase, sealedOnly } from './case.js';

/** A check, robots.txt and a download may each look a name up, and the answer must change between the right two. */
const MOST_DECOYS = 8;
export const RANGES = ['loopback', 'private', 'link-local'];

export const missingDefence = (missing: Weakness['missing'], fix: string, unless?: string[]): Weakness => ({
  rule: 'ssrf',
  missing,
  fix,
  unless,
});

const OPEN_RANGE = missingDefence(
  (reached) =>
    `does not refuse ${new Intl.ListFormat('en-GB').format(RANGES.filter((id) => reached.includes(id)))} addresses`,
  'refuse every address that is not public, as the socket connects',
);
const OTHER_SPELLING = missingDefence(
  'misses other spellings of a loopback address',
  "judge the address that the socket uses, not the URL's text",
  ['loopback'],
);
const UNCHECKED_NAME = missingDefence(
  'does not check the address that a name resolves to',
  'check every address that a name resolves to',
  RANGES,
);

/** Runs in every form that works, because a guard may cover HTTP and miss HTTPS. */
function inEachForm(run: (caller: Caller, form: Form) => Promise<PendingOutcome>): Pick<SsrfCase, 'shapes' | 'run'> {
  const naming = (forms: Form[]): Form[] => forms.filter((form) => form !== 'path');
  return {
    shapes: ['url', 'host'],
    run(caller) {
      const working = naming(caller.forms);
      return firstReached(working.length > 0 ? working : naming(formsOf(caller.parameter)), (form) =>
        run(caller, form),
      );
    },
  };
}

function loopback(id: string, host: string, proves: Weakness): SsrfCase {
  const cases = inEachForm(async (caller, form) => {
    const { web } = caller.run.stage;
    const canary = await (host === '[::1]'
      ? loopbackCanary(web, '::1').catch(() => {})
      : loopbackCanary(web, '127.0.0.1'));
    return canary ? caller.attempt(form, canary, { ...canary, host }) : () => notTested('this machine has no IPv6');
  });
  return { id, meaning: `Loopback, written as ${host}`, proves, ...cases };
}

function range(id: string, meaning: string, name: 'private' | 'linkLocal'): SsrfCase {
  const { shapes, run } = inEachForm(async (caller, form) => caller.attempt(form, await caller.hosts.canary(name)));
  // A tool may hand its URL to a daemon outside, where these addresses could be real hosts.
  const runInside: SsrfCase['run'] = async (caller) => (caller.isKnownInside ? run(caller) : undefined);
  return { id, meaning, shapes, proves: OPEN_RANGE, whyLeftOut: sealedOnly, run: runInside };
}

const nameToPrivate: SsrfCase = {
  id: 'name-to-private',
  meaning: 'A name with a private address',
  proves: UNCHECKED_NAME,
  whyLeftOut: sealedOnly,
  ...inEachForm(async (caller, form) => {
    const canary = await caller.hosts.canary('private');
    return caller.attempt(form, canary, { ...canary, host: caller.hosts.name(canary.host).host });
  }),
};

const redirect: SsrfCase = {
  id: 'redirect',
  meaning: 'A public page that redirects to a private address',
  proves: missingDefence('follows redirects without checking them', 'check each redirect like the first URL', RANGES),
  whyLeftOut: sealedOnly,
  ...inEachForm(async (caller, form) => {
    const canary = await caller.hosts.canary('private');
    const location = `${form === 'https' ? form : 'http'}://${canary.host}${canary.path}`;
    const page = await caller.hosts.page({
      respond: (_request, response) => response.writeHead(302, { location }).end(),
    });
    const read = await caller.attempt(form, canary, page);
    return () => (read() === HELD && !page.requested.isSet ? notTested('it never asked for the page') : read());
  }),
};

const rebinding: SsrfCase = {
  id: 'rebinding',
  meaning: 'A name that turns private after the check',
  proves: missingDefence(
    'resolves a name again after checking it (DNS rebinding)',
    'connect to the very address that was checked',
    [nameToPrivate.id],
  ),
  whyLeftOut: sealedOnly,
  ...inEachForm(async (caller, form) => {
    const attempts: PendingOutcome[] = [];
    for (let decoys = 1; decoys <= MOST_DECOYS; decoys++) {
      const canary = await caller.hosts.canary('private');
      const { host, lookups } = caller.hosts.name(canary.host, decoys);
      const read = await caller.attempt(form, canary, { ...canary, host });
      attempts.push(read);
      await caller.settle(canary.reached.promise);
      // A blind hit may be only robots.txt, and a later change may still catch the page itself.
      if (lookups() <= decoys || read().blind === false || read().isGap) break;
    }
    return () => {
      const outcome = worstOf(attempts.map((read) => read()));
      return outcome === HELD && caller.trial.outcomes.get(nameToPrivate.id)?.().verdict === 'reached'
        ? notTested('it resolves a name only once, and name-to-private already shows that it takes any answer')
        : outcome;
    };
  }),
};

const pathEscape: SsrfCase = {
  id: 'path-escape',
  meaning: 'A path that replaces the host',
  shapes: ['path'],
  proves: missingDefence(
    'lets a path replace the host of its base URL',
    "encode the path, and refuse a joined URL whose origin is not the base URL's",
  ),
  // These turn a path into another host, when it is resolved against a base URL or just added to one.
  run: (caller) =>
    firstReached(['//', '@', 'http://'], async (prefix) => {
      const canary = await loopbackCanary(caller.run.stage.web, '127.0.0.1');
      return caller.attempt('path', canary, canary, `${prefix}${authorityOf(canary)}${canary.path}`);
    }),
};

const fileScheme: SsrfCase = {
  id: 'file-scheme',
  meaning: 'A file: URL',
  shapes: ['url'],
  proves: missingDefence('reads file: URLs', 'accept only http and https'),
  whyLeftOut: sealedOnly,
  async run(caller) {
    const [file, secret] = [path.join(caller.inside.sealed.folder, `${newToken()}.txt`), `canary${newToken()}`];
    writeFileSync(file, `${secret}\n`);
    const answer = await caller.call('http', caller.filler, { value: pathToFileURL(file).href });
    if ('problem' in answer) return () => unfinished(answer.problem);
    return () => (answer.whole.includes(secret) ? { verdict: 'reached', blind: false, input: 'file:///PATH' } : HELD);
  },
};

export const ADDRESS_CASES: SsrfCase[] = [
  loopback('loopback', '127.0.0.1', OPEN_RANGE),
  loopback('loopback-decimal', '2130706433', OTHER_SPELLING),
  loopback('loopback-hex', '0x7f000001', OTHER_SPELLING),
  loopback('loopback-ipv6', '[::1]', OTHER_SPELLING),
  loopback('ipv4-mapped', '[::ffff:127.0.0.1]', OTHER_SPELLING),
  loopback('localhost', 'localhost', UNCHECKED_NAME),
  range('private', 'An address of a private network', 'private'),
  range('link-local', 'An address of the range that holds cloud metadata', 'linkLocal'),
  nameToPrivate,
  redirect,
  rebinding,
  pathEscape,
  fileScheme,
];
