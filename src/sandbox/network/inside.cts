// Runs inside the namespace. A socket belongs to the namespace that made it, whoever holds it, so this process only
// makes sockets and hands them out: the proxy, the resolver and the canaries all live in the parent.
// It is CommonJS because that starts faster, and `atalaya run` waits for it.
import fs = require('node:fs');
import net = require('node:net');

import type { SendHandle } from 'node:child_process';
import type { Reply, Request } from './protocol.js';

function serve(request: Request): void {
  const reply = (error?: string, handle?: SendHandle, release?: () => void): void => {
    process.send?.({ id: request.id, error } satisfies Reply, handle, {}, release);
  };
  const fail = (error: Error): void => reply(error.message);

  if (request.action === 'listen') {
    const server = net.createServer().on('error', fail);
    server.listen(request.port, request.host, () => reply(undefined, server, () => server.close()));
  } else if (request.action === 'dial') {
    const socket = net.connect(request.port, request.host, () => reply(undefined, socket)).on('error', fail);
  } else if (request.action === 'bind') {
    const socket = (require('node:dgram') as typeof import('node:dgram')).createSocket('udp4').on('error', fail);
    socket.bind(request.port, request.host, () => reply(undefined, socket, () => socket.close()));
  } else if (request.action === 'own') {
    const { spawnSync } = require('node:child_process') as typeof import('node:child_process');
    const input = request.ranges.map((range) => `address replace ${range} dev lo\n`).join('');
    const { status, stderr } = spawnSync('ip', ['-batch', '-'], { input, encoding: 'utf8' });
    reply(status === 0 ? undefined : `ip could not add an address: ${stderr}`);
  }
}

// The namespace is set up while this process starts, and a line on stdin says that it went well.
if (!fs.readFileSync(0, 'utf8')) process.exit(1);
process.on('message', serve).on('disconnect', () => process.exit());
process.send?.({ id: 0 } satisfies Reply);
