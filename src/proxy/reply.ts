import { type ServerResponse, STATUS_CODES } from 'node:http';
import type { Socket } from 'node:net';
import { BlockedError } from '../guard/decision.js';
import { describeFailure } from '../guard/failure.js';

/** An answer of the proxy's own. */
export interface Reply {
  status: number;
  reason: string;
  headers?: Record<string, string>;
}

export function replyFor(error: Error): Reply {
  const timedOut = (error as NodeJS.ErrnoException).code === 'ETIMEDOUT';
  return { status: error instanceof BlockedError ? 403 : timedOut ? 504 : 502, reason: describeFailure(error) };
}

function render({ status, reason, headers }: Reply): { phrase: string; fields: Record<string, string>; body: string } {
  const line = reason.replace(/[^ -~]/g, '?');
  const body = `atalaya proxy: ${line}\n`;
  return {
    // Of a refused CONNECT, clients show only the status line.
    phrase: `${STATUS_CODES[status]} (${line})`,
    fields: {
      'content-type': 'text/plain; charset=utf-8',
      'content-length': String(body.length),
      // RFC 9209: tells a client that this is not the destination's answer.
      'proxy-status': 'atalaya; error=proxy_internal_response',
      ...headers,
    },
    body,
  };
}

export function sendReply(response: ServerResponse, reply: Reply): void {
  const { phrase, fields, body } = render(reply);
  response.writeHead(reply.status, phrase, fields).end(body);
}

/** For CONNECT, where Node hands over the bare socket. */
export function closeWithReply(socket: Socket, reply: Reply): void {
  const { phrase, fields, body } = render(reply);
  const lines = Object.entries({ ...fields, connection: 'close' }).map(([name, value]) => `${name}: ${value}\r\n`);
  // Unread input would turn the close into a reset, which can overtake the reply.
  socket.resume().write(`HTTP/1.1 ${reply.status} ${phrase}\r\n${lines.join('')}\r\n${body}`);
  socket.destroySoon();
}
