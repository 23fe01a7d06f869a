import { once } from 'node:events';
import net from 'node:net';
import { onTestFinished } from 'vitest';
import { startProxy } from '../../src/proxy/index.js';
import { childEnv, fakeLookup, PUBLIC } from '../guard/support/network.js';
import { startAtalaya } from '../support/cli.js';

export async function testProxy(options = {}) {
  const decisions = [];
  const proxy = await startProxy({
    ...{ listen: { host: '127.0.0.1', port: 0 }, allowAddresses: [PUBLIC], lookup: fakeLookup() },
    onDecision: (decision) => decisions.push(decision),
    ...options,
  });
  onTestFinished(() => proxy.close(0));
  return { ...proxy, decisions };
}

/** `atalaya proxy`. `stop` ends it and gives its log. */
export async function proxyCommand(flags = [], env = childEnv()) {
  const run = startAtalaya(['proxy', '--listen', '127.0.0.1:0', '--allow-address', PUBLIC, ...flags], { env });
  const [, url, port] = await run.waitFor(/listening on (http:\S+:(\d+))/);
  const stop = async () => {
    run.child.kill('SIGTERM');
    const { stdout } = await run.done;
    return stdout.split('\n').flatMap((line) => (line ? [JSON.parse(line)] : []));
  };
  return { ...run, url, port: Number(port), stop };
}

/** A raw connection. `closed` gives all that came back, and `until` waits for some text. */
export function talk(port, request = '') {
  const socket = typeof port === 'string' ? net.connect(port) : net.connect(port, '127.0.0.1');
  let received = '';
  socket.on('error', () => {}).on('data', (chunk) => (received += chunk.toString('latin1')));
  socket.write(request, 'latin1');
  const until = async (text) => {
    while (!received.includes(text)) await once(socket, 'data');
  };
  return { socket, until, closed: new Promise<string>((resolve) => socket.on('close', () => resolve(received))) };
}

export const get = (url, headers = '') => `GET ${url} HTTP/1.1\r\nhost: x\r\nconnection: close\r\n${headers}\r\n`;
export const connect = (authority, headers = '') => `CONNECT ${authority} HTTP/1.1\r\nhost: x\r\n${headers}\r\n`;
