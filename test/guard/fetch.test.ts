import { createHash } from 'node:crypto';
import { brotliCompressSync, deflateSync, gzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { PUBLIC, startNetwork, testGuard } from './support/network.js';

const json = async (response) => (await response).json();

test('refuses other schemes and credentials, at first and after a redirect', async () => {
  const network = await startNetwork();
  const guard = testGuard();
  for (const [url, code] of [
    ['file:///nowhere.invalid', 'scheme'],
    ['data:text/plain,x', 'scheme'],
    [`ftp://${PUBLIC}:${network.port}/`, 'scheme'],
    [network.url('/', 'user:pw@public.example'), 'credentials'],
    [network.url('/', ':pw@public.example'), 'credentials'],
  ]) {
    await expect(guard.fetch(url)).rejects.toMatchObject({ name: 'BlockedError', code });
    await expect(guard.fetchText(network.redirect(url))).rejects.toMatchObject({ name: 'BlockedError', code });
  }
  expect(network.requests).not.toContain('/');
  await expect(guard.fetch('not a url')).rejects.toThrow(TypeError);
});

test('takes the global Request and FormData, and gives the global Response', async () => {
  const network = await startNetwork({
    '/cookies': (_request, response) => response.writeHead(201, 'Made', { 'set-cookie': ['a=1', 'b=2'] }).end('made'),
  });
  const { fetch } = testGuard();
  const form = new FormData();
  form.set('file', new Blob(['año']), 'a.txt');
  for (const response of [
    fetch(new URL(network.url('/echo')), { method: 'POST', body: form }),
    fetch(new Request(network.redirect('/echo', 307), { method: 'POST', body: form })),
  ]) {
    const { headers, body } = await json(response);
    expect(await (await new Response(body, { headers }).formData()).get('file').text()).toBe('año');
    expect(headers['content-length']).toBe(String(Buffer.byteLength(body)));
  }

  const response = await fetch(network.redirect('/cookies#part'));
  expect(response).toBeInstanceOf(Response);
  for (const copy of [response.clone(), response]) {
    expect([copy.url, copy.redirected, copy.status, copy.statusText]).toEqual([
      network.url('/cookies'),
      true,
      201,
      'Made',
    ]);
    expect(copy.headers.getSetCookie()).toEqual(['a=1', 'b=2']);
    expect(await copy.text()).toBe('made');
  }
});

test('treats method and body on a redirect as the global fetch does', async () => {
  const network = await startNetwork();
  const guard = testGuard();
  const seen = async (response) => {
    const { method, body, headers } = await json(response);
    return [method, body, headers['content-type'], headers['content-length']];
  };
  for (const status of [301, 302, 303, 307, 308]) {
    for (const init of [{}, { method: 'POST', body: 'x' }, { method: 'PUT', body: 'x' }, { method: 'POST' }]) {
      const url = network.url(`/redirect?status=${status}&to=/echo`, PUBLIC);
      expect(await seen(guard.fetch(url, init)), `${status} ${init.method}`).toEqual(await seen(fetch(url, init)));
    }
  }
});

test('streams a request body, which a redirect cannot ask for again', async () => {
  const network = await startNetwork();
  const guard = testGuard();
  const post = (url) => guard.fetch(url, { method: 'POST', body: new Blob(['flow']).stream(), duplex: 'half' });
  expect(await json(post(network.url('/echo')))).toMatchObject({ body: 'flow' });
  expect(await json(post(network.redirect('/echo', 303)))).toMatchObject({ method: 'GET', body: '' });
  await expect(post(network.redirect('/echo', 307))).rejects.toThrow('fetch failed');
});

test('drops credentials for good when a redirect leaves the origin', async () => {
  const network = await startNetwork();
  const guard = testGuard();
  const secrets = {
    authorization: 'a',
    cookie: 'b',
    'proxy-authorization': 'c',
    'x-api-key': 'd',
    'private-token': 'e',
  };
  const sent = async (url) =>
    (await json(guard.fetch(url, { headers: { ...secrets, accept: 'f', host: 'g' } }))).headers;
  expect(await sent(network.redirect('/echo'))).toMatchObject({ ...secrets, host: `public.example:${network.port}` });
  const andBack = network.url(`/redirect?to=${network.url('/echo')}`, PUBLIC);
  for (const to of [network.url('/echo', 'b.public.example'), andBack]) {
    const headers = await sent(network.redirect(to));
    expect(Object.keys(secrets).filter((name) => name in headers)).toEqual([]);
    expect(headers.accept).toBe('f');
  }
});

test('honours redirect modes, odd answers and a UTF-8 location', async () => {
  const raw = (answer) => (request) => request.socket.end(`HTTP/1.1 ${answer}\r\nconnection: close\r\n\r\n`);
  const network = await startNetwork({
    '/none': raw('204 No Content'),
    '/odd': raw('999 Überlastet ☃'),
    '/nowhere': raw('302 Found'),
    '/accent': raw('302 Found\r\nlocation: /echo?año'),
    '/two': raw('302 Found\r\nlocation: /\r\nlocation: /echo'),
  });
  const { fetch } = testGuard();
  expect((await fetch(network.redirect('/'), { redirect: 'manual' })).headers.get('location')).toBe('/');
  await expect(fetch(network.redirect('/'), { redirect: 'error' })).rejects.toThrow('fetch failed');
  await expect(fetch(network.url('/two'))).rejects.toThrow('fetch failed');
  expect((await fetch(network.url('/none'))).body).toBeNull();
  expect((await fetch(network.url(), { method: 'HEAD' })).body).toBeNull();
  expect(await fetch(network.url('/odd'))).toMatchObject({ status: 999, ok: false });
  expect((await fetch(network.url('/nowhere'))).status).toBe(302);
  expect((await json(fetch(network.url('/accent')))).url).toBe('/echo?a%C3%B1o');
});

test.for([
  ['gzip', gzipSync],
  ['deflate', deflateSync],
  ['br', brotliCompressSync],
  ['GZIP, br', (text) => brotliCompressSync(gzipSync(text))],
  ['identity', (text) => text],
])('decodes the content coding %s', async ([coding, encode]) => {
  const network = await startNetwork({
    '/': (_request, response) => response.setHeader('content-encoding', coding).end(encode('señal')),
  });
  expect(await (await testGuard().fetch(network.url())).text()).toBe('señal');
});

test('a body that breaks off or is corrupt fails', async () => {
  const network = await startNetwork({
    '/short': (request) => request.socket.end('HTTP/1.1 200 OK\r\ncontent-length: 9\r\n\r\nabc'),
    '/corrupt': (_request, response) => response.setHeader('content-encoding', 'gzip').end('plain text'),
  });
  for (const route of ['/short', '/corrupt'])
    await expect(testGuard().fetchText(network.url(route))).rejects.toThrow(TypeError);
});

test('checks integrity', async () => {
  const network = await startNetwork();
  const digestOf = (text) => ({ integrity: `sha256-${createHash('sha256').update(text).digest('base64')}` });
  expect(await (await testGuard().fetch(network.url(), digestOf('public page'))).text()).toBe('public page');
  await expect(testGuard().fetch(network.url(), digestOf('another'))).rejects.toThrow('fetch failed');
});

test("the caller's signal stops a request before, during and after its headers", async () => {
  const waiting = new AbortController();
  const network = await startNetwork({ '/silent': () => waiting.abort('during') });
  const { fetch } = testGuard();
  await expect(fetch(network.url(), { signal: AbortSignal.abort('before') })).rejects.toBe('before');
  await expect(fetch(new Request(network.url('/silent'), { signal: waiting.signal }))).rejects.toBe('during');
  const reading = new AbortController();
  const response = await fetch(network.url('/drip'), { signal: reading.signal });
  reading.abort('after');
  await expect(response.text()).rejects.toBe('after');
});

test('fetchText decodes by byte order mark, header and meta tag', async () => {
  const page = (type, bytes) => (_request, response) => response.setHeader('content-type', type).end(bytes);
  const network = await startNetwork({
    '/header': page('text/plain; Charset="ISO-8859-1"', Buffer.from('\x93año\x94', 'latin1')),
    '/meta': page('text/html', Buffer.from('<meta charset=shift_jis>\x93\xfa', 'latin1')),
    '/bom': page('text/plain; charset=latin1', Buffer.from('\ufeffaño', 'utf16le')),
  });
  const { fetchText } = testGuard();
  expect((await fetchText(network.url('/header'))).text).toBe('“año”');
  expect((await fetchText(network.url('/bom'))).text).toBe('año');
  expect(await fetchText(network.redirect('/meta'))).toEqual({
    ...{ url: network.url('/meta'), status: 200, contentType: 'text/html' },
    ...{ text: '<meta charset=shift_jis>日', truncated: false },
  });
});
