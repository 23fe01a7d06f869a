import { readdirSync } from 'node:fs';
import { expect, test } from 'vitest';
import { audit } from '../../src/index.js';
import { sendJson, serve } from '../audit/support.js';
import { scratch, startAtalaya } from '../support/cli.js';
import { authorizationServer, protectedServer, TOKEN } from './oauth.js';

async function logInTo(url, options = {}) {
  const pages = [];
  const login = async (page) => {
    pages.push(page);
    await fetch(page);
  };
  return { pages, ...(await audit([{ url }], { login, ...options })).servers[0] };
}

test('--login passes, shows no token, stores nothing, and keeps headers from the authorization server', async () => {
  const issuer = await authorizationServer();
  const home = scratch();
  const args = ['audit', await protectedServer(issuer.origin), '--login', '--header', 'X-Tenant: acme', '-f', 'json'];
  const run = startAtalaya(args, { cwd: home, env: { HOME: home } });
  const [, page] = await run.waitFor(/log in at (\S+)\n/);

  const forged = await fetch(`${new URL(page).searchParams.get('redirect_uri')}?code=forged&state=guess`);
  expect(forged.status).toBe(400);
  expect(await (await fetch(page)).text()).toMatch(/close this page/);

  const { stdout, stderr, code } = await run.done;
  expect({ code, ...JSON.parse(stdout).servers[0] }).toMatchObject({ code: 0, status: 'audited' });
  expect(stdout + stderr).not.toContain(TOKEN);
  expect(issuer.requests.filter(({ headers }) => headers['x-tenant'])).toEqual([]);
  expect(readdirSync(home)).toEqual([]);
});

test.each([
  ['the discovery document', async (canary) => protectedServer('unused', canary)],
  ['the authorization server', async (canary) => protectedServer(canary)],
  [
    'the registration endpoint',
    async (canary) =>
      protectedServer((await authorizationServer({ metadata: { registration_endpoint: canary } })).origin),
  ],
  [
    'the login page',
    async (canary) =>
      protectedServer((await authorizationServer({ metadata: { authorization_endpoint: canary } })).origin),
  ],
  [
    'the token endpoint',
    async (canary) => protectedServer((await authorizationServer({ metadata: { token_endpoint: canary } })).origin),
  ],
])('%s on another loopback address is refused', async (_, pointTo) => {
  const canary = await serve((_request, response) => response.end(), '127.0.0.2');
  const { status, problem } = await logInTo(await pointTo(canary.origin));
  expect({ status, problem }).toEqual({ status: 'failed', problem: expect.stringMatching(/login failed.*[rR]efus/) });
  expect(canary.connections()).toBe(0);
});

test("--allow-address lets a company's identity provider through", async () => {
  // The SDK sends a code over plain HTTP to 127.0.0.1 only, so the token endpoint stays there.
  const tokens = await serve((_, response) => sendJson(response, { access_token: TOKEN, token_type: 'Bearer' }));
  const issuer = await authorizationServer({ host: '127.0.0.2', metadata: { token_endpoint: tokens.origin } });
  const { status } = await logInTo(await protectedServer(issuer.origin), { allowAddresses: ['127.0.0.2'] });
  expect(status).toBe('audited');
});

test('a login page that is no web page is never opened', async () => {
  const issuer = await authorizationServer({ metadata: { authorization_endpoint: 'file:///no/such/program' } });
  expect(await logInTo(await protectedServer(issuer.origin))).toMatchObject({ status: 'failed', pages: [] });
});

test('a login that the user denies says so', async () => {
  const issuer = await authorizationServer({ outcome: { error: 'access_denied' } });
  expect((await logInTo(await protectedServer(issuer.origin))).problem).toMatch(/access_denied/);
});
