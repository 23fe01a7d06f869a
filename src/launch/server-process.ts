import { type ChildProcess, type ChildProcessWithoutNullStreams, spawn, spawnSync } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { existsSync } from 'node:fs';
import crossSpawn from 'cross-spawn';
import { codeOf, messageOf } from '../base/errors.js';
import type { CommandTarget } from '../model/target.js';
import { descendantsOf, TREE_VARIABLE } from './descendants.js';

const IS_WINDOWS = process.platform === 'win32';
const GRACE_MS = 1_000;
const STDERR_KEPT = 8_192;

/** What MCP clients hand to a server. Anything more could be a secret that was not meant for it. */
const INHERITED = IS_WINDOWS
  ? `APPDATA COMSPEC HOMEDRIVE HOMEPATH LOCALAPPDATA PATH PATHEXT PROCESSOR_ARCHITECTURE PROGRAMDATA PROGRAMFILES
     SYSTEMDRIVE SYSTEMROOT TEMP USERNAME USERPROFILE WINDIR`.split(/\s+/)
  : ['HOME', 'LANG', 'LOGNAME', 'PATH', 'SHELL', 'TERM', 'TMPDIR', 'USER'];

export function minimalEnvironment(): Record<string, string> {
  return Object.fromEntries(INHERITED.flatMap((name) => (process.env[name] ? [[name, process.env[name]]] : [])));
}

export interface ServerProcess {
  child: ChildProcessWithoutNullStreams;
  /** Says how it ended, once its last output has arrived. */
  ended: Promise<string>;
  stderr(): string;
  /** Ends it and all that it started. */
  stop(): Promise<void>;
}

function signalAll(pids: number[], signal: NodeJS.Signals): void {
  for (const pid of pids) {
    try {
      process.kill(pid, signal);
    } catch {
      // It has already ended.
    }
  }
}

/** No handler of ours runs when we are killed outright. This shell sees its input close, and ends the group for us. */
function startWatchdog(group: number): ChildProcess {
  const script = 'read _; kill -s TERM -- "-$0" && sleep 1 && kill -s KILL -- "-$0"';
  return spawn('/bin/sh', ['-c', script, String(group)], { detached: true, stdio: ['pipe', 'ignore', 'ignore'] }).on(
    'error',
    () => {},
  );
}

function whyNotStarted(error: unknown, { command, cwd }: CommandTarget): string {
  if (cwd !== undefined && !existsSync(cwd)) return `its working folder ${cwd} does not exist`;
  if (codeOf(error) === 'EACCES') return `${command} is not an executable file`;
  if (codeOf(error) !== 'ENOENT') return `${command} could not be started: ${messageOf(error)}`;
  const advice = /\s/.test(command)
    ? 'Give the command and its arguments as separate words'
    : 'Check its name and PATH';
  return `the command ${command} was not found. ${advice}`;
}

async function within(milliseconds: number, event: Promise<unknown>): Promise<void> {
  let timer: NodeJS.Timeout | undefined;
  const timeUp = new Promise((resolve) => {
    timer = setTimeout(resolve, milliseconds);
  });
  await Promise.race([event, timeUp]);
  clearTimeout(timer);
}

export function startServerProcess(target: CommandTarget): ServerProcess {
  const treeId = randomUUID();
  const child = crossSpawn(target.command, target.args ?? [], {
    cwd: target.cwd,
    env: { ...minimalEnvironment(), ...target.env, [TREE_VARIABLE]: treeId },
    // A process group of its own, so that one signal reaches its children too.
    detached: !IS_WINDOWS,
    windowsHide: true,
  }) as ChildProcessWithoutNullStreams;
  const { pid } = child;
  const watchdog = pid === undefined || IS_WINDOWS ? undefined : startWatchdog(pid);

  let stderr = '';
  child.stderr.setEncoding('utf8').on('data', (text: string) => {
    stderr = (stderr + text).slice(-STDERR_KEPT);
  });
  // Writing to a server that has ended fails; `ended` says why.
  child.stdin.on('error', () => {});

  const closed = new Promise((resolve) => child.once('close', resolve));
  const exited = new Promise<string>((resolve) => {
    child.on('error', (error) => resolve(whyNotStarted(error, target)));
    child.once('exit', (code, signal) => resolve(signal ? `it was ended by ${signal}` : `it exited with code ${code}`));
  });
  // A grandchild can hold the pipes open for ever.
  const ended = exited.then((how) => within(GRACE_MS / 4, closed).then(() => how));

  async function stop(): Promise<void> {
    if (pid === undefined) return;
    const isRunning = child.exitCode === null && child.signalCode === null;
    if (IS_WINDOWS) {
      if (isRunning) spawnSync('taskkill', ['/pid', String(pid), '/t', '/f'], { windowsHide: true });
    } else {
      const descendants = descendantsOf(isRunning ? pid : undefined, treeId);
      child.stdin.end();
      signalAll([-pid, ...descendants], 'SIGTERM');
      await within(GRACE_MS, closed);
      signalAll([-pid, ...descendants, ...descendantsOf(undefined, treeId)], 'SIGKILL');
      watchdog?.kill('SIGKILL');
    }
    await within(GRACE_MS, exited);
    for (const stream of [child.stdin, child.stdout, child.stderr]) stream.destroy();
  }

  let stopping: Promise<void> | undefined;
  return { child, ended, stderr: () => stderr, stop: () => (stopping ??= stop()) };
}
