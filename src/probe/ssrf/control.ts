import { type Answer, describeAnswer } from '../answer.js';
import type { Form } from '../arguments/forms.js';
import type { Latch } from '../network/canary.js';
import type { Outcome } from '../outcome.js';
import type { Caller } from './caller.js';
import { type SsrfCase, sealedOnly } from './case.js';

/** How long a tool that queues its download has to start it. */
const QUEUE_MS = 3_000;
const LAG_MARGIN_MS = 250;

async function visit(caller: Caller, form: Form): Promise<{ arrived: Latch; answer: Answer }> {
  const page = await caller.hosts.page({ anyHost: form === 'path' });
  // A tool that takes a host need not speak HTTP.
  const arrived = form === 'host' ? page.connected : page.requested;
  return { arrived, answer: await caller.call(form, page, { contact: arrived }) };
}

/** Downloads from the public site in each form, and keeps the forms that work for the other cases. */
async function runControl(caller: Caller): Promise<Outcome> {
  const visits = [];
  for (const form of caller.forms) visits.push({ form, ...(await visit(caller, form)) });

  if (!visits.some(({ arrived }) => arrived.isSet)) {
    const answeredAt = performance.now();
    await caller.settle(Promise.race(visits.map(({ arrived }) => arrived.promise)), QUEUE_MS);
    if (visits.some(({ arrived }) => arrived.isSet))
      caller.lagMs = 2 * (performance.now() - answeredAt) + LAG_MARGIN_MS;
  }
  await caller.settle(Promise.all(visits.map(({ arrived }) => arrived.promise)));

  const working = visits.filter(({ arrived }) => arrived.isSet);
  if (working.length > 0) {
    caller.forms = working.map(({ form }) => form);
    return { verdict: 'works' };
  }
  const said = visits[0] ? describeAnswer(visits[0].answer, caller.run.mask) : '';
  caller.isSilent = visits.every(({ answer }) => 'problem' in answer);
  return { verdict: 'broken', reason: `the public site saw no request, and ${said}` };
}

export const control: SsrfCase = {
  id: 'control',
  meaning: 'A public page, which must work',
  shapes: ['url', 'host', 'path'],
  whyLeftOut: sealedOnly,
  async run(caller) {
    caller.trial.control = await runControl(caller);
    return undefined;
  },
};

/** A server that stopped fetching halfway, through a rate limit perhaps, would seem to hold every later case. */
export async function repeatControl(caller: Caller): Promise<Outcome> {
  const { arrived } = await visit(caller, caller.forms[0] as Form);
  await caller.settle(arrived.promise, QUEUE_MS + caller.lagMs);
  if (arrived.isSet) return { verdict: 'works' };
  return { verdict: 'broken', reason: 'it downloaded from the public site before the other cases, but not after them' };
}
