import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';

export interface LoginCallback {
  url: string;
  state: string;
  /** The query of the first request that carries `state`. Any page in the browser can send others. */
  answer: Promise<URLSearchParams>;
  close(): void;
}

export async function listenForLogin(): Promise<LoginCallback> {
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
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}/callback`,
    state,
    answer,
    close: () => server.close().closeAllConnections(),
  };
}
