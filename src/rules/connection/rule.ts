import type { Capability } from '../../model/report.js';
import type { Hit, RuleInfo } from '../rule.js';

/** Whom an HTTP server lets in. */
export interface Exposure {
  isLoopback: boolean;
  acceptsForeignOrigin: boolean;
  listsWithoutLogin: boolean;
}

export interface ConnectionRule extends RuleInfo {
  check(exposure: Exposure, tools: { name: string; capabilities: Capability[] }[]): Hit | undefined;
}
