import type { Command } from 'commander';
import { UsageError } from '../base/errors.js';
import type { UrlTarget } from '../model/target.js';
import { addHeader, choice, urlIn } from './flags.js';
import { addLoginFlags, type LoginFlags } from './login-flags.js';

export interface RemoteFlags extends LoginFlags {
  header?: string[];
  headerEnv?: string[];
  urlEnv?: string;
  transport?: UrlTarget['transport'];
}

export function addRemoteFlags(command: Command): Command {
  const collect = (value: string, earlier: string[] = []): string[] => [...earlier, value];
  return addLoginFlags(
    command
      .option('--header <header>', "'Name: value' for the URL (repeatable)", collect)
      .option('--header-env <Name=VARIABLE>', 'the same, with the value in a variable (repeatable)', collect)
      .option('--url-env <variable>', 'take the URL from this variable')
      .addOption(choice('--transport <transport>', 'what the URL speaks (default: found by trying)', ['http', 'sse'])),
  );
}

function valueOfVariable(name: string): string {
  const value = process.env[name];
  if (value) return value;
  // A secret typed in the name's place must not be repeated.
  throw new UsageError(`${/^[A-Z_][A-Z\d_]{0,60}$/.test(name) ? name : 'a variable that a flag names'} is not set`);
}

/** A client starts us with no shell, and a secret should not stand in the arguments. */
function expand(text: string): string {
  return text.replace(/\$\{(\w+)\}/g, (_, name: string) => valueOfVariable(name));
}

function headerFromVariable(pair: string): string {
  const [, header, variable] = /^([^=]+)=(.+)$/.exec(pair) ?? [];
  if (!header || !variable) throw new UsageError('--header-env takes Name=VARIABLE');
  return `${header}: ${valueOfVariable(variable)}`;
}

/** Undefined when the command line names no URL. */
export function remoteTargetOf(words: string[], flags: RemoteFlags): UrlTarget | undefined {
  const given = [...words.map(expand), ...(flags.urlEnv ? [valueOfVariable(flags.urlEnv)] : [])];
  const url = given.length === 1 ? urlIn(given[0] ?? '') : undefined;
  if (!url) return undefined;
  const lines = [...(flags.header ?? []).map(expand), ...(flags.headerEnv ?? []).map(headerFromVariable)];
  return { url, transport: flags.transport, headers: lines.reduce((headers, line) => addHeader(line, headers), {}) };
}
