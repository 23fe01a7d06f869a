import type { Server } from 'node:net';
import type { AdmitOptions } from '../guard/admit.js';
import type { BlockedCode, Decision } from '../guard/decision.js';

export const PROXY_DEFAULTS = { idleMs: 300_000, maxConnections: 1_024, graceMs: 5_000 } as const;

export interface ProxyDecision extends Omit<Decision, 'code'> {
  /** Besides the guard's codes: wrong credentials, a malformed request, and too many connections. */
  code?: BlockedCode | 'auth' | 'request' | 'limit';
  method?: string;
  /** The client's address. Absent on a Unix socket. */
  client?: string;
}

export interface ProxyOptions extends AdmitOptions {
  /** A TCP address, where port 0 takes a free one, the path of a Unix socket, or a listener to take over. */
  listen: { host: string; port: number } | { path: string } | Server;
  /** `user:password` that clients must send. */
  credentials?: string;
  /** The host lists only mark decisions with `wouldRefuse`. Addresses are refused as always. */
  reportOnly?: boolean;
  /** A connection that is silent for this long is closed. */
  idleMs?: number;
  maxConnections?: number;
  /** Called once for each request and each tunnel. It must not throw. */
  onDecision?(decision: ProxyDecision): void;
}
