import http, { type ClientRequest, type IncomingMessage, type ServerResponse } from 'node:http';
import https from 'node:https';
import { REPORT, type ReportingOptions } from '../guard/agents.js';
import type { Reporter } from '../guard/decision.js';
import { MAX_HEADER_BYTES } from '../guard/hop.js';
import { forEachEndToEnd, hasForeignCoding } from './headers.js';
import { type Reply, replyFor, sendReply } from './reply.js';
import type { ForwardTarget } from './target.js';

const SAFE_TO_REPEAT = new Set(['GET', 'HEAD', 'OPTIONS']);
const BAD_ANSWER: Reply = { status: 502, reason: 'the answer cannot be passed on' };

function relay(answer: IncomingMessage, response: ServerResponse): void {
  const { statusCode = 0 } = answer;
  const headers: string[] = [];
  forEachEndToEnd(answer, (name, value) => headers.push(name, value));
  // A 407 from further on would make the client offer its proxy credentials again.
  if (statusCode < 200 || statusCode === 407 || hasForeignCoding(answer)) {
    answer.destroy();
    sendReply(
      response,
      statusCode === 407 ? { status: 502, reason: 'the next proxy asks for credentials' } : BAD_ANSWER,
    );
    return;
  }
  try {
    response.writeHead(statusCode, answer.statusMessage, headers);
  } catch {
    // Node's parser accepts a few bytes that its writer refuses.
    response.destroy();
    return;
  }
  // A body that breaks off must not look complete.
  answer.on('error', () => response.destroy()).pipe(response);
}

/** Passes one plain request on. The body is framed afresh, so the destination sees exactly one message. */
export function forward(
  request: IncomingMessage,
  response: ServerResponse,
  target: ForwardTarget,
  agent: http.Agent,
  report: Reporter,
): void {
  const { method = 'GET' } = request;
  const isChunked = request.headers['transfer-encoding'] !== undefined;
  const hasBody = isChunked || Number(request.headers['content-length']) > 0;
  let outgoing: ClientRequest;

  const fail = (reply: Reply): void => {
    if (response.headersSent) return;
    request.unpipe().resume();
    sendReply(response, reply);
  };

  const send = (reportTo: Reporter): void => {
    const { host, port, path } = target;
    const options: ReportingOptions = { agent, host, port, path, method, setHost: false, [REPORT]: reportTo };
    const attempt = (target.secure ? https : http).request({
      ...options,
      headers: { Host: target.authority },
      maxHeaderSize: MAX_HEADER_BYTES,
    });
    outgoing = attempt;
    forEachEndToEnd(request, (name, value, lowerName) => {
      // The URL names the host that was judged, and Node has already answered Expect.
      if (lowerName !== 'host' && lowerName !== 'expect') attempt.appendHeader(name, value);
    });
    if (isChunked) attempt.setHeader('Transfer-Encoding', 'chunked');
    attempt.on('response', (answer) => relay(answer, response));
    attempt.on('upgrade', (_answer, socket) => {
      socket.destroy();
      fail(BAD_ANSWER);
    });
    attempt.on('error', (error: NodeJS.ErrnoException) => {
      if (response.headersSent || response.destroyed) return;
      // The destination may close a pooled connection just as we use it.
      const wasStale = attempt.reusedSocket && error.code === 'ECONNRESET';
      if (!wasStale || hasBody || !SAFE_TO_REPEAT.has(method)) return fail(replyFor(error));
      send((decision) => {
        if (!decision.allowed) report(decision);
      });
    });
    if (hasBody) request.pipe(attempt);
    else attempt.end();
  };

  send(report);
  response.on('close', () => {
    if (!response.writableFinished || !outgoing.writableEnded) outgoing.destroy();
  });
}
