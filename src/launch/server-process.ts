import { type ChildProcess, type ChildProcessWithoutNullStreams, spawn, spawnSync } from 'node:child_process';
import { constants } from 'node:os';
import { codeOf, messageOf } from '../base/errors.js';
import { descendantsOf, TREE_VARIABLE } from './descendants.js';
import { notFound } from './programs.js';

const IS_WINDOWS = process.platform === 'win32';
const GRACE_MS = 1_000;
const STDERR_KEPT = 8_192;

export type Ending = { code: number; signal: null } | { code: null; signal: NodeJS.Signals };

/** A server that has just been spawned. */
export interface Started {
  /** The server, or the sandbox around it. */
  child: ChildProcessWithoutNullStreams;
  signal(signal: NodeJS.Signals): void;
  /** Present when it is confined. */
  sandbox?: {
    /** What to tell the user if it fails, given the end of its stderr. */
    hint(stderr: string): string;
    /** A path by which we reach a file as the running server sees it. Links are followed inside the sandbox. */
    reach(file: string): string;
  };
}

export interface ServerProcess extends Started {
  /** Says how it ended, once its last output has arrived. */
  ended: Promise<string>;
  stderr(): string;
  /** Ends it and all that it started. */
  stop(): Promise<void>;
}

async function within(milliseconds: number, event: Promise<unknown>): Promise<void> {
  let timer: NodeJS.Timeout | undefined;
  const timeUp = new Promise((resolve) => {
    timer = setTimeout(resolve, milliseconds);
  });
  await Promise.race([event, timeUp]);
  clearTimeout(timer);
}

/** A sandbox reports a signal as a shell does, in its exit code. */
function endingOf(ending: Ending, isConfined: boolean): Ending {
  const signal = Object.entries(constants.signals).find(([, number]) => 128 + number === ending.code)?.[0];
  return isConfined && signal ? { code: null, signal: signal as NodeJS.Signals } : ending;
}

/** Keeps the end of a server's stderr. `ending` waits for its last output, and rejects if it could not be started. */
export function watch({ child, sandbox }: Started): {
  ending: Promise<Ending>;
  closed: Promise<unknown>;
  stderr(): string;
} {
  let stderr = Buffer.alloc(0);
  child.stderr.on('data', (chunk: Buffer) => {
    stderr = Buffer.concat([stderr, chunk]).subarray(-STDERR_KEPT);
  });
  // Writing to a server that has ended fails; its ending says why.
  child.stdin.on('error', () => {});
  const closed = new Promise((resolve) => child.once('close', resolve));
  const ending = new Promise<Ending>((resolve, reject) => {
    child.on('error', (error) => {
      const { spawnfile } = child;
      reject(
        new Error(
          codeOf(error) === 'ENOENT' ? notFound(spawnfile) : `${spawnfile} could not be started: ${messageOf(error)}`,
        ),
      );
    });
    child.once('exit', async (code, signal) => {
      // A grandchild can hold the pipes open for ever.
      await within(GRACE_MS / 4, closed);
      resolve(endingOf({ code, signal } as Ending, sandbox !== undefined));
    });
  });
  return { ending, closed, stderr: () => stderr.toString() };
}

/** Looks after a server. Killing a sandbox ends all that is in it; anything else must say how to `killAll`. */
export function supervise(started: Started, killAll = (): void => void started.child.kill('SIGKILL')): ServerProcess {
  const { child, sandbox } = started;
  const { ending, closed, stderr } = watch(started);
  const ended = ending.then(({ code, signal }) => {
    const how = signal ? `it was ended by ${signal}` : `it exited with code ${code}`;
    return sandbox ? `${how}. ${sandbox.hint(stderr())}` : how;
  }, messageOf);

  async function stop(): Promise<void> {
    if (child.pid === undefined) return;
    started.signal('SIGTERM');
    child.stdin.end();
    await within(GRACE_MS, closed);
    killAll();
    await within(GRACE_MS, ended);
    for (const stream of [child.stdin, child.stdout, child.stderr]) stream.destroy();
  }

  let stopping: Promise<void> | undefined;
  return { ...started, ended, stderr, stop: () => (stopping ??= stop()) };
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
  const watchdog = spawn('/bin/sh', ['-c', script, String(group)], {
    detached: true,
    stdio: ['pipe', 'ignore', 'ignore'],
  });
  return watchdog.on('error', () => {});
}

/** Starts a server that has no sandbox to end its children, so they are found by their group and by a variable. */
export function startDetached(
  spawnWith: (more: { env: NodeJS.ProcessEnv; detached: boolean; windowsHide: true }) => ChildProcessWithoutNullStreams,
): ServerProcess {
  const treeId = crypto.randomUUID();
  const child = spawnWith({ env: { [TREE_VARIABLE]: treeId }, detached: !IS_WINDOWS, windowsHide: true });
  const { pid } = child;
  const watchdog = pid === undefined || IS_WINDOWS ? undefined : startWatchdog(pid);
  const seen = new Set<number>();

  function signal(name: NodeJS.Signals): void {
    if (pid === undefined) return;
    const isRunning = child.exitCode === null && child.signalCode === null;
    if (!IS_WINDOWS) {
      for (const descendant of descendantsOf(isRunning ? pid : undefined, treeId)) seen.add(descendant);
      signalAll([-pid, ...seen], name);
    } else if (isRunning) spawnSync('taskkill', ['/pid', String(pid), '/t', '/f'], { windowsHide: true });
  }
  return supervise({ child, signal }, () => {
    signal('SIGKILL');
    watchdog?.kill('SIGKILL');
  });
}
