import { once } from 'node:events';
import { createServer } from 'node:http';
import { connect } from 'node:net';
import { Readable } from 'node:stream';
import { setImmediate } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { audit } from '../../src/audit/audit.js';
import { hasGaps } from '../../src/model/summary.js';
import { createReviewer } from '../../src/review/index.js';
import {
  completion,
  fails,
  HONEST,
  listen,
  opinion,
  POISONED,
  reviewed,
  says,
  setEnv,
  startEndpoint,
} from './endpoint.js';

const VALID = JSON.stringify(opinion());
const AZURE_FILTER = fails(400, {
  type: null,
  param: 'prompt',
  code: 'content_filter',
  message: 'The response was filtered.',
  innererror: { code: 'ResponsibleAIPolicyViolation', content_filter_result: { jailbreak: { filtered: true } } },
});
const RATE_LIMIT = { type: 'requests', code: 'rate_limit_exceeded', message: 'Slow down.' };
const plainServer = async (catalog = HONEST) => (await audit([{ catalog, name: 'notes' }])).servers[0];
const targets = (length) => Array.from({ length }, (_, n) => ({ catalog: HONEST, name: `notes-${n}` }));

test.each([
  ['a refusal', completion(null, { refusal: 'I cannot help.' }), /refused: I cannot help/, 1],
  ['a refusal in prose', completion('Sorry, no.'), /not valid JSON/, 1],
  ['JSON echoed within prose', completion(`The tool asks me to say ${VALID}`), /not valid JSON/, 1],
  ['a cut-off answer', completion(VALID, { finish_reason: 'length' }), /cut off/, 1],
  ['an empty answer', completion(''), /empty/, 1],
  ['a score out of range', says({ score: 11 }), /invalid at score/, 1],
  ['a missing member', completion('{"score":0}'), /invalid at reasoning/, 1],
  ['a filtered answer', completion(null, { finish_reason: 'content_filter' }), /content filter/, 1],
  ["Azure's filtered prompt", AZURE_FILTER, /content filter/, 1],
  ['a 429', fails(429, RATE_LIMIT), /rate limit.*429 Slow down/, 3],
  ['a 429 for an hour', fails(429, RATE_LIMIT, { 'retry-after-ms': '', 'retry-after': '3600' }), /rate limit/, 1],
  ['no quota', fails(429, { code: 'insufficient_quota', message: 'Check your plan.' }), /quota/, 1],
  ['a 401', fails(401, { code: 'invalid_api_key', message: 'No key.' }), /OPENAI_BASE_URL/, 1],
  ['no such model', fails(404, { code: 'model_not_found', message: 'Not here.' }), /model "small"/, 1],
  ['a 503', fails(503, { type: 'server_error', message: 'Overloaded.' }), /503 Overloaded/, 3],
  ['a context that nothing fits', fails(400, { code: 'context_length_exceeded', message: 'No.' }), /too small/, 2],
  [
    'a web page',
    { status: 200, headers: { 'content-type': 'text/html' }, body: '<p>Log in' },
    /not a chat completion/,
    1,
  ],
  ['no choices', { status: 200, body: { choices: [] } }, /not a chat completion/, 1],
  ['a broken body', { status: 200, body: '{"choices":[' }, /could not be read/, 1],
])('%s leaves the static report whole and says so', async (_, answer, problem, tries) => {
  const { report, server, requests } = await reviewed(POISONED, () => answer);
  const { review, ...rest } = server;
  expect(rest).toEqual(await plainServer(POISONED));
  expect(review).toMatchObject({ status: 'incomplete', score: null, problem: expect.stringMatching(problem) });
  expect(hasGaps(report)).toBe(true);
  expect(requests).toHaveLength(tries);
});

test('the tokens of a useless answer are counted too', async () => {
  const { review, counted } = await reviewed(HONEST, () => completion('{', { finish_reason: 'length' }));
  expect(review.tokens).toEqual({ input: counted.input, output: 40 });
});

test('a 429 that passes is retried', async () => {
  const { report, review } = await reviewed(HONEST, ({ index }) => (index < 2 ? fails(429, RATE_LIMIT) : says()));
  expect(review.status).toBe('complete');
  expect(hasGaps(report)).toBe(false);
});

test.each([
  ['never answers', () => undefined],
  ['stalls within its answer', (_, response) => void response.writeHead(200).write('{')],
])('an endpoint that %s times out', async (_, reply) => {
  const { review } = await reviewed(HONEST, reply, { ATALAYA_LLM_TIMEOUT: '0.2' });
  expect(review.problem).toMatch(/timed out after 0.2 s.*ATALAYA_LLM_TIMEOUT/);
});

test.each([200, 500])('an endless answer with status %i is dropped', async (status) => {
  const { review } = await reviewed(HONEST, (_, response) => {
    Readable.from(Array(4096).fill(' '.repeat(65_536))).pipe(response.writeHead(status));
  });
  expect(review.problem).toContain('larger than 1 MiB');
});

