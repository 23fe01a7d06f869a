import type { Declared } from '../../inputs/clients/declared.js';
import type { LiteralSecret } from '../../inputs/clients/secrets.js';
import type { Node } from '../../inputs/clients/syntax/node.js';
import type { Invocation } from '../../launch/wrappers.js';
import type { RuleInfo, Verdict } from '../rule.js';

/** One server of a config, taken apart once for all rules. */
export interface CheckedEntry extends Declared {
  invocations: Invocation[];
  literals: LiteralSecret[];
  /** The file is one of the user's own, in the home folder, and not part of a project. */
  isPersonal: boolean;
  home: string;
  /** Expands placeholders. The result may hold secrets and this machine's paths, so it is never evidence. */
  fill(written: string): string;
}

export interface ConfigHit extends Omit<Verdict, 'location'> {
  line: number;
  /** The keys that lead to it, within the entry or the file. */
  keys: string[];
  /** As written in the file, so that the fingerprint is the same on every machine. */
  evidence: string;
}

export interface ConfigRule extends RuleInfo {
  /** Each is a whole JSON config. */
  examples: { flags: object[]; passes: object[] };
  check(entry: CheckedEntry): Iterable<ConfigHit>;
  checkFile?(root: Node): Iterable<ConfigHit>;
}

export function defineConfigRule(rule: ConfigRule): ConfigRule {
  return rule;
}

export function withServer(entry: object): object {
  return { mcpServers: { notes: entry } };
}

export function withCommand(command: string, ...args: string[]): object {
  return withServer({ command, args });
}
