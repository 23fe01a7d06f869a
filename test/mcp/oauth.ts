import { createHash } from 'node:crypto';
import { HONEST, mcpOverHttp, sendJson, serve, tool } from '../audit/support.js';

export const TOKEN = 'granted-by-the-test-server';

export async function authorizationServer({ host = '127.0.0.1', metadata = {}, outcome = { code: 'one-time' } } = {}) {
  let challenge: string | null;
  let issued = 0;
  const token = () => (issued > 1 ? `${TOKEN}-${issued}` : TOKEN);
  const server = await serve(({ url, body }, response) => {
    const { origin } = server;
    const { pathname, searchParams } = new URL(url, origin);
    if (pathname === '/.well-known/oauth-authorization-server') {
      return sendJson(response, {
        issuer: origin,
        authorization_endpoint: `${origin}/authorize`,
        token_endpoint: `${origin}/token`,
        registration_endpoint: `${origin}/register`,
        response_types_supported: ['code'],
        code_challenge_methods_supported: ['S256'],
        ...metadata,
      });
    }
    if (pathname === '/register') return sendJson(response, { ...JSON.parse(body), client_id: 'client-1' }, 201);
    if (pathname === '/authorize') {
      challenge = searchParams.get('code_challenge');
      const query = new URLSearchParams({ ...outcome, state: searchParams.get('state') });
      return response.writeHead(302, { location: `${searchParams.get('redirect_uri')}?${query}` }).end();
    }
    const form = new URLSearchParams(body);
    const proof = createHash('sha256')
      .update(form.get('code_verifier') ?? '')
      .digest('base64url');
    if (form.has('refresh_token')) {
      if (form.get('refresh_token') !== `refresh-${issued}`) return sendJson(response, { error: 'invalid_grant' }, 400);
    } else if (form.get('code') !== 'one-time' || proof !== challenge)
      return sendJson(response, { error: 'invalid_grant' }, 400);
    issued++;
    return sendJson(response, { access_token: token(), refresh_token: `refresh-${issued}`, token_type: 'Bearer' });
  }, host);
  return { ...server, token, revoke: () => issued++ };
}

export async function protectedServer(issuer, metadataUrl?, validToken = () => TOKEN) {
  const mcp = mcpOverHttp({ tools: [HONEST, tool('whoami', `Your session is ${TOKEN}.`)] });
  const server = await serve((request, response) => {
    if (request.url === '/about')
      return sendJson(response, { resource: `${server.origin}/mcp`, authorization_servers: [issuer] });
    if (request.headers.authorization === `Bearer ${validToken()}`) return mcp(request, response);
    const challenge = `Bearer resource_metadata="${metadataUrl ?? `${server.origin}/about`}"`;
    return response.writeHead(401, { 'www-authenticate': challenge }).end();
  });
  return `${server.origin}/mcp`;
}