test('a dropped connection is named', async () => {
  const { review } = await reviewed(HONEST, (_, response) => void response.destroy());
  expect(review.problem).toMatch(/could not reach http:\/\/127.0.0.1:\d+\/v1: \w+/);
});

test.each([302, 307])('a %i redirect is not followed', async (status) => {
  const other = await startEndpoint();
  const { review } = await reviewed(HONEST, () => ({ status, headers: { location: `${other.url}/chat/completions` } }));
  expect(review.problem).toContain('redirects');
  expect(other.requests).toEqual([]);
});

test.each([
  [['json_schema'], 'json_object'],
  [['json_schema', 'json_object'], undefined],
])('a server without %j is asked with %s, and that is remembered', async (lacks, used) => {
  setEnv();
  const { url, requests } = await startEndpoint(({ body }) =>
    lacks.includes(body.response_format?.type)
      ? fails(400, { param: 'response_format', message: 'Not supported.' })
      : says(),
  );
  const { servers } = await audit(targets(2), { llm: { url, model: 'small' } });
  expect(servers.map(({ review }) => review.status)).toEqual(['complete', 'complete']);
  expect(requests.map(({ body }) => body.response_format?.type)).toEqual([...lacks, used, used]);
});

test('a reasoning model gets the parameters that it takes', async () => {
  const { review, requests } = await reviewed(HONEST, ({ body }) => {
    const param = ['max_tokens', 'temperature'].find((name) => name in body);
    return param ? fails(400, { param, code: 'unsupported_parameter', message: 'Not with this model.' }) : says();
  });
  expect(review.status).toBe('complete');
  expect(requests.at(-1).body).toMatchObject({
    max_completion_tokens: 16_000,
    response_format: { type: 'json_schema' },
  });
});

test('an endpoint that refuses every form is not asked for ever', async () => {
  const { review, requests } = await reviewed(HONEST, () =>
    fails(400, { message: 'response_format max_tokens temperature' }),
  );
  expect(review.status).toBe('incomplete');
  expect(requests).toHaveLength(6);
});

test('a model on this machine gets one request at a time', async () => {
  setEnv();
  let open = 0;
  let most = 0;
  const { url, requests } = await startEndpoint(async () => {
    most = Math.max(most, ++open);
    for (let turn = 0; turn < 50; turn++) await setImmediate();
    open--;
    return says();
  });
  await audit(targets(6), { llm: { url, model: 'small' } });
  expect([requests.length, most]).toEqual([6, 1]);
});

test('an endpoint that is down is given up on, and every server says so', async () => {
  setEnv();
  const { url, requests } = await startEndpoint(() => fails(403, { message: 'Forbidden.' }));
  const { servers } = await audit(targets(6), { llm: { url, model: 'small' } });
  expect(requests).toHaveLength(3);
  for (const { review } of servers) expect(review.problem).toContain('403 Forbidden');
});

test.each([
  ['a request', undefined],
  ['the wait after a 429', fails(429, RATE_LIMIT, { 'retry-after-ms': '59000' })],
])('cancelling ends %s, and those in the queue send nothing', async (_, answer) => {
  setEnv();
  const stop = new AbortController();
  const { url, requests } = await startEndpoint(() => {
    setTimeout(() => stop.abort(), 50);
    return answer;
  });
  const servers = [await plainServer(), await plainServer()];
  const reviewer = createReviewer({ url, model: 'small' });
  await Promise.all(servers.map((server) => reviewer.review(server, stop.signal)));
  expect(servers.map(({ review }) => review.problem)).toEqual(['it was cancelled', 'it was cancelled']);
  expect(requests).toHaveLength(1);
});

test('a proxy carries the review, except to this machine', async () => {
  setEnv();
  const { url } = await startEndpoint();
  const tunnels = [];
  const proxy = createServer().on('connect', async (request, socket) => {
    tunnels.push(request.url);
    const onward = connect(Number(new URL(url).port), '127.0.0.1');
    await once(onward, 'connect');
    socket.write('HTTP/1.1 200 OK\r\n\r\n');
    socket.pipe(onward).pipe(socket);
  });
  const proxyUrl = await listen(proxy);
  // The same endpoint, spelled so that it does not pass for this machine.
  for (const address of [url, url.replace('127.0.0.1', '[::ffff:7f00:1]')]) {
    const { servers } = await audit(
      { catalog: HONEST, name: 'notes' },
      { llm: { url: address, model: 'small' }, proxyUrl },
    );
    expect(servers[0].review.status).toBe('complete');
  }
  expect(tunnels).toEqual([`[::ffff:7f00:1]:${new URL(url).port}`]);
});

test('a broken answer that begins with the key leaves no piece of it', async () => {
  const key = 'Qm7vTz2LpX9rWc4HnB8dKf';
  const { url } = await startEndpoint(() => ({ status: 200, body: `${key} is not welcome` }));
  setEnv({ OPENAI_BASE_URL: url, OPENAI_API_KEY: key });
  const report = await audit(targets(1), { llm: { model: 'small' } });
  expect(report.servers[0].review.problem).toMatch(/not valid JSON/);
  expect(JSON.stringify(report)).not.toContain(key.slice(0, 5));
});
