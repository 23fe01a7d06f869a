import { existsSync } from 'node:fs';
import { constants } from 'node:os';
import { createInterface } from 'node:readline/promises';
import type { Command } from 'commander';
import { UsageError } from '../base/errors.js';
import { findProgram } from '../launch/programs.js';
import { maskCommand } from '../secrets/describe-target.js';

const STOP_SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;
const LAUNCHER = /^(?:node|npx|npm|pnpm|bunx?|deno|uvx?|pipx|py|python[\d.]*|docker|podman|java|dotnet|cmd|atalaya)$/i;
const WINDOWS_PROGRAM = /\.(?:exe|cmd|bat)$/i;

export function canAsk(): boolean {
  return Boolean(process.stdin.isTTY && process.stderr.isTTY);
}

export function wantsColor(stream: NodeJS.WriteStream): boolean {
  const { NO_COLOR, FORCE_COLOR, TERM } = process.env;
  if (NO_COLOR) return false;
  return FORCE_COLOR ? FORCE_COLOR !== '0' : Boolean(stream.isTTY) && TERM !== 'dumb';
}

/** Asks on stderr. Anything but a yes, in English or Spanish, is a no. */
export async function confirm(question: string, signal?: AbortSignal): Promise<boolean> {
  // Without line editing the terminal stays in its normal mode, in which Ctrl-C is a signal.
  const reader = createInterface({ input: process.stdin, terminal: false, signal });
  process.stderr.write(`${question} [y/N] `);
  try {
    const { value: answer = '' } = await reader[Symbol.asyncIterator]().next();
    signal?.throwIfAborted();
    return /^(?:y|yes|s|s[ií])$/i.test(answer.trim());
  } finally {
    reader.close();
  }
}

/** Gives the work a signal that Ctrl-C aborts, waits until it has cleaned up, and then sets a shell's usual exit code. */
export async function untilInterrupted(work: (signal: AbortSignal) => Promise<void>): Promise<void> {
  const interrupted = new AbortController();
  const interrupt = (name: (typeof STOP_SIGNALS)[number]): void => interrupted.abort(name);
  for (const name of STOP_SIGNALS) process.on(name, interrupt);
  try {
    await work(interrupted.signal);
  } catch (error) {
    if (!interrupted.signal.aborted) throw error;
    process.stderr.write('atalaya: interrupted\n');
    process.exitCode = 128 + constants.signals[interrupted.signal.reason as (typeof STOP_SIGNALS)[number]];
  } finally {
    for (const name of STOP_SIGNALS) process.off(name, interrupt);
  }
}

function isProgram(word: string): boolean {
  if (WINDOWS_PROGRAM.test(word)) return !word.includes('://');
  return !existsSync(word) && (LAUNCHER.test(word) || findProgram(word, process.env.PATH) !== undefined);
}

function forPowerShell(word: string): string {
  return word !== '--' && /^[\w%+=:./\\-]+$/.test(word) ? word : `'${word.replaceAll("'", "''")}'`;
}

/**
 * PowerShell removes a bare `--` before npm's shim passes it on. The server's words would then be read as ours, and
 * its `-y` as consent. Starting a program on a guess is no better, so this answers with the line to type.
 * Call it once the command has all its options.
 */
export function refuseCommandWithoutDashes(command: Command, argv: string[] = process.argv.slice(2)): void {
  if (argv[0] !== command.name() || argv.includes('--')) return;
  const takingValue = new Set(command.options.flatMap(({ required, short, long }) => (required ? [short, long] : [])));
  const start = argv.findIndex(
    (word, at) => at > 0 && !takingValue.has(argv[at - 1]) && !word.startsWith('-') && isProgram(word),
  );
  if (start < 0) return;
  const line = [...maskCommand(['atalaya', ...argv.slice(0, start)]), '--', ...maskCommand(argv.slice(start))];
  throw new UsageError(
    `a server's command goes after --, which PowerShell removes unless it is quoted. Type: ${line.map(forPowerShell).join(' ')}`,
  );
}
