import { createHash, timingSafeEqual } from 'node:crypto';
import type { IncomingMessage, ServerResponse } from 'node:http';
import type { Socket } from 'node:net';
import { createHttpAgent, createHttpsAgent } from '../guard/agents.js';
import { createConnector } from '../guard/connector.js';
import type { Reporter } from '../guard/decision.js';
import { forward } from './forward.js';
import { hasForeignCoding } from './headers.js';
import type { ProxyOptions } from './options.js';
import { closeWithReply, type Reply, sendReply } from './reply.js';
import { forwardTarget, type Target, tunnelTarget } from './target.js';
import { tunnel } from './tunnel.js';

export interface Handlers {
  request(request: IncomingMessage, response: ServerResponse): void;
  connect(request: IncomingMessage, client: Socket, head: Buffer): void;
  close(): void;
}

const NEEDS_CREDENTIALS: Reply = {
  status: 407,
  reason: 'the proxy credentials are missing or wrong',
  headers: { 'proxy-authenticate': 'Basic realm="atalaya"' },
};
const NOT_A_URL: Reply = {
  status: 400,
  reason: 'this is a proxy: ask for a whole http or https URL, without credentials',
};
const NOT_AN_AUTHORITY: Reply = { status: 400, reason: 'CONNECT takes host:port' };
const FOREIGN_CODING: Reply = { status: 501, reason: 'the only transfer coding supported is chunked' };

const digest = (secret: string | Buffer): Buffer => createHash('sha256').update(secret).digest();

function credentialCheck(credentials: string | undefined): (request: IncomingMessage) => boolean {
  if (credentials === undefined) return () => true;
  const expected = digest(credentials);
  return ({ headers }) => {
    const offered = /^basic +(\S+)$/i.exec(headers['proxy-authorization'] ?? '')?.[1];
    return offered !== undefined && timingSafeEqual(digest(Buffer.from(offered, 'base64')), expected);
  };
}

export function createHandlers(options: ProxyOptions): Handlers {
  const { onDecision = (): void => {} } = options;
  const connector = createConnector(options, options.reportOnly);
  const httpAgent = createHttpAgent(connector, onDecision);
  const httpsAgent = createHttpsAgent(connector, onDecision);
  const isAuthorized = credentialCheck(options.credentials);

  function reporterFor({ method, socket }: IncomingMessage): Reporter {
    const client = socket.remoteAddress;
    return (decision) => onDecision({ client, method, ...decision });
  }

  function turnAway(request: IncomingMessage, target: Target | undefined, reply: Reply): Reply {
    const { host = '', port } = target ?? {};
    const code = reply === NEEDS_CREDENTIALS ? 'auth' : 'request';
    const { method, socket } = request;
    onDecision({ client: socket.remoteAddress, method, allowed: false, host, port, code, reason: reply.reason });
    return reply;
  }

  return {
    request(request, response): void {
      if (request.url === '/health' && (request.method === 'GET' || request.method === 'HEAD')) {
        response.writeHead(200, { 'content-type': 'application/json' }).end('{"status":"ok"}\n');
        return;
      }
      const target = forwardTarget(request.url ?? '', request.headers.host);
      if (!target) sendReply(response, turnAway(request, target, NOT_A_URL));
      else if (!isAuthorized(request)) sendReply(response, turnAway(request, target, NEEDS_CREDENTIALS));
      else if (hasForeignCoding(request)) sendReply(response, turnAway(request, target, FOREIGN_CODING));
      else forward(request, response, target, target.secure ? httpsAgent : httpAgent, reporterFor(request));
    },

    connect(request, client, head): void {
      // Node has taken its own listener off. The socket closes itself after an error.
      client.on('error', () => {});
      const target = tunnelTarget(request.url ?? '');
      if (!target) closeWithReply(client, turnAway(request, target, NOT_AN_AUTHORITY));
      else if (!isAuthorized(request)) closeWithReply(client, turnAway(request, target, NEEDS_CREDENTIALS));
      else tunnel(client, head, target, connector, reporterFor(request));
    },

    close(): void {
      connector.close();
      httpAgent.destroy();
      httpsAgent.destroy();
    },
  };
}
