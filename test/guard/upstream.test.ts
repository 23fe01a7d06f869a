import { once } from 'node:events';
import http from 'node:http';
import https from 'node:https';
import net from 'node:net';
import { fileURLToPath } from 'node:url';
import { expect, onTestFinished, test } from 'vitest';
import { startProxy } from '../../src/proxy/index.js';
import { start } from '../support/cli.js';
import { DOORS, refusalIn } from './support/doors.mjs';
import {
  CANARY,
  certificate,
  childEnv,
  fakeLookup,
  listen,
  PUBLIC,
  startNetwork,
  testGuard,
} from './support/network.js';

/** A company proxy that wants credentials, answers plain requests itself, and tunnels only to the public site. */
async function companyProxy(tls?) {
  const asked = [];
  const server = tls ? https.createServer(tls) : http.createServer();
  const admits = (request) => {
    asked.push(`${request.method} ${request.url}`);
    return request.headers['proxy-authorization'] === `Basic ${btoa('ana:p@ss')}`;
  };
  server.on('request', (request, response) => response.writeHead(admits(request) ? 200 : 407).end('by proxy'));
  server.on('connect', (request, socket) => {
    if (!admits(request)) return socket.end('HTTP/1.1 407 No\r\n\r\n');
    const site = net.connect(Number(request.url.split(':').at(-1)), PUBLIC).on('error', () => socket.destroy());
    socket.on('error', () => site.destroy()).write('HTTP/1.1 200 OK\r\n\r\n');
    socket.pipe(site).pipe(socket);
  });
  const { port } = await listen(server, PUBLIC);
  return { asked, proxyUrl: `${tls ? 'https' : 'http'}://ana:p%40ss@${PUBLIC}:${port}` };
}

test.for(Object.entries(DOORS))('%s hands the upstream proxy only what passes the checks', async ([, download]) => {
  const network = await startNetwork();
  const { asked, proxyUrl } = await companyProxy();
  const guard = testGuard({ proxyUrl, allowAddresses: [], denyHosts: ['denied.example'] });
  expect(await download(guard, 'http://Unresolved.example./a?b')).toBe('by proxy');
  const refused = [...network.inward.filter((url) => !url.includes('empty')), 'http://denied.example/'];
  for (const url of refused) expect((await download(guard, url).catch(refusalIn)).name, url).toBe('BlockedError');
  expect(asked).toEqual(['GET http://unresolved.example/a?b']);
  expect(network.canaryConnections() + network.site.seen).toBe(0);
});

test.for(['http', 'https'])('HTTPS is tunnelled through an %s proxy', async (scheme) => {
  const tls = certificate();
  const network = await startNetwork({}, tls);
  const { asked, proxyUrl } = await companyProxy(scheme === 'https' ? tls : undefined);
  const script = fileURLToPath(new URL('support/download.mjs', import.meta.url));
  const options = JSON.stringify({ proxyUrl, allowAddresses: [PUBLIC], timeoutMs: 1e5 });
  const { stdout } = await start(process.execPath, [script, options, network.url()], { env: childEnv(tls) }).done;
  expect(Object.values(JSON.parse(stdout))).toEqual(Object.keys(DOORS).map(() => ['public page']));
  expect(new Set(asked)).toEqual(new Set([`CONNECT public.example:${network.port}`]));
});

test("the upstream proxy's refusal is named, and a path cannot change the host", async () => {
  const { asked, proxyUrl } = await companyProxy();
  const guard = testGuard({ proxyUrl: proxyUrl.replace('ana', 'eva') });
  for (const path of [`@${CANARY}/`, `http://${CANARY}/`]) {
    const [error] = await once(http.get({ agent: guard.httpAgent, host: 'a.example', path }), 'error');
    expect(error.message).toMatch(/must start with|addressed to a proxy/);
    await expect(guard.dispatcher.request({ origin: 'http://a.example', path, method: 'GET' })).rejects.toThrow(
      /must start/,
    );
  }
  expect(asked).toEqual([]);
  await expect(guard.fetch('https://a.example/')).rejects.toMatchObject({
    cause: { message: 'the upstream proxy answered 407 for a.example:443' },
  });
});

test('our proxy chains to the upstream one', async () => {
  const { asked, proxyUrl } = await companyProxy();
  const proxy = await startProxy({ listen: { host: CANARY, port: 0 }, proxyUrl, lookup: fakeLookup() });
  onTestFinished(() => proxy.close(0));
  const status = async (path) => (await once(http.get(proxy.url, { path }), 'response'))[0].resume().statusCode;
  expect([await status('http://a.example/x'), await status('http://inner.example/')]).toEqual([200, 403]);
  expect(asked).toEqual(['GET http://a.example/x']);
});
