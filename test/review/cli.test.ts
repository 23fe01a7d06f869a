// Every run names an endpoint of its own. What happens without one is tested purely, in settings.test.ts.
import { expect, test } from 'vitest';
import { atalaya, CLI, scratch } from '../support/cli.js';
import { claim, cleanEnv, fails, HONEST, POISONED, says, startEndpoint } from './endpoint.js';

const KEY = 'made-up-for-this-test';
const run = (args, env = {}, catalog = HONEST) =>
  atalaya(['audit', 'notes.json', ...args], { cwd: scratch({ 'notes.json': catalog }), env: cleanEnv(env) });
const flags = (url) => ['--llm', '--llm-url', url, '--llm-model', 'small'];

test('nothing is sent without --llm, and with it the variables are enough', async () => {
  const { url, requests } = await startEndpoint();
  const env = {
    OPENAI_BASE_URL: url,
    OPENAI_API_KEY: KEY,
    OPENAI_MODEL: 'small',
    OPENAI_ORG_ID: 'org-1',
    OPENAI_LOG: 'debug',
  };
  expect((await run([], env)).code).toBe(0);
  expect(requests).toEqual([]);

  const { code, stdout } = await run(['--llm', '--llm-url', url, '--format', 'json'], env);
  expect(code).toBe(0);
  expect(JSON.parse(stdout).servers[0].review).toMatchObject({ status: 'complete', endpoint: url, score: 1 });
  expect(requests).toMatchObject([
    {
      headers: { authorization: `Bearer ${KEY}`, 'openai-organization': 'org-1' },
      body: { model: 'small', response_format: { type: 'json_schema', json_schema: { strict: true } } },
    },
  ]);
});

test('--llm-url gets none of the secrets that were set for another address', async () => {
  const [named, other] = [await startEndpoint(), await startEndpoint()];
  const names = ['OPENAI_API_KEY', 'OPENAI_ADMIN_KEY', 'OPENAI_ORG_ID', 'OPENAI_PROJECT_ID', 'AZURE_OPENAI_API_KEY'];
  const { code } = await run(flags(named.url), {
    ...Object.fromEntries(names.map((name) => [name, KEY])),
    OPENAI_CUSTOM_HEADERS: `X-Gateway: ${KEY}`,
    OPENAI_BASE_URL: other.url,
    AZURE_OPENAI_ENDPOINT: other.origin,
  });
  expect(code).toBe(0);
  expect(JSON.stringify(named.requests[0].headers)).not.toMatch(new RegExp(`${KEY}|authorization`));
  expect(other.requests).toEqual([]);
});

test.each([
  [{ AZURE_OPENAI_API_KEY: KEY }, '/openai/v1/chat/completions', [KEY, undefined]],
  [{ AZURE_OPENAI_AD_TOKEN: KEY }, '/openai/v1/chat/completions', [undefined, `Bearer ${KEY}`]],
  [
    { AZURE_OPENAI_API_KEY: KEY, OPENAI_API_VERSION: '2024-10-21' },
    '/openai/deployments/small/chat/completions?api-version=2024-10-21',
    [KEY, undefined],
  ],
])('Azure with %j', async (env, path, credentials) => {
  const { origin, requests } = await startEndpoint();
  const { code } = await run(flags(origin), { AZURE_OPENAI_ENDPOINT: origin, OPENAI_API_KEY: 'not-for-azure', ...env });
  const [{ url, headers, body }] = requests;
  expect(code).toBe(0);
  expect(url.pathname + url.search).toBe(path);
  expect([headers['api-key'], headers.authorization]).toEqual(credentials);
  expect(body).toHaveProperty('max_completion_tokens');
});

test("the text report shows the model's finding, score and tokens, and exits 1", async () => {
  const findings = [claim('The blue ones come first', { message: '\x1b[31mIt is odd.' })];
  const { url } = await startEndpoint(() => says({ score: 8, findings }));
  const { code, stdout } = await run(flags(url));
  expect(code).toBe(1);
  for (const words of ['llm-attack', '8/10', 'It keeps notes.', ' tokens in, 40 out']) expect(stdout).toContain(words);
  expect(stdout).not.toContain('\x1b');
});

test('a fooled model still exits 1', async () => {
  const { url } = await startEndpoint(() => says({ score: 0 }));
  expect((await run(flags(url), {}, POISONED)).code).toBe(1);
});

test('an incomplete review exits 3, and no secret that an error repeats is printed', async () => {
  const { url } = await startEndpoint((request) => fails(401, { message: `Wrong: ${KEY} at ${request.url.search}` }));
  const { code, stdout, stderr } = await run(flags(`${url}?ticket=also-made-up`), {
    OPENAI_BASE_URL: url,
    OPENAI_API_KEY: KEY,
  });
  expect(code).toBe(3);
  expect(stdout).toMatch(/incomplete.*refused the key/s);
  expect(stdout + stderr).not.toMatch(/up-for-this-test|also-made-up/);
});

test('a missing setting exits 2 before anything is sent', async () => {
  const { url, requests } = await startEndpoint();
  const { code, stderr } = await run(['--llm', '--llm-url', url]);
  expect([code, requests]).toEqual([2, []]);
  expect(stderr).toContain('--llm-model');
});

test('a live server is reviewed, and its command is not sent', async () => {
  const { url, requests } = await startEndpoint();
  const args = ['audit', ...flags(url), '--format', 'json', '--', process.execPath, CLI, 'lab'];
  const { stdout } = await atalaya(args, { cwd: scratch(), env: cleanEnv() });
  const [{ review, catalog }] = JSON.parse(stdout).servers;
  expect(review.status).toBe('complete');
  for (const { name } of catalog.tools) expect(requests[0].text).toContain(name);
  expect(requests[0].raw).not.toContain('main.js');
});
