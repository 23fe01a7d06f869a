import { readdirSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { mcpOverHttp, sendJson, serve, tool } from '../audit/support.js';
import { openPage } from './browser.js';
import { startUi } from './support.js';

const GRANT = 'granted-after-signing-in';

/** An MCP server that is its own authorization server, and lets everyone in. */
async function serverWithLogin() {
  const mcp = mcpOverHttp({ tools: [tool('whoami', `Your session is ${GRANT}.`)] });
  const { origin } = await serve((request, response) => {
    const { pathname, searchParams } = new URL(request.url, origin);
    const endpoints = ['authorization', 'token', 'registration'].map((name) => [
      `${name}_endpoint`,
      `${origin}/${name}`,
    ]);
    const document = {
      '/resource': { resource: `${origin}/mcp`, authorization_servers: [origin] },
      '/.well-known/oauth-authorization-server': {
        ...Object.fromEntries(endpoints),
        issuer: origin,
        response_types_supported: ['code'],
        code_challenge_methods_supported: ['S256'],
      },
      '/token': { access_token: GRANT, token_type: 'Bearer' },
    }[pathname];
    if (document) return sendJson(response, document);
    if (pathname === '/registration') return sendJson(response, { ...JSON.parse(request.body), client_id: 'ui' }, 201);
    if (pathname === '/authorization') {
      const location = `${searchParams.get('redirect_uri')}?code=1&state=${searchParams.get('state')}`;
      return response.writeHead(302, { location }).end();
    }
    if (request.headers.authorization === `Bearer ${GRANT}`) return mcp(request, response);
    return response.writeHead(401, { 'www-authenticate': `Bearer resource_metadata="${origin}/resource"` }).end();
  });
  return `${origin}/mcp`;
}

test('a URL that needs a login says so, and is audited after signing in', async (context) => {
  const { page, faults, click, heading } = await openPage(context);
  const ui = await startUi();
  await page.goto(ui.url);
  await page.getByRole('radio', { name: 'URL' }).check();
  await page.getByLabel('Server URL').fill(await serverWithLogin());
  await click('Audit this URL');
  await page.getByText('Use “Sign in with OAuth”, or a token with “Headers”').waitFor();

  await click('Run again');
  await page.getByText('More options').click();
  await page.getByRole('switch', { name: 'Sign in with OAuth' }).check();
  await click('Audit this URL');
  await click(/^Sign in at 127\.0\.0\.1/);
  await click('Catalog');
  await heading('whoami');
  const stored = readdirSync(ui.history).map((name) => readFileSync(path.join(ui.history, name), 'utf8'));
  expect(stored.map((text) => text.includes(GRANT))).toEqual([false, false]);
  expect(faults).toEqual([]);
});
