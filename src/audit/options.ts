import type { LoginClient } from '../mcp/http/login-client.js';
import type { PackageTarget } from '../model/package.js';
import type { Location, ServerReport } from '../model/report.js';
import type { Confinement, SandboxOptions } from '../model/sandbox.js';
import type { ConfigTarget, LiveTarget } from '../model/target.js';
import type { ProbeSettings } from '../probe/settings.js';
import type { LlmOptions } from '../review/settings.js';

/** A saved catalog, an earlier report, a client config, or a folder of these. */
export interface PathTarget {
  path: string;
  /** The file's content, when it is not on disk, as with an upload. `path` then only names it. */
  bytes?: Uint8Array;
}

export interface CatalogTarget {
  catalog: unknown;
  name: string;
}

export type Target = LiveTarget | PathTarget | CatalogTarget | ConfigTarget | PackageTarget;

/** A server that a file names, or a package, as the user must see it before it is started or contacted. */
export interface ConsentRequest {
  name: string;
  client?: string;
  location?: Location;
  /** It is a package, which would be installed and started in the sandbox. */
  installs?: boolean;
  transport: 'stdio' | 'http' | 'sse';
  /** The exact command or URL, secrets masked. */
  source: string;
  cwd?: string;
  /** Names only: the variables that it would be given, the files that would be read for it, and its headers. */
  variables: string[];
  files: string[];
  headers: string[];
  /** Of the variables that change what runs, such as NODE_OPTIONS, secrets masked. */
  values: Record<string, string>;
  /** For a command: what would stand between it and the user's files. */
  confinement?: Confinement;
}

export interface Progress {
  /** The server's position in the report. */
  index: number;
  total: number;
  name: string;
  phase: 'waiting' | 'connecting' | 'listing' | 'reviewing' | 'done';
  detail?: string;
  /** With the phase `done`. */
  status?: ServerReport['status'];
}

export interface ProbeRequest extends ProbeSettings {
  /** Is shown the lines of each server's plan before its tools are called. Without it they are called. */
  confirmCalls?(plan: string[]): Promise<boolean>;
  onProgress?(progress: Pick<Progress, 'index' | 'total' | 'name' | 'detail'>): void;
}

export interface AuditOptions extends SandboxOptions {
  /** Aborting stops every server that was started, then rejects with the signal's reason. */
  signal?: AbortSignal;
  /** Aborting ends the LLM reviews alone, and the report keeps what the rules found. */
  reviewSignal?: AbortSignal;
  onProgress?: (progress: Progress) => void;
  /** Asked once for each distinct server in a config, one at a time. Without it they stay untouched. */
  consent?: boolean | ((request: ConsentRequest) => boolean | Promise<boolean>);
  /** `false` asks for the config checks alone. */
  connect?: boolean;
  /** One deadline for starting and listing each server. */
  timeoutMs?: number;
  /** How many servers are read at once. */
  concurrency?: number;
  /** Values for a config's placeholders, ahead of the process's own environment. */
  env?: Record<string, string>;
  /** For the package of a server.json that is named as a target, which also gets `env`. */
  args?: string[];
  /** A lock file to compare with. A server that it lacks fails the audit, unless `enforced` is false. */
  lock?: string | { path: string; enforced: boolean };
  /** Also compares the servers of configs with the pins that `run` keeps. */
  userPins?: boolean;
  /** Audits only this part of the targets; `index` counts from 0. */
  shard?: { index: number; count: number };
  /** Where the report will be written. An earlier report that is found there is not audited. */
  output?: string;
  /** A file of waivers. `trusted: false` is for one that was merely found: it cannot waive an attack, or `high`. */
  config?: { path: string; trusted: boolean };
  /** Runs the OAuth flow on a 401. It is given the page that the user must open. */
  login?: (authorizationUrl: URL, serverName: string) => void | Promise<void>;
  /** Who we are to the authorization server. A client's secret goes to whichever one a server names. */
  loginClient?: LoginClient;
  /** Private addresses that a server may send us to, such as a company's identity provider. */
  allowAddresses?: string[];
  proxyUrl?: string;
  /** Also probes each server, which calls its tools. */
  probe?: ProbeRequest;
  /** Asks for the LLM review. */
  llm?: LlmOptions;
}
