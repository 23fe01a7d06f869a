import type { Segment } from '../../base/pointer.js';
import type { Protection } from '../../launch/protection.js';
import type { Invocation } from '../../launch/wrappers.js';
import type { Location } from '../../model/report.js';
import type { LiveTarget } from '../../model/target.js';
import type { Declared } from './declared.js';
import type { Hook } from './hooks.js';
import type { Prompt } from './prompts.js';
import type { LiteralSecret } from './secrets.js';
import type { Node } from './syntax/node.js';

/** One server in a client's config file. */
export interface ServerEntry {
  name: string;
  client: string;
  location: Location;
  /** The folder that it is filed under in ~/.claude.json. Two projects may each have a server of one name. */
  project?: string;
  transport: 'stdio' | 'http' | 'sse';
  /** Absent when the entry is bad or cannot be started as it stands; `problem` then says why and what to do. */
  target?: LiveTarget;
  /** More variables for `target`, which `loadTarget` reads. */
  envFile?: string;
  problem?: string;
  /** The entry itself is malformed, which is a fault even when nothing is to be started. */
  malformed?: boolean;
  disabled: boolean;
  /** The exact command or URL, secrets masked. A placeholder stays as written when its value could be a secret. */
  source: string;
  /** How it starts as the file has it, with placeholders unfilled and secrets masked: the same on every machine. */
  launch: { command?: string; args?: string[]; cwd?: string; url?: string; env: Record<string, string> };
  /** What its `atalaya run` wrapper enforces. `target` and `source` are then those of the server behind it. */
  protection?: Protection;
  /** The keys that lead to the entry in its file. */
  keys: Segment[];
  /** Names of the variables that it is given or that fill its placeholders, files read for it, and its headers. */
  variables: string[];
  files: string[];
  headers: string[];
  /** Values that must not appear in any output. */
  secrets: string[];
}

/** A server's entry as it was written, taken apart once for all rules. */
export interface WrittenEntry extends Declared {
  /** The same entry without its `atalaya run` wrapper. */
  server: Declared;
  invocations: Invocation[];
  literals: LiteralSecret[];
  /** The file is one of the user's own, in the home folder, and not part of a project. */
  isPersonal: boolean;
  home: string;
  /** Expands placeholders. The result may hold secrets and this machine's paths, so it is never evidence. */
  fill(written: string): string;
}

export interface ClientConfig {
  file: string;
  client: string;
  root: Node;
  servers: ServerEntry[];
  /** One for each of `servers`. */
  written: WrittenEntry[];
  hooks: Hook[];
  prompts: Prompt[];
  /** Further files of the same client that it brings: configs, bundles, hooks, commands and agents. */
  includes: string[];
  /** Lines for the report that name what it brings and we do not read. */
  notices: string[];
}
