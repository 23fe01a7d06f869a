import { mkdirSync } from 'node:fs';
import { homedir } from 'node:os';
import path from 'node:path';
import { fileURLToPath } from 'node:url';
import { dataFolder } from '../../base/data-folder.js';
import { type Grant, REASONS } from './grants.js';
import {
  homeFolders,
  isInSystem,
  isInside,
  type Link,
  realOf,
  resolveLinks,
  SYSTEM_FOLDERS,
  statOf,
  upFrom,
} from './paths.js';
import { listeningSockets, pathsIn, sensitiveAtHome, sensitiveIn } from './sensitive.js';

/** One piece of the file system that a server sees. Without a `source`, it is the same path outside. */
export type Mount = { path: string } & (
  | { kind: 'read' | 'write' | 'discard'; source?: string }
  | { kind: 'empty' | 'hidden' | 'proc' | 'dev' }
  | { kind: 'link'; target: string }
  | { kind: 'text'; text: string }
);

export interface View {
  /** Each after those that it lies in. */
  mounts: Mount[];
  /** The grants, for people to read. */
  read: string[];
  write: string[];
}

export interface ViewOptions {
  /** A folder that serves as its home. Without one, it gets an empty home that is thrown away. */
  keptHome?: string | undefined;
  discardWrites?: boolean | undefined;
  added?: Mount[];
}

/** Only a sandbox of ours has this folder. */
export const OWN_FOLDER = '/run/atalaya';

const PACKAGE_ROOT = path.resolve(fileURLToPath(import.meta.url), '../../../..');

/** Our own code, with the modules that it loads, wherever they were hoisted. */
export function ownInstallation(): string[] {
  const hoisted = upFrom(PACKAGE_ROOT).filter((folder) => path.basename(folder) === 'node_modules');
  return [...pathsIn(PACKAGE_ROOT, ['dist', 'model', 'node_modules', 'package.json']), ...hoisted];
}

/** A set of mounts, where the deepest one around a path decides what is seen there. */
class Mounts extends Map<string, Mount> {
  add(mount: Mount): void {
    this.set(mount.path, mount);
  }

  /** How the real file at a path is seen. Undefined if it is not. */
  accessTo(file: string): 'read' | 'write' | 'discard' | undefined {
    const mount = this.get(upFrom(file).find((folder) => this.has(folder)) ?? '');
    const isShared = mount?.kind === 'read' || mount?.kind === 'write' || mount?.kind === 'discard';
    return isShared && mount.source === undefined ? mount.kind : undefined;
  }

  /** A mount point cannot be renamed, so the hidden folders on the way become mount points too. */
  freeze(file: string, toPin = /\/\.[^/]*$/): void {
    if (this.accessTo(file) !== 'write') return;
    const above = upFrom(file).slice(1);
    const onTheWay = above.slice(
      0,
      above.findIndex((folder) => this.has(folder)),
    );
    for (const folder of onTheWay.slice(0, onTheWay.findLastIndex((folder) => toPin.test(folder)) + 1)) {
      this.add({ kind: 'write', path: folder });
    }
    this.add({ kind: 'read', path: file });
  }

  hide(file: string): void {
    if (!this.accessTo(file)) return;
    this.freeze(file);
    this.add({ kind: 'hidden', path: file });
  }
}

export function accessIn(mounts: Mount[], file: string): ReturnType<Mounts['accessTo']> {
  return new Mounts(mounts.map((mount) => [mount.path, mount])).accessTo(file);
}

function baseMounts({ keptHome }: ViewOptions, links: Link[]): Mounts {
  const mounts = new Mounts();
  for (const file of [...SYSTEM_FOLDERS, '/etc/resolv.conf'].filter(statOf)) {
    const resolved = resolveLinks(file);
    links.push(...resolved.links);
    if (!mounts.accessTo(resolved.real)) mounts.add({ kind: 'read', path: resolved.real });
  }
  mounts.add({ kind: 'proc', path: '/proc' });
  mounts.add({ kind: 'dev', path: '/dev' });
  // Root needs no capability to change the kernel's settings.
  mounts.add({ kind: 'read', path: '/proc/sys' });
  for (const folder of ['/tmp', '/var/tmp', '/run', OWN_FOLDER]) mounts.add({ kind: 'empty', path: folder });

  const [home] = homeFolders();
  links.push(...resolveLinks(path.resolve(homedir())).links, { path: '/var/run', target: '../run' });
  if (home !== '/')
    mounts.add(keptHome ? { kind: 'write', path: home, source: keptHome } : { kind: 'empty', path: home });
  return mounts;
}

