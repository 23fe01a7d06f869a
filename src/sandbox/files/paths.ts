import { type Dirent, lstatSync, readdirSync, readFileSync, readlinkSync, type Stats, statSync } from 'node:fs';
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

/** A path, then each folder above it. */
export const upFrom = (file: string): string[] => (file === '/' ? [file] : [file, ...upFrom(path.dirname(file))]);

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

/** `$HOME`, then the account's own home folder if that is another. */
export function homeFolders(): [string, ...string[]] {
  const home = realOf(homedir());
  const account = realOf(ifThere(() => userInfo().homedir) || home);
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
