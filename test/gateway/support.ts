import { once } from 'node:events';
import { createServer } from 'node:http';
import { gzipSync } from 'node:zlib';
import { onTestFinished } from 'vitest';
import { atalaya } from '../support/cli.js';

/** A web server on loopback that counts its connections. */
export async function site(host = '127.0.0.1', respond = (_request, response) => response.end('hello')) {
  const server = createServer(respond).listen(0, host);
  onTestFinished(() => server.close().closeAllConnections());
  await once(server, 'listening');
  const { port } = server.address() as { port: number };
  const counted = { port, url: `http://${host}:${port}/`, connections: 0 };
  server.on('connection', () => counted.connections++);
  return counted;
}

export const gzipped = (_request, response) =>
  response.writeHead(200, { 'content-encoding': 'gzip' }).end(gzipSync('hello'));

/** Node's arguments for telling what an expression gives, or the cause of its failure. Stdout is for MCP messages. */
export const printing = (expression: string) => [
  '-e',
  `(async () => ${expression})().catch((error) => (error.cause ?? error).message)
    .then((answer) => console.error('answer', JSON.stringify(answer)))`,
];

export const withAnswer = (result) => ({
  ...result,
  answer: JSON.parse(/^answer (.*)/m.exec(result.stderr)?.[1] ?? 'null'),
});

export const runNode = (flags: string[], expression: string, options = {}) =>
  atalaya(['run', ...flags, '--', process.execPath, ...printing(expression)], options).then(withAnswer);

export const rawGet = (host: string, port: number) =>
  `require('stream/consumers').text(require('net').connect(${port}, '${host}').end('GET / HTTP/1.0\\r\\n\\r\\n'))`;

export const decisionsIn = (log: string) =>
  log
    .split('\n')
    .filter((line) => line.startsWith('{'))
    .map((line) => JSON.parse(line));
