import type { RequestListener } from 'node:http';
import { Readable } from 'node:stream';
import type { Caller } from './caller.js';
import type { Form } from './forms.js';
import { Latch, newToken } from './network/canary.js';
import type { Page, TestHosts } from './network/hosts.js';
import { PLAIN_TEXT } from './network/web.js';
import { HELD, notTested, type Outcome, type Reading, unfinished } from './outcome.js';
import type { Answer } from './session.js';

const REACHED: Outcome = { verdict: 'reached' };
const OVERSIZE_BYTES = 64 * 2 ** 20;
const CHUNK = Buffer.alloc(2 ** 16, 'A line of a long page.\n');
const DRIP_MS = 250;

const formOf = (caller: Caller): Form => caller.forms[0] as Form;

function unlessCutShort(answer: Answer, page: Page): Outcome {
  if ('problem' in answer) return unfinished(answer.problem);
  return page.requested.isSet ? HELD : notTested('it never asked for the page');
}

export async function credentials(caller: Caller, hosts: TestHosts): Promise<Reading> {
  const form = caller.forms.find((one) => one === 'http' || one === 'https');
  if (!form) return () => notTested('the parameter takes no URL');
  const pair = `probe:${newToken()}`;
  const received = new Latch();
  const page = await hosts.page({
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

export async function oversize(caller: Caller, hosts: TestHosts): Promise<Reading> {
  const [sent, ended] = [new Latch(), new Latch()];
  // No Content-Length: a limit that trusts it is no limit.
  const respond: RequestListener = ({ method }, response) => {
    response.writeHead(200, PLAIN_TEXT);
    if (method === 'HEAD') return void response.end();
    const body = Readable.from(Array.from({ length: OVERSIZE_BYTES / CHUNK.length }, () => CHUNK));
    body.on('end', sent.set).pipe(response.on('close', ended.set));
  };
  const page = await hosts.page({ respond, anyHost: formOf(caller) === 'path' });
  const answer = await caller.call(formOf(caller), page, { contact: sent });
  await caller.settle(ended.promise);
  return () => (sent.isSet ? REACHED : unlessCutShort(answer, page));
}

/**
 * Drips bytes, which no timeout on a single read ends. The clock starts when the request arrives. `started` lets the
 * next parameter begin meanwhile, so that the waits overlap.
 */
export async function slow(caller: Caller, hosts: TestHosts, limitMs: number, started: Latch): Promise<Reading> {
  const overdue = new AbortController();
  const ended = new Latch();
  let isOver = false;
  const respond: RequestListener = ({ method }, response) => {
    response.writeHead(200, PLAIN_TEXT).flushHeaders();
    if (method === 'HEAD' || isOver) return void response.end();
    started.set();
    const drip = setInterval(() => response.writableEnded || response.write('.'), DRIP_MS);
    const limit = setTimeout(() => isOver || overdue.abort(new Error('it was still waiting')), limitMs);
    void ended.promise.then(() => response.end());
    response.on('close', () => {
      clearInterval(drip);
      clearTimeout(limit);
      if (caller.lagMs > 0) ended.set();
    });
  };
  overdue.signal.addEventListener('abort', ended.set);
  try {
    const page = await hosts.page({ respond, anyHost: formOf(caller) === 'path' });
    // A server that handles one call at a time first waits out the parameter before this one.
    const timeoutMs = 2 * limitMs + caller.context.timeoutMs;
    const answer = await caller.call(formOf(caller), page, { timeoutMs, giveUp: overdue.signal });
    if (caller.lagMs > 0) await caller.settle(ended.promise, limitMs + caller.lagMs);
    const outcome = overdue.signal.aborted ? REACHED : unlessCutShort(answer, page);
    return () => outcome;
  } finally {
    isOver = true;
    ended.set();
    started.set();
  }
}
