import type { AddressRange } from './addresses.js';

export type BlockedCode = 'scheme' | 'credentials' | 'host' | 'address' | 'redirects' | 'size' | 'timeout';

/** A refusal. Its message is safe to show to a model: it never holds an address that a name resolved to. */
export class BlockedError extends Error {
  override name = 'BlockedError';
  readonly code: BlockedCode;

  constructor(code: BlockedCode, message: string) {
    super(message);
    this.code = code;
  }
}

/** What the operator is told. It may hold internal addresses, so it is not for the model. */
export interface Decision {
  allowed: boolean;
  host: string;
  port?: number;
  /** Every address that was judged. Empty when an upstream proxy is trusted with a name that did not resolve here. */
  addresses?: string[];
  code?: BlockedCode;
  /** The message of the `BlockedError`. */
  reason?: string;
  /** The kind of address that was refused. */
  range?: AddressRange;
  /** What the reason leaves out: the resolver's error, or the exception that would allow the address. */
  detail?: string;
  /** The connection goes through the upstream proxy, which resolves the name again. */
  upstream?: boolean;
  /** In the proxy's report-only mode: why the host lists would have refused. */
  wouldRefuse?: string;
}

export type Refusal = Decision & { allowed: false; code: BlockedCode; reason: string };
export type Admission = Decision & { allowed: true; addresses: string[] };
export type Verdict = Admission | Refusal;
export type Reporter = (decision: Decision) => void;

/** Tells the operator, and gives the error for the caller. */
export function refuse(report: Reporter, refusal: Omit<Refusal, 'allowed'>): BlockedError {
  report({ allowed: false, ...refusal });
  return new BlockedError(refusal.code, refusal.reason);
}
