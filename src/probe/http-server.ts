import { once } from 'node:events';
import { createServer, request as send } from 'node:http';
import { type AddressInfo, connect as connectTcp, type Socket } from 'node:net';
import { pipeline } from 'node:stream';
import { setTimeout as sleep } from 'node:timers/promises';
import { withDeadline } from '../base/deadline.js';
import { messageOf } from '../base/errors.js';
import { clip } from '../base/reveal.js';
import type { ServerProcess } from '../launch/server-process.js';
import { type Connection, type ConnectOptions, connect, DEFAULT_TIMEOUT_MS } from '../mcp/connect.js';
import type { UrlTarget } from '../model/target.js';
import { createMask } from '../secrets/mask.js';

export type Dial = (host: string, port: number) => Promise<Socket>;

const RETRY_MS = 25;

export const dialHere: Dial = (host, port) =>
  new Promise((resolve, reject) => {
    const socket: Socket = connectTcp(port, host, () => resolve(socket)).on('error', reject);
  });

/** Brings our own client's requests into the namespace, with the Host header that the server expects. */
async function startRelay(url: URL, open: () => Promise<Socket>): Promise<{ url: string; close(): void }> {
  const relay = createServer((request, response) => {
    const fail = (): void => void response.destroy();
    const headers = { ...request.headers, host: url.host };
    open().then((socket) => {
      const options = { method: request.method, path: request.url, headers, createConnection: () => socket };
      const onward = send(options, (answer) => {
        response.writeHead(answer.statusCode ?? 502, answer.headers).flushHeaders();
        pipeline(answer, response, () => {});
      });
      request.pipe(onward.on('error', fail));
      response.on('close', () => socket.destroy());
    }, fail);
  });
  await once(relay.listen(0, '127.0.0.1'), 'listening');
  const relayed = new URL(url);
  relayed.host = `127.0.0.1:${(relay.address() as AddressInfo).port}`;
  return { url: relayed.href, close: () => relay.close().closeAllConnections() };
}

/** Starts a command that serves MCP over HTTP, waits until it listens, and connects. */
export async function connectToHttpServer(
  served: UrlTarget,
  startServer: () => ServerProcess,
  dial: Dial,
  options: ConnectOptions,
): Promise<Connection> {
  const url = new URL(served.url);
  const port = Number(url.port || 80);
  const addresses = url.hostname === 'localhost' ? ['127.0.0.1', '::1'] : [url.hostname.replace(/^\[|\]$/g, '')];
  const open = (): Promise<Socket> =>
    addresses.reduce((earlier, host) => earlier.catch(() => dial(host, port)), Promise.reject<Socket>());
  const isListening = (): Promise<boolean> =>
    open().then(
      (socket) => Boolean(socket.destroy()),
      () => false,
    );
  if (await isListening()) throw new Error(`something else already listens on ${url.host}`);

  const server = startServer();
  server.child.stdout.resume();
  const ended = new AbortController();
  void server.ended.then((how) => {
    const stderr = clip(createMask(options.secrets)(server.stderr()).trim().split('\n').slice(-4).join(' | '), 400);
    ended.abort(new Error(stderr ? `${how} (stderr: ${stderr})` : how));
  });
  const relay = await startRelay(url, open);
  const stop = async (): Promise<void> => {
    relay.close();
    await server.stop();
  };

  try {
    const { timeoutMs = DEFAULT_TIMEOUT_MS } = options;
    const signal = AbortSignal.any([ended.signal, ...(options.signal ? [options.signal] : [])]);
    await withDeadline(
      timeoutMs,
      `it did not listen on ${url.host} within ${timeoutMs / 1000} s`,
      signal,
      async (due) => {
        while (!(await isListening())) await sleep(RETRY_MS).then(() => due.throwIfAborted());
      },
    );
    const connection = await connect({ ...served, url: relay.url }, { ...options, signal });
    const broken = AbortSignal.any([ended.signal, connection.broken]);
    return { ...connection, broken, close: () => connection.close().finally(stop) };
  } catch (error) {
    await stop();
    throw new Error(messageOf(error).replaceAll(new URL(relay.url).host, url.host));
  }
}
