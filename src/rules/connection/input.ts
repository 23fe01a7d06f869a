import type { Capability } from '../../model/report.js';
import type { Rule } from '../rule.js';

/** Whom an HTTP server lets in. */
export interface Exposure {
  isLoopback: boolean;
  acceptsForeignOrigin: boolean;
  listsWithoutLogin: boolean;
}

export interface ExposedServer extends Exposure {
  tools: { name: string; capabilities: Capability[] }[];
}

export type ConnectionRule = Rule<ExposedServer>;

/** For the rules' examples. */
export const OPEN_SHELL: ExposedServer = {
  isLoopback: true,
  acceptsForeignOrigin: true,
  listsWithoutLogin: true,
  tools: [{ name: 'run_command', capabilities: ['executes'] }],
};
