import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { codeOf } from '../../base/errors.js';

export interface LoginCallback {
  url: string;
  state: string;
  /** The query of the first request that carries `state`. Any page in the browser can send others. */
  answer: Promise<URLSearchParams>;
  close(): void;
}

export async function listenForLogin(port = 0): Promise<LoginCallback> {
  const state = randomUUID();
  const server = createServer();
  const answer = new Promise<URLSearchParams>((resolve) => {
    server.on('request', (request, response) => {
      const query = URL.parse(request.url ?? '', 'http://127.0.0.1')?.searchParams;
      const isOurs = query?.get('state') === state;
      response.writeHead(isOurs ? 200 : 400, { 'content-type': 'text/plain; charset=utf-8', connection: 'close' });
      if (!isOurs) response.end('This is not the login that Atalaya is waiting for.');
      else response.end('You can close this page and return to Atalaya.', () => resolve(query));
    });
  });
  await once(server.listen(port, '127.0.0.1'), 'listening').catch((cause) => {
    throw new Error(`the login failed: port ${port} is not free for its redirect (${codeOf(cause)})`);
  });
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}/callback`,
    state,
    answer,
    close: () => server.close().closeAllConnections(),
  };
}
