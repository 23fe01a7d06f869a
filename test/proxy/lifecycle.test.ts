import { once } from 'node:events';
import { expect, test } from 'vitest';
import { EVENTUALLY, startNetwork } from '../guard/support/network.js';
import { connect, get, talk, testProxy } from './support.js';

test('silent connections, requests and tunnels are closed, on both sides', async () => {
  const network = await startNetwork();
  const { port } = await testProxy({ idleMs: 300 });
  const requests = ['', 'GET http://public.ex', get(network.url('/silent')), connect(`public.example:${network.port}`)];
  await Promise.all(requests.map((request) => talk(port, request).closed));
  await expect.poll(() => network.site.open.size, EVENTUALLY).toBe(0);
});

test('connections beyond the limit are closed and logged, until there is room', async () => {
  const network = await startNetwork();
  const { port, decisions } = await testProxy({ maxConnections: 2 });
  const tunnels = [0, 1].map(() => talk(port, connect(`public.example:${network.port}`)));
  for (const tunnel of tunnels) await tunnel.until('200');
  expect(await talk(port, get(network.url())).closed).toBe('');
  expect(decisions.at(-1)).toMatchObject({ allowed: false, code: 'limit' });
  tunnels[0].socket.destroy();
  await expect.poll(() => talk(port, get(network.url())).closed, EVENTUALLY).toContain('public page');
});

test('close cuts what outlasts the grace period', async () => {
  const network = await startNetwork();
  const proxy = await testProxy();
  const tunnel = talk(proxy.port, connect(`public.example:${network.port}`) + get('/drip'));
  await tunnel.until('.\r\n');
  await proxy.close(50);
  await tunnel.closed;
  await expect.poll(() => network.site.open.size, EVENTUALLY).toBe(0);
});

test('10,000 mixed and aborted connections leave no socket open', { timeout: 600_000 }, async () => {
  const network = await startNetwork();
  const { port, decisions } = await testProxy();
  const sockets = () => process.getActiveResourcesInfo().filter((kind) => kind === 'TCPSocketWrap').length;
  const site = `public.example:${network.port}`;
  const requests = [
    get(network.url()),
    get(network.url('/drip')),
    get(network.url('/silent')),
    get(network.inward[0]),
    `POST ${network.url('/echo')} HTTP/1.1\r\nhost: x\r\ncontent-length: 99\r\n\r\nhalf`,
    connect(site) + get('/'),
    connect(site) + get('/drip'),
    connect(site),
    connect(`inner.example:${network.port}`),
    'CONNECT public.ex',
    '\0garbage\r\n\r\n',
  ];
  const answers = (request) => !/silent|half|\.ex$/.test(request);
  let started = 0;
  const client = async () => {
    while (started < 10_000) {
      const turn = started++;
      const request = requests[turn % requests.length];
      const { socket, closed } = talk(port, request);
      await once(socket, turn % 4 < 2 && answers(request) ? 'data' : 'connect');
      await new Promise(setImmediate);
      if (turn % 2 && !socket.writableEnded) socket.resetAndDestroy();
      else socket.destroy();
      await closed;
    }
  };
  await Promise.all(Array.from({ length: 32 }, client));

  // The site's end of each connection counts too, so this covers the proxy's pool.
  await expect.poll(sockets, EVENTUALLY).toBe(0);
  expect(decisions.length).toBeGreaterThan(3_000);
  expect(network.canaryConnections()).toBe(0);
  expect(await talk(port, get(network.url())).closed).toContain('public page');
});
