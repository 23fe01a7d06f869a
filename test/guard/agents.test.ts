import { once } from 'node:events';
import http from 'node:http';
import https from 'node:https';
import net from 'node:net';
import path from 'node:path';
import { text } from 'node:stream/consumers';
import axios from 'axios';
import { expect, onTestFinished, test, vi } from 'vitest';
import { scratch } from '../support/cli.js';
import { refusalIn } from './support/doors.mjs';
import { CANARY, certificate, listen, PUBLIC, startNetwork, testGuard } from './support/network.js';

const get = async (client, options) => text((await once(client.get(options), 'response'))[0]);

test("a request's own options cannot move the connection", async () => {
  const tls = certificate();
  const { httpAgent, httpsAgent } = testGuard();
  const lookup = (_name, _options, callback) => callback(null, [{ address: CANARY, family: 4 }]);
  for (const [client, agent, network] of [
    [http, httpAgent, await startNetwork()],
    [https, httpsAgent, await startNetwork({}, tls)],
  ]) {
    const base = { agent, port: network.port, ca: tls.cert };
    const createConnection = () => net.connect(network.port, CANARY);
    expect(await get(client, { ...base, host: 'public.example', lookup, createConnection })).toBe('public page');
    for (const options of [
      {},
      { host: 'public.example', hostname: CANARY },
      { host: CANARY, servername: 'public.example', headers: { host: 'public.example' } },
      { host: '0177.0.0.1' },
      { host: '::ffff:7f00:1' },
      { host: '::1%lo' },
    ]) {
      await expect(get(client, { ...base, ...options })).rejects.toMatchObject({ name: 'BlockedError' });
    }
    expect(network.canaryConnections()).toBe(0);
    expect(Object.keys(agent.sockets), 'refused destinations are forgotten').toEqual([]);
  }
});

test('a Unix socket is refused, whatever host the request names', async () => {
  const socketPath = path.join(scratch(), 'inner.sock');
  const server = http.createServer((_request, response) => response.end('inner'));
  const connected = vi.fn();
  await once(server.on('connection', connected).listen(socketPath), 'listening');
  onTestFinished(() => void server.close());
  const { httpAgent, httpsAgent } = testGuard();
  await expect(get(http, { agent: httpAgent, host: PUBLIC, socketPath })).rejects.toThrow(/Unix socket/);
  await expect(get(https, { agent: httpsAgent, host: PUBLIC, socketPath })).rejects.toThrow(/Unix socket/);
  await expect(axios.get('http://public.example/', { httpAgent, socketPath })).rejects.toThrow(/Unix socket/);
  expect(connected).not.toHaveBeenCalled();
  expect(await get(http, { socketPath, agent: false })).toBe('inner');
});

test.for(['http', 'https'])(
  "axios fails rather than take %s round the guard by the environment's proxy",
  async (scheme) => {
    const network = await startNetwork();
    let received = '';
    const recorder = net.createServer((socket) =>
      socket.once('data', (data) => {
        received += data;
        socket.end('HTTP/1.1 502 Bad Gateway\r\nconnection: close\r\n\r\n');
      }),
    );
    const proxy = await listen(recorder, PUBLIC);
    onTestFinished(() => void vi.unstubAllEnvs());
    for (const name of ['no_proxy', 'NO_PROXY']) vi.stubEnv(name, '');
    vi.stubEnv(`${scheme}_proxy`, `http://${PUBLIC}:${proxy.port}`);
    const url = `${scheme}://inner.example:${network.port}/`;
    const { httpAgent, httpsAgent } = testGuard();

    const error = await axios.get(url, { httpAgent, httpsAgent }).catch((caught) => caught);
    expect(refusalIn(error)?.message).toMatch(/proxy: false/);
    expect(received).toBe('');
    await expect(axios.get(url)).rejects.toThrow(/502/);
    expect(received.match(/^(GET|CONNECT) .*inner\.example/gm)).toHaveLength(1);
  },
);

test('a pooled socket is used again, and close ends it and refuses more', async () => {
  const network = await startNetwork();
  const guard = testGuard();
  const options = { agent: guard.httpAgent, host: 'public.example', port: network.port };
  for (let count = 0; count < 3; count++) await get(http, options);
  expect(network.site.seen).toBe(1);
  const closed = once([...network.site.open][0], 'close');
  await guard.close();
  await closed;
  await expect(get(http, options)).rejects.toThrow(/closed/);
  await expect(guard.fetch(network.url())).rejects.toThrow(/fetch failed/);
});
