import { spawn } from 'node:child_process';
import type { CommandLine } from '../launch/programs.js';

export type Ending = { code: number; signal: null } | { code: null; signal: NodeJS.Signals };

const PASSED_ON: NodeJS.Signals[] =
  process.platform === 'win32'
    ? ['SIGINT', 'SIGTERM', 'SIGHUP']
    : ['SIGINT', 'SIGTERM', 'SIGHUP', 'SIGQUIT', 'SIGUSR1', 'SIGUSR2'];

/** Runs a command on our own standard streams, and passes our signals on to it. */
export async function runChild(
  { command, args }: CommandLine,
  env: NodeJS.ProcessEnv,
  onStart: (pid: number) => void,
): Promise<Ending> {
  // Windows needs help with npx.cmd and its kind.
  const start = process.platform === 'win32' ? (await import('cross-spawn')).default : spawn;
  // Node's first use of a pipe makes it non-blocking for all who share it. Spawning undoes that, so it must come later.
  void process.stderr;
  const passOn = (signal: NodeJS.Signals): void => void child.kill(signal);
  for (const signal of PASSED_ON) process.on(signal, passOn);
  const child = start(command, args, { env, stdio: 'inherit' });
  if (child.pid !== undefined) onStart(child.pid);
  try {
    return await new Promise((resolve, reject) => {
      child.on('error', reject).on('exit', (code, signal) => resolve({ code, signal } as Ending));
    });
  } finally {
    for (const signal of PASSED_ON) process.off(signal, passOn);
  }
}
