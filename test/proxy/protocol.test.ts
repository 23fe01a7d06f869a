import net from 'node:net';
import path from 'node:path';
import { expect, test } from 'vitest';
import { CANARY, certificate, childEnv, listen, PUBLIC, startNetwork } from '../guard/support/network.js';
import { scratch } from '../support/cli.js';
import { connect, get, proxyCommand, talk, testProxy } from './support.js';

const echoIn = (answer) => JSON.parse(answer.slice(answer.indexOf('{'), answer.lastIndexOf('}') + 1));
const raw = (answer) => (request) => request.socket.end(answer, 'latin1');

test('every spelling of the canary is refused as the client wrote it, with a reason and no address', async () => {
  const network = await startNetwork();
  const { port } = await testProxy();
  for (const url of network.inward) {
    for (const request of [get(url), connect(url.slice('http://'.length, -1))]) {
      const answer = await talk(port, request).closed;
      expect(answer, request).toMatch(/^HTTP\/1.1 403 Forbidden \(.*address.*\r\n\r\natalaya proxy: /s);
      if (url.includes('.example')) expect(answer).not.toContain(CANARY);
    }
  }
  expect(network.canaryConnections()).toBe(0);
});

test('a malformed target gets 400 and goes nowhere', async () => {
  const network = await startNetwork();
  const { port } = await testProxy();
  const [inner, outer] = [`${CANARY}:${network.port}`, `public.example:${network.port}`];
  for (const request of [
    ...['/', `//${inner}/`, `ftp://${outer}/`, `http://${outer}@${inner}/`, `http://${outer}\\@${inner}/`].map((url) =>
      get(url),
    ),
    ...[`http:///${inner}/`, 'http://public.example:0/', 'http://public.example:99999/'].map((url) => get(url)),
    ...['public.example', `${outer}/x`, `${outer}@${inner}`, `[::1%25lo]:${network.port}`].map((to) => connect(to)),
  ]) {
    expect(await talk(port, request).closed, request).toMatch(/^HTTP\/1.1 400/);
  }
  expect(network.canaryConnections() + network.site.seen).toBe(0);
});

test('passes the path as written, takes Host from the URL, and drops hop-by-hop headers both ways', async () => {
  const network = await startNetwork({
    '/hops': raw(
      'HTTP/1.1 200 Fine\r\nConnection: x-inner\r\nX-Inner: 1\r\nSet-Cookie: a\r\nSet-Cookie: b\r\n\r\nbody',
    ),
  });
  const { port } = await testProxy();
  const hops =
    'Connection: X-Mine, upgrade\r\nX-Mine: 1\r\nUpgrade: h2c\r\nTE: trailers\r\nProxy-Connection: close\r\n';
  const echo = echoIn(
    await talk(port, get(network.url("/a/../echo?q='%7e'"), `${hops}X-Kept: 1\r\nX-Kept: 2\r\n`)).closed,
  );
  expect(echo.url).toBe("/a/../echo?q='%7e'");
  expect(echo.headers).toEqual({ host: `public.example:${network.port}`, connection: 'keep-alive', 'x-kept': '1, 2' });
  const answer = await talk(port, get(network.url('/hops'))).closed;
  expect(answer).toMatch(/^HTTP\/1.1 200 Fine\r\nSet-Cookie: a\r\nSet-Cookie: b\r\n.*body/s);
  expect(answer).not.toMatch(/x-inner/i);
});

test('a request inside a body stays a body, and an ambiguous length is refused', async () => {
  const network = await startNetwork();
  const { port } = await testProxy();
  const hidden = 'GET /smuggled HTTP/1.1\r\nhost: x\r\n\r\n';
  const chunked = `${hidden.length.toString(16)}\r\n${hidden}\r\n0\r\n\r\n`;
  const send = (headers, body) => talk(port, get(network.url('/echo'), headers) + body).closed;
  for (const [headers, body] of [
    ['transfer-encoding: chunked\r\n', chunked],
    ['connection: transfer-encoding\r\nTransfer-Encoding: Chunked\r\n', chunked],
    [`connection: content-length\r\ncontent-length: ${hidden.length}\r\n`, hidden],
    [`expect: 100-continue\r\ncontent-length: ${hidden.length}\r\n`, hidden],
  ]) {
    expect(echoIn(await send(headers, body)).body, headers).toBe(hidden);
  }
  for (const headers of [
    'content-length: 4\r\ntransfer-encoding: chunked\r\n',
    'content-length: 4\r\ncontent-length: 5\r\n',
    'transfer-encoding : chunked\r\n',
    'transfer-encoding: gzip, chunked\r\n',
  ]) {
    expect(await send(headers, chunked), headers).toMatch(/^HTTP\/1.1 (400|501)/);
  }
  expect(network.requests).toEqual(Array(4).fill('/echo'));
});

test('each request of one connection is judged, and answered in order', async () => {
  const network = await startNetwork();
  const { port } = await testProxy();
  const kept = (url) => `GET ${url} HTTP/1.1\r\nhost: public.example\r\n\r\n`;
  const answers = await talk(port, kept(network.url()) + kept(network.inward[0]) + get(network.url())).closed;
  expect(answers.match(/HTTP\/1.1 \d+/g)).toEqual(['HTTP/1.1 200', 'HTTP/1.1 403', 'HTTP/1.1 200']);
  expect(await talk(port, kept(network.url('/silent')).repeat(100)).closed).toBe('');
  expect(network.requests.length).toBeLessThanOrEqual(3);
  expect(network.canaryConnections()).toBe(0);
});

test('a broken destination gives 502 or a cut, never a whole-looking answer or a crash', async () => {
  const broken = {
    '/garbage': raw('not http'),
    '/nothing': raw(''),
    '/low': raw('HTTP/1.1 042 Low\r\n\r\n'),
    '/switch': raw('HTTP/1.1 101 Switching\r\nconnection: upgrade\r\nupgrade: x\r\n\r\n'),
    '/login': raw('HTTP/1.1 407 Who\r\n\r\n'),
    '/coded': raw('HTTP/1.1 200 OK\r\ntransfer-encoding: gzip, chunked\r\n\r\n0\r\n\r\n'),
  };
  const network = await startNetwork({
    ...broken,
    '/cut': raw('HTTP/1.1 200 OK\r\ntransfer-encoding: chunked\r\n\r\n2\r\nab\r\n'),
    '/control': raw('HTTP/1.1 200 O\x01K\r\n\r\n'),
  });
  const { port } = await testProxy();
  for (const route of Object.keys(broken)) {
    expect(await talk(port, get(network.url(route))).closed, route).toMatch(/^HTTP\/1.1 502/);
  }
  expect(await talk(port, get(network.url('/cut'))).closed).not.toContain('0\r\n\r\n');
  expect(await talk(port, get(network.url('/control'))).closed).not.toContain('\x01');

  const server = net.createServer();
  const closed = await listen(server, PUBLIC);
  server.close();
  const answer = await talk(port, connect(`public.example:${closed.port}`)).closed;
  expect(answer).toMatch(/^HTTP\/1.1 502.*refused/);
  expect(answer).not.toContain(PUBLIC);
});

test('a pooled connection that the destination drops is replaced, for a request that is safe to repeat', async () => {
  const used = new WeakSet();
  const network = await startNetwork({
    '/'({ socket }, response) {
      if (used.has(socket)) socket.destroy();
      else response.end('fresh');
      used.add(socket);
    },
  });
  const { port, decisions } = await testProxy();
  for (let count = 0; count < 2; count++) expect(await talk(port, get(network.url())).closed).toContain('fresh');
  expect(await talk(port, get(network.url()).replace('GET', 'POST')).closed).toMatch(/^HTTP\/1.1 502/);
  expect(decisions).toHaveLength(3);
});

test('a tunnel carries early bytes and a half close, on a Unix socket too', async () => {
  const socketPath = path.join(scratch(), 'proxy.sock');
  await testProxy({ listen: { path: socketPath } });
  const counter = net.createServer({ allowHalfOpen: true }, (socket) =>
    socket.resume().on('end', () => socket.end(`read ${socket.bytesRead}`)),
  );
  const { port } = await listen(counter, PUBLIC);
  const { socket, closed } = talk(socketPath, `${connect(`public.example:${port}`)}early`);
  socket.end(Buffer.alloc(3_000_000));
  expect(await closed).toBe('HTTP/1.1 200 Connection established\r\n\r\nread 3000005');
});

test('an https URL sent without CONNECT, as older axios does, is fetched with its certificate checked', async () => {
  const tls = certificate();
  const network = await startNetwork({}, tls);
  const { port } = await proxyCommand([], childEnv(tls));
  expect(await talk(port, get(network.url())).closed).toContain('public page');
  expect(await talk(port, get(network.url('/', 'other.public.example'))).closed).toMatch(/^HTTP\/1.1 502.*certificate/);
  expect(await talk(port, get(network.inward[0])).closed).toMatch(/^HTTP\/1.1 403/);
  expect(network.canaryConnections()).toBe(0);
});

test('any byte, anywhere in a request, gets an answer', async () => {
  const network = await startNetwork();
  const { port } = await testProxy();
  for (let code = 0; code < 256; code++) {
    const byte = String.fromCharCode(code);
    const requests = [
      get(network.url(`/a${byte}b`)),
      get(network.url('/', `a${byte}b.public.example`)),
      get(network.url(), `x-a: b${byte}c\r\n`),
      get(network.url(), `x${byte}a: b\r\n`),
      connect(`a${byte}b.example:${network.port}`),
    ];
    for (const answer of await Promise.all(requests.map((request) => talk(port, request).closed))) {
      expect(answer, `byte ${code}`).toMatch(/^HTTP\/1.1 [245]/);
    }
  }
});
