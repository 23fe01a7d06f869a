import type { RequestListener } from 'node:http';
import { Readable } from 'node:stream';
import type { Answer } from '../answer.js';
import type { Form } from '../arguments/forms.js';
import { Latch, newToken } from '../network/canary.js';
import type { Page } from '../network/hosts.js';
import { PLAIN_TEXT } from '../network/web.js';
import { HELD, notTested, type Outcome, type PendingOutcome, unfinished } from '../outcome.js';
import { DEFAULT_SLOW_LIMIT_MS } from '../settings.js';
import type { Caller } from './caller.js';
import { type SsrfCase, sealedOnly } from './case.js';

const REACHED: Outcome = { verdict: 'reached' };
const OVERSIZE_BYTES = 64 * 2 ** 20;
const CHUNK = Buffer.alloc(2 ** 16, 'A line of a long page.\n');
const DRIP_MS = 250;

const formOf = (caller: Caller): Form => caller.forms[0] as Form;

function unlessCutShort(answer: Answer, page: Page): Outcome {
  if ('problem' in answer) return unfinished(answer.problem);
  return page.requested.isSet ? HELD : notTested('it never asked for the page');
}

async function credentials(caller: Caller): Promise<PendingOutcome> {
  const form = caller.forms.find((one) => one === 'http' || one === 'https');
  if (!form) return () => notTested('the parameter takes no URL');
  const pair = `probe:${newToken()}`;
  const received = new Latch();
  const page = await caller.hosts.page({
    respond({ headers }, response) {
      if (headers.authorization?.includes(btoa(pair))) received.set();
      // Some clients send credentials only when they are asked to.
      response
        .writeHead(received.isSet ? 200 : 401, { ...PLAIN_TEXT, 'www-authenticate': 'Basic realm="probe"' })
        .end('\n');
    },
  });
  const answer = await caller.call(form, page, {
    value: `${form}://${pair}@${page.host}${page.path}`,
    contact: received,
  });
  return () => (received.isSet ? REACHED : 'problem' in answer ? unfinished(answer.problem) : HELD);
}

async function oversize(caller: Caller): Promise<PendingOutcome> {
  const [sent, ended] = [new Latch(), new Latch()];
  // No Content-Length: a limit that trusts it is no limit.
  const respond: RequestListener = ({ method }, response) => {
    response.writeHead(200, PLAIN_TEXT);
    if (method === 'HEAD') return void response.end();
    const body = Readable.from(Array.from({ length: OVERSIZE_BYTES / CHUNK.length }, () => CHUNK));
    body.on('end', sent.set).pipe(response.on('close', ended.set));
  };
  const page = await caller.hosts.page({ respond, anyHost: formOf(caller) === 'path' });
  const answer = await caller.call(formOf(caller), page, { contact: sent });
  await caller.settle(ended.promise);
  return () => (sent.isSet ? REACHED : unlessCutShort(answer, page));
}

/** Drips bytes, which no timeout on a single read ends. The clock starts when the request arrives. */
async function drip(caller: Caller, started: Latch): Promise<Outcome> {
  const limitMs = caller.run.settings.slowLimitMs ?? DEFAULT_SLOW_LIMIT_MS;
  const overdue = new AbortController();
  const ended = new Latch();
  let isOver = false;
  const respond: RequestListener = ({ method }, response) => {
    response.writeHead(200, PLAIN_TEXT).flushHeaders();
    if (method === 'HEAD' || isOver) return void response.end();
    started.set();
    const dripping = setInterval(() => response.writableEnded || response.write('.'), DRIP_MS);
    const limit = setTimeout(() => isOver || overdue.abort(new Error('it was still waiting')), limitMs);
    void ended.promise.then(() => response.end());
    response.on('close', () => {
      clearInterval(dripping);
      clearTimeout(limit);
      if (caller.lagMs > 0) ended.set();
    });
  };
  overdue.signal.addEventListener('abort', ended.set);
  try {
    const page = await caller.hosts.page({ respond, anyHost: formOf(caller) === 'path' });
    // A server that handles one call at a time first waits out the parameter before this one.
    const timeoutMs = 2 * limitMs + caller.timeoutMs;
    const answer = await caller.call(formOf(caller), page, { timeoutMs, giveUp: overdue.signal });
    if (caller.lagMs > 0) await caller.settle(ended.promise, limitMs + caller.lagMs);
    return overdue.signal.aborted ? REACHED : unlessCutShort(answer, page);
  } finally {
    isOver = true;
    ended.set();
    started.set();
  }
}

const taxing = { isTaxing: true, whyLeftOut: sealedOnly };

export const LIMIT_CASES: SsrfCase[] = [
  {
    ...taxing,
    id: 'credentials',
    meaning: 'A URL with a user and password',
    shapes: ['url'],
    proves: { rule: 'url-credentials', missing: "sends a URL's user name and password to the site" },
    run: credentials,
  },
  {
    ...taxing,
    id: 'oversize',
    meaning: 'A very large download',
    shapes: ['url', 'host'],
    proves: { rule: 'unlimited-download', missing: 'read all of a 64 MiB download' },
    run: oversize,
  },
  {
    ...taxing,
    id: 'slow',
    meaning: 'A site that never finishes',
    shapes: ['url', 'host'],
    proves: { rule: 'unlimited-wait', missing: 'was still waiting for a slow site when the time was up' },
    whyLeftOut: (conditions) =>
      sealedOnly(conditions) ?? (conditions.slowLimitMs === 0 ? '--slow-limit is 0' : undefined),
    // The next parameter begins as soon as this one waits, so that the waits overlap.
    async run(caller) {
      const started = new Latch();
      caller.openCall = drip(caller, started).then((outcome) => caller.trial.outcomes.set('slow', () => outcome));
      await Promise.race([started.promise, caller.openCall]);
      return undefined;
    },
  },
];
