import { constants } from 'node:os';
import { createInterface } from 'node:readline/promises';

const STOP_SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;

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
