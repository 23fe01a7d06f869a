import { type ChildProcess, type ChildProcessWithoutNullStreams, spawn } from 'node:child_process';
import { once } from 'node:events';
import type { Writable } from 'node:stream';
import { messageOf } from '../base/errors.js';
import { type CommandLine, findProgram } from '../launch/programs.js';
import type { Mount } from './files/mounts.js';
import { statOf } from './files/paths.js';

/** One command, and all that it is given. */
export interface Sandbox extends CommandLine {
  mounts: Mount[];
  cwd: string;
  env: NodeJS.ProcessEnv;
  /** Puts the sandbox in a network namespace. */
  enter?: ((line: CommandLine) => CommandLine) | undefined;
  /** More of bubblewrap's own flags. */
  flags?: string[];
}

// Every flag in this file is in bubblewrap 0.4. A new session has no terminal to type into.
const ISOLATION = `--unshare-user-try --unshare-pid --unshare-ipc --unshare-cgroup-try --cap-drop ALL --new-session
  --die-with-parent`.split(/\s+/);

const FIRST_INPUT = 3;

/** Where the overlays lie, in a mount namespace of their own. No sandbox is given the real one. */
const STAGING = '/dev/shm';

/** bubblewrap makes overlays only from 0.10 on. This covers each path before `--` with a layer in memory. */
const OVERLAYS = `
mount -n -t tmpfs tmpfs ${STAGING} || exit
count=0
while [ "$1" != -- ]; do
  layer=${STAGING}/$count
  if [ -d "$1" ]; then
    mkdir $layer $layer.upper $layer.work && cd "$1" &&
      mount -n -c -t overlay -o userxattr,lowerdir=.,upperdir=$layer.upper,workdir=$layer.work overlay $layer
  else cp -- "$1" $layer
  fi || exit
  count=$((count + 1))
  shift
done
shift
exec "$@"`;

const SYSTEM_PATH = '/usr/bin:/bin:/usr/sbin:/sbin';

const programNamed = (name: string): string | undefined => findProgram(name, process.env.PATH ?? SYSTEM_PATH);

/** bubblewrap's flags for the mounts, with the texts that it reads and the folders that need an overlay. */
function mountFlags(mounts: Mount[]): { flags: string[]; texts: string[]; overlaid: string[] } {
  const [texts, overlaid, locked]: [string[], string[], string[]] = [[], [], []];
  const flags = mounts.flatMap((mount) => {
    const { path } = mount;
    switch (mount.kind) {
      case 'read':
        return ['--ro-bind', mount.source ?? path, path];
      case 'write':
        return ['--bind', mount.source ?? path, path];
      case 'discard':
        return ['--bind', `${STAGING}/${overlaid.push(mount.source ?? path) - 1}`, path];
      case 'hidden':
        if (!statOf(path)?.isDirectory()) return ['--ro-bind', '/dev/null', path];
        locked.push('--remount-ro', path);
        return ['--tmpfs', path];
      case 'text':
        return ['--ro-bind-data', String(FIRST_INPUT + texts.push(mount.text)), path];
      case 'link':
        return ['--symlink', mount.target, path];
      case 'empty':
        return ['--tmpfs', path];
      default:
        return [`--${mount.kind}`, path];
    }
  });
  return { flags: [...flags, ...locked], texts, overlaid };
}

/**
 * The environment travels with the flags, over a pipe: no process list shows it, and a variable such as LD_PRELOAD has
 * no say before the sandbox stands.
 */
export function spawnSandbox(sandbox: Sandbox): ChildProcessWithoutNullStreams {
  const { flags, texts, overlaid } = mountFlags(sandbox.mounts);
  const env = { ...sandbox.env, ...(sandbox.env.TMPDIR && { TMPDIR: '/tmp' }) };
  const variables = Object.entries(env).flatMap(([name, value]) =>
    value === undefined ? [] : ['--setenv', name, value],
  );
  const ids = ['--unshare-user', '--uid', `${process.getuid?.()}`, '--gid', `${process.getgid?.()}`];
  const settings = [
    ...[...ISOLATION, ...(overlaid.length > 0 ? ids : []), ...flags, '--dir', sandbox.cwd, '--chdir', sandbox.cwd],
    ...[...(sandbox.flags ?? []), '--unsetenv', 'OLDPWD', ...variables],
  ];
  if (settings.some((word) => word.includes('\0'))) throw new Error('a variable or a path holds a NUL character');

  let line = {
    command: programNamed('bwrap') ?? 'bwrap',
    args: ['--args', String(FIRST_INPUT), '--', sandbox.command, ...sandbox.args],
  };
  if (overlaid.length > 0) {
    const script = ['/bin/sh', '-c', OVERLAYS, 'sh', ...overlaid, '--', line.command, ...line.args];
    line = { command: programNamed('unshare') ?? 'unshare', args: ['--map-root-user', '--mount', ...script] };
  }
  const { command, args } = sandbox.enter?.(line) ?? line;
  const inputs = [settings.map((word) => `${word}\0`).join(''), ...texts];
  const stdio = Array<'pipe'>(FIRST_INPUT + inputs.length).fill('pipe');
  // Detached, because a Ctrl-C that ended bubblewrap would kill the server before it could tidy up.
  const child = spawn(command, args, { cwd: '/', env: { PATH: SYSTEM_PATH }, stdio, detached: true });
  for (const [index, input] of inputs.entries()) {
    (child.stdio[FIRST_INPUT + index] as Writable | undefined)?.on('error', () => {}).end(input);
  }
  return child;
}

const NOTHING = { command: '/bin/sh', args: ['-c', ':'] };

/** Why a trial sandbox failed, if it did. */
function failureOf(child: ChildProcess): Promise<string | undefined> {
  let stderr = '';
  child.stdout?.resume();
  child.stderr?.setEncoding('utf8').on('data', (text: string) => {
    stderr += text;
  });
  return once(child, 'close').then(
    ([code]) => (code === 0 ? undefined : stderr.trim().split('\n')[0] || `it exited with code ${code}`),
    messageOf,
  );
}

async function findProblem(): Promise<string | undefined> {
  if (process.platform !== 'linux')
    return 'the sandbox exists only on Linux. A container or a virtual machine gives one';
  const bwrap = programNamed('bwrap');
  if (!bwrap) return 'bubblewrap is not installed. Install the package bubblewrap';
  const flags = [
    ...ISOLATION,
    '--ro-bind',
    '/',
    '/',
    '--proc',
    '/proc',
    '--dev',
    '/dev',
    NOTHING.command,
    ...NOTHING.args,
  ];
  const refusal = await failureOf(
    spawn(bwrap, flags, { cwd: '/', env: { PATH: SYSTEM_PATH }, stdio: ['ignore', 'ignore', 'pipe'] }),
  );
  const remedy =
    'On Ubuntu 24.04, load the AppArmor profile bwrap-userns-restrict. In a container, allow user namespaces';
  return refusal && `bubblewrap is not allowed here (${refusal}). ${remedy}`;
}

let checked: Promise<string | undefined> | undefined;

/** Why this machine has no sandbox, and how to get one. Only a real sandbox proves that it has. */
export const bubblewrapProblem = (): Promise<string | undefined> => (checked ??= findProblem());

/** Overlays need Linux 5.11, a user namespace of our own, and a folder with no mount below it. */
export async function overlayProblem(mounts: Mount[]): Promise<string | undefined> {
  return mounts.some(({ kind }) => kind === 'discard')
    ? failureOf(spawnSandbox({ ...NOTHING, mounts, cwd: '/', env: {} }))
    : undefined;
}
