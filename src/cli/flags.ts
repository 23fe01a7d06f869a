import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import path from 'node:path';
import { type Command, InvalidArgumentError, Option } from 'commander';
import { UsageError } from '../base/errors.js';
import type { SandboxOptions } from '../model/sandbox.js';

const LONGEST_TIMEOUT_SECONDS = 86_400;

/** What commander collects for `addConnectionFlags`. */
export interface ConnectionFlags {
  /** In seconds. */
  timeout: number;
  header?: Record<string, string>;
  env?: Record<string, string>;
  yes?: boolean;
}

/** An option that takes one of these words, in any letter case. */
export function choice(flags: string, description: string, words: readonly string[]): Option {
  return new Option(flags, description).choices(words).argParser((value) => {
    if (words.includes(value.toLowerCase())) return value.toLowerCase();
    throw new InvalidArgumentError(`Choose one of: ${words.join(', ')}.`);
  });
}

function parseTimeout(value: string): number {
  const seconds = Number(value.replace(/s$/i, ''));
  if (seconds > 0 && seconds <= LONGEST_TIMEOUT_SECONDS) return seconds;
  throw new InvalidArgumentError(`Give seconds, above 0 and up to ${LONGEST_TIMEOUT_SECONDS}.`);
}

// These two throw our own error, because commander's would quote the value, which is a secret.
export function addHeader(text: string, earlier: Record<string, string> = {}): Record<string, string> {
  const [, name, value] = text.trim().match(/^([\w!#$%&'*+.^`|~-]+)\s*:\s*([\t\x20-\x7e\xa0-\xff]*)$/) ?? [];
  if (name === undefined || value === undefined) throw new UsageError("--header takes 'Name: value', on one line");
  return { ...earlier, [name]: value };
}

function addVariable(text: string, earlier: Record<string, string> = {}): Record<string, string> {
  const [, name, given] = text.match(/^([^=\s]+)(?:=(.*))?$/s) ?? [];
  const value = given ?? (name && process.env[name]);
  if (name === undefined || value === undefined) {
    throw new UsageError('--env takes NAME=value, or the NAME of a variable that is set');
  }
  return { ...earlier, [name]: value };
}

/** `--timeout`, `--header`, `--env` and `--yes`. */
export function addConnectionFlags(command: Command, yesMeans: string): Command {
  return command
    .option('--timeout <seconds>', 'how long each server has to start and list', parseTimeout, 60)
    .option('--header <header>', "'Name: value' for the one URL target (repeatable)", addHeader)
    .option('--env <variable>', "NAME=value for the -- command or a config's placeholders (repeatable)", addVariable)
    .option('-y, --yes', yesMeans);
}

function addPath(written: string, earlier: string[] = []): string[] {
  const file = path.resolve(written.replace(/^~(?=\/|$)/, () => homedir()));
  if (written && existsSync(file)) return [...earlier, file];
  throw new InvalidArgumentError('It does not exist.');
}

/** `--read`, `--write` and `--no-sandbox`. */
export function addSandboxFlags(command: Command): Command {
  return command
    .option('--read <path>', 'let a server read this file or folder too (repeatable)', addPath)
    .option('--write <path>', 'let a server change this file or folder too (repeatable)', addPath)
    .option('--no-sandbox', 'start a server with all of your file access');
}

export const sandboxOptions = ({ read, write, sandbox }: SandboxOptions): SandboxOptions => ({ read, write, sandbox });

/** The URL that a word of the command line stands for, if it does. */
export function urlIn(word: string): string | undefined {
  if (/^[a-z][a-z\d+.-]+:\/\//i.test(word)) return word;
  const isBareAddress = /^(?:localhost|[\d.]+|\[[\da-f:]+\]):\d+(?:\/|$)/i.test(word) && !existsSync(word);
  return isBareAddress ? `http://${word}` : undefined;
}
