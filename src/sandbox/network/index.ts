import { type ChildProcess, spawn } from 'node:child_process';
import type { Socket as UdpSocket } from 'node:dgram';
import { existsSync, mkdtempSync, rmSync } from 'node:fs';
import type { Server, Socket } from 'node:net';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { fileURLToPath } from 'node:url';
import { messageOf } from '../../base/errors.js';
import { type CommandLine, findProgram } from '../../launch/programs.js';
import { namespaceOf, wayOutOf } from './check.js';
import { type Resolver, serveDns } from './dns.js';
import { resolverAddress, writeNameFiles } from './names.js';
import type { Order, Reply } from './protocol.js';

/** This machine cannot make a sealed namespace. The message says why. */
export class CannotSeal extends Error {
  override name = 'CannotSeal';
}

/** A network namespace that was checked to have no way out. */
export interface Sealed {
  /** A private folder that is removed with the namespace, even if this process is killed. */
  folder: string;
  /** Makes addresses or ranges local to the namespace. */
  own(ranges: string[]): Promise<void>;
  /** A server in this process that listens inside. */
  listen(host: string, port: number): Promise<Server>;
  dial(host: string, port: number): Promise<Socket>;
  serveNames(resolve: Resolver): Promise<void>;
  /** Frees the process that makes sockets. Those made so far keep working. */
  stopMakingSockets(): void;
  /** The command line that runs a command inside, as the same user, in the process that is spawned. */
  enter(line: CommandLine): CommandLine;
  /** Kills a process if this one dies without calling `close`. */
  killIfOrphaned(pid: number): void;
  close(): void;
}

const INSIDE = fileURLToPath(new URL('../../../dist/sandbox/network/inside.cjs', import.meta.url));
const PACKAGES = { unshare: 'util-linux', nsenter: 'util-linux', mount: 'mount', ip: 'iproute2' };

/**
 * Sets the namespace up, then keeps it alive until its input ends. It first makes sure that it has left our namespaces,
 * because these mounts must never land on the real /etc. nscd would answer for names from outside.
 */
const HOLDER = `
folder=$1 outer=$2
trap 'rm -rf "$folder"' EXIT
inner=$(readlink /proc/self/ns/net /proc/self/ns/mnt) || exit
set -f
for namespace in $inner; do
  case $outer in *"$namespace"*) echo 'unshare made no new namespace' >&2; exit 1;; esac
done
set +f
{
  ip link set lo up || exit
  for file in "$folder"/etc/*; do mount -n --bind "$file" "/etc/\${file##*/}" || exit; done
  if [ -S /var/run/nscd/socket ]; then mount -n --bind /dev/null /var/run/nscd/socket || exit; fi
  echo ready
} | "$3" "$4" || exit
exec 2>/dev/null 3>&-
read -r server && [ -n "$server" ] && { read -r closed || kill -KILL "$server"; }
`;

/** Sends orders to the process inside. `ready` settles once it runs. */
function channelTo(holder: ChildProcess): { ready: Promise<unknown>; ask: <T>(order: Order) => Promise<T> } {
  const waiting = new Map<number, { resolve: (handle: never) => void; reject: (error: Error) => void }>();
  const replyTo = <T>(id: number): Promise<T> => new Promise((resolve, reject) => waiting.set(id, { resolve, reject }));
  const failAll = (error: Error): void => {
    for (const { reject } of waiting.values()) reject(error);
  };
  let stderr = '';
  let lastId = 0;
  holder.stderr?.setEncoding('utf8').on('data', (text: string) => {
    stderr += text;
  });
  holder.stdin?.on('error', () => {});
  holder.on('error', failAll);
  holder.on('close', () => failAll(new Error(stderr.trim().split('\n')[0] || 'the namespace ended')));
  holder.on('message', ({ id, error }: Reply, handle) => {
    if (error === undefined) waiting.get(id)?.resolve(handle as never);
    else waiting.get(id)?.reject(new Error(error));
    waiting.delete(id);
  });
  return {
    ready: replyTo(0),
    ask(order) {
      holder.send({ ...order, id: ++lastId });
      return replyTo(lastId);
    },
  };
}

