import {
  type Dirent,
  lstatSync,
  readdirSync,
  readFileSync,
  readlinkSync,
  realpathSync,
  type Stats,
  statSync,
} from 'node:fs';
import { homedir, tmpdir, userInfo } from 'node:os';
import path from 'node:path';

const MOST_LINKS = 40;

export interface Link {
  path: string;
  target: string;
}

/** A path without links, and the links that led there. */
export interface Resolved {
  real: string;
  links: Link[];
}

/** True for the folder itself too. */
export const isInside = (file: string, folder: string): boolean =>
  folder === '/' || file === folder || file.startsWith(`${folder}/`);

// Hundreds of paths are joined and taken apart at each start, and node:path takes milliseconds for that.
export const pathIn = (folder: string, name: string): string => (folder === '/' ? `/${name}` : `${folder}/${name}`);
export const pathsIn = (folder: string, names: string[]): string[] => names.map((name) => pathIn(folder, name));

/** A path, then each folder above it. */
export function upFrom(file: string): string[] {
  const all = [file];
  for (let end = file.lastIndexOf('/'); end > 0; end = file.lastIndexOf('/', end - 1)) all.push(file.slice(0, end));
  return file === '/' ? all : [...all, '/'];
}

/** To a sandbox, what cannot be looked at is the same as what is not there. */
export function ifThere<T>(look: () => T): T | undefined {
  try {
    return look();
  } catch {
    return undefined;
  }
}

export const statOf = (file: string): Stats | undefined => ifThere(() => statSync(file, { throwIfNoEntry: false }));
export const entryAt = (file: string): Stats | undefined => ifThere(() => lstatSync(file, { throwIfNoEntry: false }));
export const entriesOf = (folder: string): Dirent[] =>
  ifThere(() => readdirSync(folder, { withFileTypes: true })) ?? [];
export const textOf = (file: string): string | undefined =>
  statOf(file)?.isFile() ? ifThere(() => readFileSync(file, 'utf8')) : undefined;

/** Follows the links in an absolute path as a process would whose root folder is `root`. The end need not exist. */
export function resolveLinks(file: string, root = ''): Resolved {
  const links: Link[] = [];
  if (!root && ifThere(() => realpathSync.native(file)) === file) return { real: file, links };
  const remaining = file.split('/');
  let real = '/';
  for (let name = remaining.shift(); name !== undefined; name = remaining.shift()) {
    const next = path.join(real, name);
    if (next !== real && links.length < MOST_LINKS && entryAt(root + next)?.isSymbolicLink()) {
      const target = readlinkSync(root + next);
      links.push({ path: next, target });
      remaining.unshift(...target.split('/'));
      if (target.startsWith('/')) real = '/';
    } else real = next;
  }
  return { real, links };
}

export const realOf = (file: string): string => resolveLinks(path.resolve(file)).real;

let account: string | undefined;

/** `$HOME`, then the account's own home folder if that is another. */
export function homeFolders(): [string, ...string[]] {
  const home = realOf(homedir());
  account ??= realOf(ifThere(() => userInfo().homedir) || home);
  return account === home ? [home] : [home, account];
}

/** Tells the folders that hold far more than one job's files, and so are granted only to those who name them. */
export function tooWideCheck(): (folder: string) => boolean {
  const homes = homeFolders();
  const shared = ['/tmp', '/var/tmp', realOf(tmpdir())];
  return (folder) => shared.includes(folder) || homes.some((home) => isInside(home, folder));
}

export const expandHome = (file: string): string => file.replace(/^~(?=\/|$)/, () => homedir());

/** Always there, read-only. */
export const SYSTEM_FOLDERS = [
  ...['/usr', '/etc', '/bin', '/sbin', '/lib', '/lib32', '/lib64', '/libx32', '/sys', '/opt', '/snap'],
  ...['/nix/store', '/gnu/store', '/run/current-system', '/var/lib/ca-certificates'],
];

export const isInSystem = (file: string): boolean => SYSTEM_FOLDERS.some((folder) => isInside(file, folder));
