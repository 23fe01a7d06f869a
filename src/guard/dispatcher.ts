import { Agent, buildConnector, type Dispatcher } from 'undici';
import type { Connector } from './connector.js';
import type { Reporter } from './decision.js';
import { MAX_HEADER_BYTES } from './hop.js';
import { normalizeHost, portOf } from './hosts.js';
import { absoluteTarget } from './upstream.js';
import type { Upstream } from './upstream-url.js';

/** undici takes headers as a flat list, as pairs or as an object. */
function flatten(headers: Dispatcher.DispatchOptions['headers']): string[] {
  if (!headers) return [];
  if (Array.isArray(headers)) return headers as string[];
  return (Symbol.iterator in headers ? [...headers] : Object.entries(headers)).flat() as string[];
}

function forwardPlainHttp(upstream: Upstream): Dispatcher.DispatcherComposeInterceptor {
  return (dispatch) => (options, handler) => {
    const origin = new URL(options.origin ?? '');
    if (origin.protocol !== 'http:') return dispatch(options, handler);
    const path = absoluteTarget(origin.hostname, portOf(origin), options.path);
    return dispatch(
      { ...options, path, headers: [...flatten(options.headers), ...flatten(upstream.headers)] },
      handler,
    );
  };
}

export function createDispatcher(connector: Connector, report: Reporter): Dispatcher {
  const startTls = buildConnector({});
  // A whole connector rather than `connect.lookup`, which undici skips for an address literal.
  const agent = new Agent({
    maxHeaderSize: MAX_HEADER_BYTES,
    connect(options, callback): void {
      const secure = options.protocol === 'https:';
      const port = Number(options.port || (secure ? 443 : 80));
      connector.connect({ host: options.hostname, port, tunnel: secure, report }, (error, socket) => {
        if (error) return callback(error, null);
        socket.setKeepAlive(true, 60_000);
        if (!secure) return callback(null, socket);
        try {
          const hostname = normalizeHost(options.hostname) as string;
          const servername = (options.servername ?? '').replace(/\.$/, '');
          startTls(
            { ...options, hostname, host: options.host?.replace(/\.(?=:|$)/, ''), servername, httpSocket: socket },
            callback,
          );
        } catch (badTlsOption) {
          socket.destroy();
          callback(badTlsOption as Error, null);
        }
      });
    },
  });
  return connector.upstream ? agent.compose(forwardPlainHttp(connector.upstream)) : agent;
}
