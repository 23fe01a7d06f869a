import { type Command, InvalidArgumentError, Option } from 'commander';
import { UsageError } from '../base/errors.js';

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
function addHeader(text: string, earlier: Record<string, string> = {}): Record<string, string> {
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
