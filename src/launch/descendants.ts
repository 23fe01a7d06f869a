import { readdirSync, readFileSync } from 'node:fs';

/** Inherited by everything that a server starts, and unique to one start. */
export const TREE_VARIABLE = 'ATALAYA_PROCESS_TREE';

function readProc(pid: number | string, file: string): string {
  try {
    return readFileSync(`/proc/${pid}/${file}`, 'latin1');
  } catch {
    // It has just ended, or belongs to another user.
    return '';
  }
}

function statOf(pid: number | string): { pid: number; parent: number; started: number } {
  const stat = readProc(pid, 'stat');
  const afterName = stat.slice(stat.lastIndexOf(')') + 2).split(' ');
  return { pid: Number(pid), parent: Number(afterName[1]), started: Number(afterName[19]) };
}

const allProcesses = (): ReturnType<typeof statOf>[] =>
  readdirSync('/proc')
    .filter((name) => /^\d+$/.test(name))
    .map(statOf);

/** On Linux, the oldest child of a process. Not every kernel lists children. */
export function childOf(parent: number | undefined): number | undefined {
  if (parent === undefined) return undefined;
  const listed = Number.parseInt(readProc(parent, `task/${parent}/children`), 10);
  return (
    listed ||
    allProcesses()
      .sort((a, b) => a.started - b.started)
      .find((other) => other.parent === parent)?.pid
  );
}

/**
 * On Linux, the processes that a server started, also those that left its process group: found by their parent or,
 * once that has ended, by the variable that they inherited. `root` is absent when the server itself has ended.
 */
export function descendantsOf(root: number | undefined, treeId: string): number[] {
  if (process.platform !== 'linux') return [];
  const ownStart = statOf('self').started;
  const younger = allProcesses().filter(({ started }) => started >= ownStart);
  const marked = younger.filter(({ pid }) => readProc(pid, 'environ').includes(`${TREE_VARIABLE}=${treeId}`));
  const tree = new Set([...(root === undefined ? [] : [root]), ...marked.map(({ pid }) => pid)]);
  for (const member of tree) {
    for (const { pid, parent } of younger) if (parent === member) tree.add(pid);
  }
  return [...tree].filter((pid) => pid !== root);
}
