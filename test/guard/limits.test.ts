import { gzipSync } from 'node:zlib';
import { expect, test, vi } from 'vitest';
import { exchange } from '../../src/guard/exchange.js';
import { EVENTUALLY, pour, startNetwork, testGuard } from './support/network.js';

const MEGABYTE_OF_ZEROS = gzipSync(Buffer.alloc(2 ** 20));
const BOMBS = {
  '/bomb': (_request, response) => pour(response.setHeader('content-encoding', 'gzip'), MEGABYTE_OF_ZEROS),
  // Four gigabytes in a few kilobytes.
  '/nested': (_request, response) =>
    response
      .setHeader('content-encoding', 'gzip, gzip')
      .end(gzipSync(Buffer.concat(Array(4096).fill(MEGABYTE_OF_ZEROS)))),
};
const read = async (guard, url) => (await guard.fetch(url)).text();

test.for(['/endless', '/bomb', '/nested'])('%s ends at the default cap, in bounded memory', async (route) => {
  const network = await startNetwork(BOMBS);
  const guard = testGuard();
  const peakKb = process.resourceUsage().maxRSS;
  await expect(read(guard, network.url(route))).rejects.toMatchObject({ name: 'BlockedError', code: 'size' });
  const { text, truncated } = await guard.fetchText(network.url(route));
  expect([text.length, truncated]).toEqual([200_000, true]);
  expect(process.resourceUsage().maxRSS - peakKb).toBeLessThan(200_000);
  await expect.poll(() => [...network.site.open].filter((socket) => socket._httpMessage), EVENTUALLY).toEqual([]);
});

test('a body of exactly the cap is whole, and a cut leaves no half character', async () => {
  const network = await startNetwork({ '/': (_request, response) => response.end('añoñ') });
  expect(await read(testGuard({ maxBytes: 6 }), network.url())).toBe('añoñ');
  expect(await testGuard({ maxBytes: 6 }).fetchText(network.url())).toMatchObject({ text: 'añoñ', truncated: false });
  expect(await testGuard({ maxBytes: 5 }).fetchText(network.url())).toMatchObject({ text: 'año', truncated: true });
  await expect(read(testGuard({ maxBytes: 5 }), network.url())).rejects.toMatchObject({ code: 'size' });
});

test('three redirects are followed, and a fourth is refused', async () => {
  const network = await startNetwork();
  const guard = testGuard();
  await expect(guard.fetch(network.url('/loop'))).rejects.toMatchObject({ name: 'BlockedError', code: 'redirects' });
  expect(network.requests).toHaveLength(4);
  expect(await read(guard, network.redirect(network.redirect(network.redirect('/'))))).toBe('public page');
});

test('one deadline covers the lookup, the headers, the hops and the body', async () => {
  const network = await startNetwork({
    '/slow-loop': (_request, response) =>
      setTimeout(() => response.writeHead(302, { location: '/slow-loop' }).end(), 50),
  });
  const onDecision = vi.fn();
  const guard = testGuard({ timeoutMs: 300, maxRedirects: 1e6, onDecision });
  for (const route of ['/silent', '/drip', '/slow-loop']) {
    await expect(read(guard, network.url(route))).rejects.toMatchObject({ name: 'BlockedError', code: 'timeout' });
  }
  expect(onDecision.mock.calls.filter(([decision]) => decision.code === 'timeout')).toHaveLength(3);
  await expect(testGuard({ timeoutMs: 50, lookup() {} }).fetch(network.url())).rejects.toMatchObject({
    code: 'timeout',
  });
});

test('a body that is cancelled or never read gives its connection up', async () => {
  const network = await startNetwork();
  const streaming = () => [...network.site.open].filter((socket) => socket._httpMessage);
  await (await testGuard().fetch(network.url('/drip'))).body.cancel();
  await expect.poll(streaming, EVENTUALLY).toEqual([]);
  await testGuard({ timeoutMs: 300 })
    .fetch(network.url('/endless'))
    .catch(() => {});
  await expect.poll(streaming, EVENTUALLY).toEqual([]);
});

test("a mail server's port is refused as by the global fetch, after its host is judged", async () => {
  // A transport that cannot dial.
  const request = vi.fn(() => Promise.reject(new Error('sent')));
  const send = (url, verdict) =>
    exchange({ dispatcher: { request }, admit: async () => verdict, report() {}, timeoutMs: 1e5 }, url);
  await expect(send('http://a.example:25/', { allowed: true })).rejects.toMatchObject({
    cause: { message: 'bad port' },
  });
  await expect(send('http://a.example:25/', { allowed: false, code: 'address' })).rejects.toMatchObject({
    code: 'address',
  });
  expect(request).not.toHaveBeenCalled();
  await expect(send('http://a.example:26/')).rejects.toMatchObject({ cause: { message: 'sent' } });
});
