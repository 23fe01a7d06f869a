import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import http from 'node:http';
import https from 'node:https';
import net from 'node:net';
import path from 'node:path';
import { onTestFinished } from 'vitest';
import { createGuard } from '../../../src/guard/index.js';
import { scratch } from '../../support/cli.js';
import { CANARY, fakeLookup, PUBLIC } from './names.mjs';

export { CANARY, fakeLookup, PUBLIC };

/** Listens until the test ends. `open` holds the connections, and `seen` counts them. */
export async function listen(server, host, port = 0) {
  const state = { port, seen: 0, open: new Set<net.Socket>() };
  server.on('connection', (socket) => {
    state.seen++;
    state.open.add(socket);
    socket.on('error', () => {}).on('close', () => state.open.delete(socket));
  });
  await once(server.listen(port, host), 'listening');
  state.port = server.address().port;
  onTestFinished(() => {
    server.close();
    for (const socket of state.open) socket.destroy();
  });
  return state;
}

/** A self-signed certificate for the public host, made for this test. */
export function certificate() {
  const folder = scratch();
  const [keyFile, file] = [path.join(folder, 'key.pem'), path.join(folder, 'cert.pem')];
  const request = 'req -x509 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes -days 2 -subj /CN=test'.split(' ');
  const names = `subjectAltName=DNS:public.example,IP:${PUBLIC}`;
  execFileSync('openssl', [...request, '-addext', names, '-keyout', keyFile, '-out', file], { stdio: 'pipe' });
  return { file, key: readFileSync(keyFile), cert: readFileSync(file) };
}

/** Writes for as long as the other side reads. */
export function pour(response, chunk = Buffer.alloc(65_536, 'a')) {
  const more = () => {
    while (!response.destroyed && response.write(chunk));
  };
  response.on('drain', more);
  more();
}

const ROUTES = {
  '/': (_request, response) => response.setHeader('content-type', 'text/plain').end('public page'),
  '/once': (_request, response) => response.setHeader('connection', 'close').end('public page'),
  '/redirect': (_request, response, query) =>
    response.writeHead(Number(query.get('status') ?? 302), { location: query.get('to') }).end(),
  '/loop': (_request, response) => response.writeHead(302, { location: '/loop' }).end(),
  '/endless': (_request, response) => pour(response.setHeader('content-type', 'text/plain')),
  '/silent': () => {},
  '/drip': (_request, response) => {
    const timer = setInterval(() => response.write('.'), 20);
    response.on('close', () => clearInterval(timer));
  },
  async '/echo'(request, response) {
    const body = Buffer.concat(await request.toArray().catch(() => [])).toString();
    response.end(JSON.stringify({ method: request.method, url: request.url, headers: request.headers, body }));
  },
};

/** A "public" site on 127.0.0.2, and a canary on the same port of 127.0.0.1 and ::1 that nothing may reach. */
export async function startNetwork(routes = {}, tls?) {
  const requests: string[] = [];
  const handle = (request, response) => {
    requests.push(request.url);
    const { pathname, searchParams } = new URL(request.url, 'http://site');
    const route = routes[pathname] ?? ROUTES[pathname];
    if (route) route(request, response, searchParams);
    else response.writeHead(404, { connection: 'close' }).end();
  };
  const trap = () => net.createServer((socket) => socket.end('HTTP/1.1 200 OK\r\nconnection: close\r\n\r\ncanary'));
  const canary = await listen(trap(), CANARY);
  const { port } = canary;
  const site = await listen(tls ? https.createServer(tls, handle) : http.createServer(handle), PUBLIC, port).catch(
    (error) => (error.code === 'EADDRINUSE' ? undefined : Promise.reject(error)),
  );
  if (!site) return startNetwork(routes, tls);
  // Some machines have no IPv6.
  const canary6 = await listen(trap(), '::1', port).catch(() => ({ seen: 0 }));

  const scheme = tls ? 'https' : 'http';
  const url = (route = '/', host = 'public.example') => `${scheme}://${host}:${port}${route}`;
  const redirect = (to, status = 302) => url(`/redirect?status=${status}&to=${encodeURIComponent(to)}`);
  const hosts = ['127.0.0.1', '2130706433', '0x7f.1', '[::1]', '[::ffff:127.0.0.1]', 'localhost', 'LOCALHOST.'];
  const names = ['inner.example', 'mixed.example', 'mapped.example', 'empty.example'];
  return {
    ...{ port, site, requests, url, redirect },
    /** Every direct way to write the canary's URL. */
    inward: [...hosts, ...names].map((host) => url('/', host)),
    canaryConnections: () => canary.seen + canary6.seen,
  };
}

export function testGuard(options = {}) {
  const guard = createGuard({ allowAddresses: [PUBLIC], lookup: fakeLookup(), timeoutMs: 100_000, ...options });
  onTestFinished(() => guard.close());
  return guard;
}

/** For a child process: the test names, no proxy from the machine's own settings, and trust in a certificate. */
export function childEnv(tls?, extra = {}) {
  const inherited = Object.entries(process.env).filter(([name]) => !/proxy/i.test(name));
  return {
    ...Object.fromEntries(inherited),
    NODE_OPTIONS: `--import=${new URL('preload.mjs', import.meta.url)}`,
    ...(tls && { NODE_EXTRA_CA_CERTS: tls.file }),
    ...extra,
  };
}

/** Waiting for a state, with patience for a busy machine. */
export const EVENTUALLY = { timeout: 60_000 };
