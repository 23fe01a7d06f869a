import type { JsonObject } from '../base/object.js';

export type Mode = 'sealed' | 'local';

export interface ProbeSettings {
  /** Only these tools, even if they write or delete. */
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
}

export const DEFAULT_SLOW_LIMIT_MS = 35_000;
