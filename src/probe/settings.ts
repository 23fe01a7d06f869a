import type { JsonObject } from '../base/object.js';
import type { SandboxOptions } from '../model/sandbox.js';

export type Mode = 'sealed' | 'local';

export interface ProbeSettings extends SandboxOptions {
  /** Only these tools, even if what they change cannot be thrown away. */
  tools?: string[];
  /** Tools to leave out on purpose. */
  skipTools?: string[];
  /** Laid over the arguments that are filled from each schema. `"{url}"`, `"{host}"` or `"{path}"` marks a parameter. */
  args?: JsonObject;
  /** The name of the test network's public site, for a server with an allowlist. */
  publicHost?: string;
  /** Use no namespace. */
  local?: boolean;
  /** How long the `slow` case waits. Default 35,000; 0 skips it. */
  slowLimitMs?: number;
  /** For starting the server, and for each call. */
  timeoutMs?: number;
  /** Further values to mask, such as those of a config's entry. */
  secrets?: readonly string[];
  /** The server is one of several: it need not have the tools that are named, or anything to probe. */
  amongOthers?: boolean;
}

/** What decides which cases can run. */
export interface Conditions extends ProbeSettings {
  mode: Mode;
  /** Absent when all that a tool does is thrown away. */
  whyEffectsStay?: string | undefined;
}

export const DEFAULT_SLOW_LIMIT_MS = 35_000;