/** The file system of one sandbox. */
export function viewOf(given: Grant[], options: ViewOptions): View {
  const links: Link[] = [];
  const mounts = baseMounts(options, links);
  const atHome = sensitiveAtHome();
  const existing = (files: string[]): string[] => files.filter(statOf).map(realOf);
  const [hidden, frozen, data] = [existing(atHome.hidden), existing(atHome.frozen), realOf(dataFolder())];

  const grants = given
    .filter((grant) => statOf(grant.path))
    .map((grant) => ({ ...grant, ...resolveLinks(grant.path) }))
    .filter(({ real }) => !isInside(real, data))
    .filter(({ real, reason }) => /named|flag/.test(reason) || !hidden.some((store) => isInside(real, store)))
    .sort((a, b) => a.real.length - b.real.length || REASONS.indexOf(a.reason) - REASONS.indexOf(b.reason));
  const byFlag = grants.filter(({ reason }) => reason === 'flag');
  for (const { real, links: followed, reason, isWritable } of grants) {
    links.push(...followed);
    const access = mounts.accessTo(real);
    const isNarrowed = byFlag.findLast((flag) => isInside(real, flag.real))?.isWritable === false;
    const isGuarded = [...hidden, ...frozen].some((place) => isInside(real, place));
    const mayWrite = isWritable && (reason === 'flag' || !(isNarrowed || isGuarded));
    // Many servers keep their files beside their code, and a probe must be able to put its own there.
    const isDiscarded = options.discardWrites && (mayWrite || (reason === 'project' && statOf(real)?.isDirectory()));
    const kind = isDiscarded ? 'discard' : mayWrite ? 'write' : 'read';
    // Moving a file from one mount to another fails, so a grant inside an equal one adds none.
    const isCovered = access === kind || (access && reason === 'project');
    const isInStore = hidden.some((store) => isInside(real, store));
    if (!isCovered || isInStore || reason === 'flag') mounts.add({ kind, path: real });
  }

  const shared = [...mounts.values()].filter((mount) => mounts.accessTo(mount.path) && !isInSystem(mount.path));
  const writable = [...mounts.keys()].filter((file) => /write|discard/.test(mounts.accessTo(file) ?? ''));
  const readable = shared.filter(({ kind }) => kind === 'read').map((mount) => mount.path);
  const found = sensitiveIn(writable, readable);
  const isGrantedBy = (reasons: RegExp, file: string): boolean =>
    grants.some(({ real, reason }) => real === file && reasons.test(reason));
  const onPath = (process.env.PATH ?? '').split(':').filter((folder) => /^\/.*\/(s?bin|shims)\/?$/.test(folder));
  const toFreeze = [
    ...frozen,
    ...existing([...atHome.clientFolders, ...found.frozen, ...onPath, ...ownInstallation()]),
  ];
  for (const file of toFreeze.sort()) if (!isGrantedBy(/flag/, file)) mounts.freeze(file);
  for (const file of [...hidden, ...existing(found.hidden)]) if (!isGrantedBy(/named|flag/, file)) mounts.hide(file);
  for (const socket of listeningSockets())
    if (statOf(socket)?.isSocket() && !isGrantedBy(/flag/, socket)) mounts.hide(socket);
  // A server that made the data folder itself could fill it with pins.
  if (mounts.accessTo(data) === 'write') mkdirSync(data, { recursive: true, mode: 0o700 });
  mounts.freeze(data, /./);
  if (statOf(data)) mounts.hide(data);

  for (const link of links)
    if (!mounts.accessTo(link.path) && !mounts.has(link.path)) mounts.add({ kind: 'link', ...link });
  for (const mount of options.added ?? []) {
    // A mount cannot lie on a link, only on what that leads to.
    const place =
      mounts.accessTo(mount.path) || mounts.has(mount.path)
        ? realOf(mount.path)
        : path.join(realOf(path.dirname(mount.path)), path.basename(mount.path));
    mounts.add({ ...mount, path: place });
  }

  const shown = [...new Set(grants.filter(({ reason }) => reason !== 'program').map(({ real }) => real))];
  const outermost = (files: string[]): string[] =>
    files.filter((file) => !files.some((other) => other !== file && isInside(file, other)));
  const write = outermost(shown.filter((file) => /write|discard/.test(mounts.accessTo(file) ?? '')));
  return {
    mounts: [...mounts.values()].sort((a, b) => a.path.length - b.path.length),
    read: outermost(shown.filter((file) => mounts.accessTo(file) === 'read' && !isInSystem(file))),
    write,
  };
}
