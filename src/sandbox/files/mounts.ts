import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import path from 'node:path';
import { homeFolders, type Link, resolveLinks, SYSTEM_FOLDERS, upFrom } from './paths.js';

/** One piece of the file system that a server sees. Without a `source`, it is the same path outside. */
export type Mount = { path: string } & (
  | { kind: Access; source?: string }
  | { kind: 'empty' | 'hidden' | 'proc' | 'dev' }
  | { kind: 'link'; target: string }
  | { kind: 'text'; text: string }
);

/** `discard` can be written to, and nothing of that reaches the real files. */
export type Access = 'read' | 'write' | 'discard';

/** Only a sandbox of ours has this folder. */
export const OWN_FOLDER = '/run/atalaya';

/** A set of mounts, where the deepest one around a path decides what is seen there. */
export class Mounts {
  readonly #byPath = new Map<string, Mount>();
  readonly #links: Link[] = [];

  constructor(mounts: Mount[] = []) {
    for (const mount of mounts) this.add(mount);
  }

  add(mount: Mount): void {
    this.#byPath.set(mount.path, mount);
  }

  /** These are made again inside, unless the real ones can be seen there. */
  addLinks(links: Link[]): void {
    this.#links.push(...links);
  }

  /** How the real file at a path is seen. Undefined if it is not. */
  accessTo(file: string): Access | undefined {
    const mount = this.#byPath.get(upFrom(file).find((folder) => this.#byPath.has(folder)) ?? '');
    const isShared = mount?.kind === 'read' || mount?.kind === 'write' || mount?.kind === 'discard';
    return isShared && mount.source === undefined ? mount.kind : undefined;
  }

  /** The mount points at which real files are seen in one of these ways. */
  pathsWith(...kinds: Access[]): string[] {
    return [...this.#byPath.keys()].filter((file) => kinds.some((kind) => kind === this.accessTo(file)));
  }

  /** Makes a file read-only. A mount point cannot be renamed, so the folders on the way become mount points too. */
  freeze(file: string): void {
    if (this.accessTo(file) !== 'write') return;
    for (const step of upFrom(file)) {
      if (this.#byPath.has(step)) break;
      this.add({ kind: 'write', path: step });
    }
    this.add({ kind: 'read', path: file });
  }

  hide(file: string): void {
    if (!this.accessTo(file)) return;
    this.freeze(file);
    this.add({ kind: 'hidden', path: file });
  }

  /** Each after those that it lies in. */
  inOrder(): Mount[] {
    for (const link of this.#links) {
      if (!this.accessTo(link.path) && !this.#byPath.has(link.path)) this.add({ kind: 'link', ...link });
    }
    return [...this.#byPath.values()].sort((a, b) => a.path.length - b.path.length);
  }
}

/** What every sandbox has. Without `keptHome`, its home is empty and thrown away. */
export function baseMounts(keptHome: string | undefined): Mounts {
  const mounts = new Mounts([
    { kind: 'proc', path: '/proc' },
    // Root needs no capability to change the kernel's settings.
    { kind: 'read', path: '/proc/sys' },
    { kind: 'dev', path: '/dev' },
    ...['/tmp', '/var/tmp', '/run', OWN_FOLDER].map((folder): Mount => ({ kind: 'empty', path: folder })),
  ]);
  for (const file of [...SYSTEM_FOLDERS, '/etc/resolv.conf'].filter(existsSync)) {
    const { real, links } = resolveLinks(file);
    mounts.addLinks(links);
    if (!mounts.accessTo(real)) mounts.add({ kind: 'read', path: real });
  }
  const [home] = homeFolders();
  mounts.addLinks([...resolveLinks(path.resolve(homedir())).links, { path: '/var/run', target: '../run' }]);
  if (home !== '/')
    mounts.add(keptHome ? { kind: 'write', path: home, source: keptHome } : { kind: 'empty', path: home });
  return mounts;
}
