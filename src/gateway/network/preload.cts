// Loaded into a Node server through NODE_OPTIONS, because Node 20 ignores proxy variables. It sends `fetch`, undici's
// default dispatcher and every `http.Agent` through the proxy. Each module is loaded as late as it can be.
import http = require('node:http');
import https = require('node:https');
import net = require('node:net');

import type { Dispatcher } from 'undici';

type Connected = (error: Error | null, socket?: net.Socket) => void;
type CreateConnection = (options: http.ClientRequestArgs & { socket?: net.Socket }, done?: Connected) => unknown;

const authorityOf = (host: string, port: unknown): string => `${net.isIPv6(host) ? `[${host}]` : host}:${port}`;

const LOOPBACK = /^(localhost|127(?:\.\d+){3}|0\.0\.0\.0|\[::1\]):(\d+)$/i;

function routeThrough(proxy: URL, direct: string[], hasOwnLoopback: boolean): void {
  const isDirect = (authority: string): boolean => authority === proxy.host || direct.includes(authority.toLowerCase());

  function tunnel(authority: string, done: Connected): void {
    const createConnection = (): net.Socket => net.connect(Number(proxy.port), proxy.hostname);
    const request = http.request({
      method: 'CONNECT',
      path: authority,
      headers: { host: authority },
      createConnection,
    });
    request.on('error', done).on('connect', ({ statusCode, statusMessage }, socket, head) => {
      if (statusCode === 200) {
        if (head.length > 0) socket.unshift(head);
        return done(null, socket);
      }
      socket.destroy();
      done(new Error(`the proxy answered ${statusCode} ${statusMessage}`));
    });
    request.end();
  }

  /** A sealed server's own helper comes first. If none listens, the proxy decides about the machine's loopback. */
  function open(authority: string, done: Connected): void {
    const [, host, port] = (hasOwnLoopback && LOOPBACK.exec(authority)) || [];
    if (!host) return void tunnel(authority, done);
    const askProxy = (unanswered: Error): void =>
      tunnel(authority, (refusal, socket) => {
        unanswered.message = `nothing listens on the server's own ${authority}, and ${refusal?.message}`;
        done(refusal && unanswered, socket);
      });
    const socket = net.connect(Number(port), host.replace(/[[\]]/g, '')).once('error', askProxy);
    socket.once('connect', () => done(null, socket.off('error', askProxy)));
  }

  for (const Agent of [http.Agent, https.Agent]) {
    const prototype = Agent.prototype as unknown as { createConnection: CreateConnection };
    const original = prototype.createConnection;
    prototype.createConnection = function (options, done) {
      const authority = authorityOf(options.host ?? 'localhost', options.port);
      if (!done || options.socketPath || options.socket || isDirect(authority))
        return original.call(this, options, done);
      return open(authority, (error, socket) => {
        if (error || Agent === http.Agent) return done(error, socket);
        try {
          done(null, original.call(this, { ...options, socket }) as net.Socket);
        } catch (failure) {
          socket?.destroy();
          done(failure as Error);
        }
      });
    };
  }

  function createDispatcher(): Dispatcher {
    const { Agent, buildConnector } = require('undici') as typeof import('undici');
    const connect = buildConnector({});
    return new Agent({
      connect(options, done) {
        const isSecure = options.protocol === 'https:';
        const authority = authorityOf(options.hostname, options.port || (isSecure ? 443 : 80));
        if (isDirect(authority)) return void connect(options, done);
        open(authority, (error, socket) => {
          if (!socket) done(error as Error, null);
          else if (isSecure) connect({ ...options, httpSocket: socket }, done);
          else done(null, socket);
        });
      },
    });
  }

  let dispatcher: Dispatcher | undefined;
  const value = new Proxy(
    {},
    {
      get(_target, key) {
        dispatcher ??= createDispatcher();
        const member = Reflect.get(dispatcher, key);
        return typeof member === 'function' ? member.bind(dispatcher) : member;
      },
    },
  );
  // Every copy of undici, Node's own included, looks under one of these.
  for (const version of [1, 2]) Reflect.set(globalThis, Symbol.for(`undici.globalDispatcher.${version}`), value);
}

const { http_proxy, no_proxy = '', ATALAYA_SEALED } = process.env;
if (http_proxy) routeThrough(new URL(http_proxy), no_proxy.split(','), ATALAYA_SEALED === '1');
