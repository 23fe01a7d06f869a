import type { LiveTarget } from '../catalog/target.js';
import type { Location } from '../report/schema.js';

/** One server in a client's config file. */
export interface ServerEntry {
  name: string;
  client: string;
  location: Location;
  transport: 'stdio' | 'http' | 'sse';
  /** Absent when the entry is bad or cannot be started as it stands; `problem` then says why and what to do. */
  target?: LiveTarget;
  problem?: string;
  /** The entry itself is malformed, which is a fault even when nothing is to be started. */
  malformed?: boolean;
  disabled: boolean;
  /** The exact command or URL, secrets masked. */
  source: string;
  /** Names of the variables that it is given or that fill its placeholders, files read for it, and its headers. */
  variables: string[];
  files: string[];
  headers: string[];
  /** Values that must not appear in any output. */
  secrets: string[];
}

export interface ClientConfig {
  client: string;
  servers: ServerEntry[];
}
