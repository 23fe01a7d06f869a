import type { ClientConfig, WrittenEntry } from '../../inputs/clients/entry.js';
import type { Hit, InFile, Rule, Subject, Verdict } from '../rule.js';

/** `subjects` holds one for each entry. */
export type ConfigInput = ClientConfig & { subjects: Subject[] };

/** Each example is a whole JSON config. */
export type ConfigRule = Rule<ConfigInput, object>;

export type LineHit = Verdict & InFile & { line: number };

/** A `check` that looks at one entry at a time. */
export function eachEntry(check: (entry: WrittenEntry) => Iterable<LineHit>): ConfigRule['check'] {
  return function* ({ file, written, subjects }): Iterable<Hit> {
    for (const [index, entry] of written.entries()) {
      for (const hit of check(entry)) yield { ...hit, subject: subjects[index], location: { file, line: hit.line } };
    }
  };
}

export function withServer(entry: object): object {
  return { mcpServers: { notes: entry } };
}

export function withCommand(command: string, ...args: string[]): object {
  return withServer({ command, args });
}

export function withHook(command: string): object {
  return { hooks: { Stop: [{ hooks: [{ type: 'command', command }] }] } };
}