async function open(withUserNamespace: boolean, searchPath: string, cwd: string | undefined): Promise<Sealed> {
  const folder = mkdtempSync(path.join(path.resolve(tmpdir()), 'atalaya-'));
  writeNameFiles(path.join(folder, 'etc'));
  const flags = [...(withUserNamespace ? ['--map-current-user', '--keep-caps'] : []), '--net', '--mount'];
  const outer = `${namespaceOf('self', 'net')} ${namespaceOf('self', 'mnt')}`;
  // Detached, so that a Ctrl-C leaves it time to clean up.
  const holder = spawn('unshare', [...flags, '/bin/sh', '-c', HOLDER, 'sh', folder, outer, process.execPath, INSIDE], {
    cwd,
    env: { PATH: searchPath },
    stdio: ['pipe', 'ignore', 'pipe', 'ipc'],
    detached: true,
  });
  const { ready, ask } = channelTo(holder);
  let names: UdpSocket | undefined;
  const stopMakingSockets = (): void => {
    if (holder.connected) holder.disconnect();
  };
  const close = (): void => {
    stopMakingSockets();
    names?.close();
    names = undefined;
    if (holder.stdin?.writable) holder.stdin.end('\n');
    holder.stderr?.destroy();
    holder.unref();
    rmSync(folder, { recursive: true, force: true });
  };

  try {
    await ready;
    const wayOut = wayOutOf(holder.pid as number);
    if (wayOut) throw new Error(`the new namespace is not sealed: ${wayOut}`);
  } catch (error) {
    close();
    throw error;
  }

  const user = withUserNamespace ? ['--user', '--preserve-credentials'] : [];
  return {
    folder,
    own: (ranges) => ask({ action: 'own', ranges }),
    listen: (host, port) => ask({ action: 'listen', host, port }),
    dial: (host, port) => ask({ action: 'dial', host, port }),
    async serveNames(resolve) {
      names = await ask<UdpSocket>({ action: 'bind', host: resolverAddress(), port: 53 });
      serveDns(names, resolve);
    },
    stopMakingSockets,
    enter: ({ command, args }) => ({
      command: findProgram('nsenter', searchPath) ?? 'nsenter',
      args: ['--target', String(holder.pid), ...user, '--net', '--mount', '--wd', '--', command, ...args],
    }),
    killIfOrphaned: (pid) => void holder.stdin?.write(`${pid}\n`),
    close,
  };
}

/** Makes a namespace whose commands start in `cwd`, or rejects with `CannotSeal`. */
export async function seal(cwd?: string): Promise<Sealed> {
  if (process.platform !== 'linux') throw new CannotSeal('network namespaces exist only on Linux');
  if (cwd !== undefined && !existsSync(cwd)) throw new Error(`the folder ${cwd} does not exist`);
  const searchPath = [process.env.PATH, '/usr/bin:/bin:/usr/sbin:/sbin'].filter(Boolean).join(':');
  for (const [program, source] of Object.entries(PACKAGES)) {
    if (!findProgram(program, searchPath)) throw new CannotSeal(`${program} is not installed (package ${source})`);
  }
  try {
    // In a user namespace root would lose its access to other users' files, so it takes one only if it must.
    if (process.getuid?.() !== 0) return await open(true, searchPath, cwd);
    return await open(false, searchPath, cwd).catch(() => open(true, searchPath, cwd));
  } catch (error) {
    const problem = messageOf(error);
    const isRefusal = /not permitted|permission denied/i.test(problem);
    const hint = isRefusal ? '; containers and Ubuntu 24.04 restrict user namespaces by default' : '';
    throw new CannotSeal(`no namespace could be made (${problem})${hint}`);
  }
}
