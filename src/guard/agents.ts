import http from 'node:http';
import https from 'node:https';
import type { Socket } from 'node:net';
import type { Connector } from './connector.js';
import { BlockedError, type Decision, type Reporter, refuse } from './decision.js';
import { absoluteTarget } from './upstream.js';

type Created = (error: Error | null, socket?: Socket) => void;

/** The methods through which `http.request` drives an agent. Node's types leave them out. */
interface AgentHooks {
  options: object;
  sockets: Record<string, Socket[]>;
  getName(options: ReportingOptions): string;
  addRequest(request: http.ClientRequest, options: ReportingOptions): void;
  reuseSocket(socket: Socket, request: http.ClientRequest): void;
  createConnection(options: ReportingOptions & { socket?: Socket }, created?: Created): Socket | undefined;
}

interface FailingRequest {
  onSocket(socket: undefined, error: unknown): void;
}

/** A request option for the proxy, which logs by request: it hears the decision, for a pooled socket too. */
export const REPORT = Symbol('report');
export type ReportingOptions = https.RequestOptions & { [REPORT]?: Reporter };

const POOLING = { keepAlive: true, timeout: 5_000 } as const;

const THROUGH_A_PROXY =
  'the request is addressed to a proxy, which would hide its destination from the guard. ' +
  "Turn the client's proxy off (`proxy: false` in axios) and use the guard's proxyUrl";

function objectionTo(request: http.ClientRequest, options: https.RequestOptions): string | undefined {
  if (options.socketPath) return 'a Unix socket is not a public host';
  if (request.method === 'CONNECT' || /^[a-z][a-z\d+.-]*:/i.test(request.path)) return THROUGH_A_PROXY;
  return undefined;
}

function guardAgent<Agent extends http.Agent>(agent: Agent, connector: Connector, report: Reporter): Agent {
  const hooks = agent as unknown as AgentHooks;
  const { addRequest, reuseSocket, createConnection } = hooks;
  const decisions = new WeakMap<Socket, Decision>();
  let reused: Decision | undefined;
  const secure = agent instanceof https.Agent;

  // Checked for each request, because one that finds a pooled socket never reaches createConnection.
  hooks.addRequest = (request, options) => {
    const host = options.host ?? 'localhost';
    const port = Number(options.port);
    try {
      const reason = objectionTo(request, options);
      if (reason) throw refuse(options[REPORT] ?? report, { host, port, code: 'address', reason });
      if (connector.upstream && !secure) {
        if (request.headersSent) throw new TypeError('Expect and raw header lists cannot go through proxyUrl');
        request.path = absoluteTarget(host, port, request.path);
        for (const [name, value] of Object.entries(connector.upstream.headers)) request.setHeader(name, value);
      }
    } catch (error) {
      // As Node does for a failed connection: the request emits the error, and nothing is thrown at the caller.
      (request as unknown as FailingRequest).onSocket(undefined, error);
      return;
    }
    addRequest.call(agent, request, options);
    if (request.reusedSocket && reused) options[REPORT]?.(reused);
  };

  hooks.reuseSocket = (socket, request) => {
    reused = decisions.get(socket);
    reuseSocket.call(agent, socket, request);
  };

  // Only the host and the port choose the destination: a request's own `lookup`, `path` or `socket` is ignored.
  hooks.createConnection = (options, created) => {
    if (!created) throw new TypeError('a guarded agent connects asynchronously, and needs a callback');
    const host = options.host ?? 'localhost';
    let decision: Decision;
    const remember: Reporter = (made) => {
      decision = made;
      (options[REPORT] ?? report)(made);
    };
    // Node 22 and later drop a socket that is handed over with handshake bytes waiting, so the connector finishes it.
    const startTls = (socket: Socket, name: string): Socket =>
      createConnection.call(agent, { ...options, host: name, path: undefined, signal: undefined, socket }) as Socket;
    const destination = { host, port: Number(options.port), tunnel: secure, report: remember };
    connector.connect(secure ? { ...destination, startTls } : destination, (error, socket) => {
      if (error) {
        // Node lists a destination before it connects, and forgets it only when a socket closes.
        const name = hooks.getName(options);
        if (hooks.sockets[name]?.length === 0) delete hooks.sockets[name];
        return created(error);
      }
      decisions.set(socket, decision);
      created(null, socket.setTimeout(options.timeout ?? 0));
    });
    return undefined;
  };

  // With HTTPS_PROXY set, axios swaps this agent for a tunnel of its own that it builds from these options. Our own
  // sockets ignore the signal; that unguarded one is stopped by it.
  if (secure) Object.assign(hooks.options, { signal: AbortSignal.abort(new BlockedError('address', THROUGH_A_PROXY)) });
  return agent;
}

export function createHttpAgent(connector: Connector, report: Reporter): http.Agent {
  return guardAgent(new http.Agent(POOLING), connector, report);
}

export function createHttpsAgent(connector: Connector, report: Reporter): https.Agent {
  return guardAgent(new https.Agent(POOLING), connector, report);
}
