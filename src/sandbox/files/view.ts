import { existsSync, mkdirSync } from 'node:fs';
import path from 'node:path';
import { fileURLToPath } from 'node:url';
import { dataFolder } from '../../base/data-folder.js';
import { type Grant, REASONS } from './grants.js';
import { type Access, baseMounts, type Mount, type Mounts } from './mounts.js';
import {
  homeFolders,
  isInSystem,
  isInside,
  pathsIn,
  type Resolved,
  realOf,
  resolveLinks,
  statOf,
  upFrom,
} from './paths.js';
import { type Gap, gapAt } from './planted.js';
import {
  guardedPlacesIn,
  isFrozenByName,
  listeningSockets,
  type Sensitive,
  sensitiveAtHome,
  sensitiveIn,
} from './sensitive.js';

/** The file system of one sandbox. */
export interface View {
  mounts: Mount[];
  /** The grants, for people to read. */
  read: string[];
  write: string[];
  gaps: Gap[];
}

export interface ViewOptions {
  /** A folder that serves as its home. */
  keptHome?: string | undefined;
  discardWrites?: boolean | undefined;
  alsoProtect?: string[] | undefined;
  added?: Mount[];
}

type RealGrant = Grant & Resolved;

const PACKAGE_ROOT = path.resolve(fileURLToPath(import.meta.url), '../../../..');

/** Our own code, with the modules that it loads, wherever they were hoisted. */
export function ownInstallation(): string[] {
  const hoisted = upFrom(PACKAGE_ROOT).filter((folder) => path.basename(folder) === 'node_modules');
  return [...pathsIn(PACKAGE_ROOT, ['dist', 'model', 'node_modules', 'package.json']), ...hoisted];
}

const existing = (files: string[]): string[] => files.filter(existsSync).map(realOf);
const isInAny = (file: string, folders: string[]): boolean => folders.some((folder) => isInside(file, folder));
const isByName = ({ reason }: Grant): boolean => reason === 'named' || reason === 'flag';
const outermost = (files: string[]): string[] =>
  files.filter((file) => !files.some((other) => other !== file && isInside(file, other)));

/** Who names a folder above the home folder means the real home in it, and not the server's own. */
function withHomeBelow(grant: Grant): Grant[] {
  const [home] = homeFolders();
  return isByName(grant) && isInside(path.dirname(home), realOf(grant.path))
    ? [grant, { ...grant, path: home }]
    : [grant];
}

/** `grants` come widest first, so that a narrower one has the last word. */
function addGrants(mounts: Mounts, grants: RealGrant[], { hidden, frozen }: Sensitive, discardWrites = false): void {
  const byFlag = grants.filter(({ reason }) => reason === 'flag');
  for (const { real, links, reason, isWritable } of grants) {
    const isInStore = isInAny(real, hidden);
    const isNarrowed = byFlag.findLast((flag) => isInside(real, flag.real))?.isWritable === false;
    const mayWrite =
      isWritable && (reason === 'flag' || !(isNarrowed || isInStore || isInAny(real, frozen) || isFrozenByName(real)));
    // Many servers keep their files beside their code, and a probe must be able to put its own there.
    const isDiscarded = discardWrites && (mayWrite || (reason === 'project' && statOf(real)?.isDirectory()));
    const kind: Access = isDiscarded ? 'discard' : mayWrite ? 'write' : 'read';
    const around = mounts.accessTo(real);
    // Moving a file from one mount to another fails, so a grant inside an equal one adds none.
    const isCovered = around === kind || (around && reason === 'project');
    if (!isCovered && kind === 'read') mounts.freeze(real);
    if (!isCovered || isInStore || reason === 'flag') mounts.add({ kind, path: real });
    mounts.addLinks(links);
  }
}

/** Takes back, inside the grants, what no server may change or see unless the user named that very path. */
function protect(mounts: Mounts, grants: RealGrant[], atHome: Sensitive, clientFolders: string[]): void {
  const byFlag = grants.filter(({ reason }) => reason === 'flag').map(({ real }) => real);
  const byName = grants.filter(isByName).map(({ real }) => real);
  const found = sensitiveIn(
    mounts.pathsWith('write', 'discard'),
    mounts.pathsWith('read').filter((file) => !isInSystem(file)),
  );
  const onPath = (process.env.PATH ?? '').split(':').filter((folder) => /^\/.*\/(s?bin|shims)\/?$/.test(folder));
  if (mounts.pathsWith('write').length > 0) {
    const frozen = [
      ...atHome.frozen,
      ...existing([...clientFolders, ...found.frozen, ...onPath, ...ownInstallation()]),
    ];
    for (const file of frozen.sort()) if (!byFlag.includes(file)) mounts.freeze(file);
  }
  for (const file of [...atHome.hidden, ...existing(found.hidden)]) if (!byName.includes(file)) mounts.hide(file);
  for (const socket of listeningSockets()) if (!byFlag.includes(socket)) mounts.hide(socket);
}

function hideData(mounts: Mounts, data: string): void {
  // A server that made the data folder itself could fill it with pins.
  if (mounts.accessTo(data) === 'write') mkdirSync(data, { recursive: true, mode: 0o700 });
  if (existsSync(data)) mounts.hide(data);
}

export function viewOf(given: Grant[], options: ViewOptions): View {
  const mounts = baseMounts(options.keptHome);
  const places = sensitiveAtHome();
  const atHome = { hidden: existing(places.hidden), frozen: existing(places.frozen) };
  const data = realOf(dataFolder());
  const grants = given
    .filter((grant) => existsSync(grant.path))
    .flatMap(withHomeBelow)
    .map((grant) => ({ ...grant, ...resolveLinks(grant.path) }))
    .filter((grant) => !isInside(grant.real, data) && (isByName(grant) || !isInAny(grant.real, atHome.hidden)))
    .sort((a, b) => a.real.length - b.real.length || REASONS.indexOf(a.reason) - REASONS.indexOf(b.reason));

  addGrants(mounts, grants, atHome, options.discardWrites);
  protect(mounts, grants, atHome, places.clientFolders);
  for (const file of existing(options.alsoProtect ?? [])) mounts.freeze(file);
  hideData(mounts, data);
  for (const mount of options.added ?? []) {
    // A mount cannot lie on a link that is seen inside, only on what that leads to.
    const place = path.join(realOf(path.dirname(mount.path)), path.basename(mount.path));
    mounts.add({ ...mount, path: mounts.accessTo(place) ? realOf(place) : place });
  }

  const shown = [...new Set(grants.filter(({ reason }) => reason !== 'program').map(({ real }) => real))];
  const shownAs = (...kinds: Access[]): string[] =>
    outermost(shown.filter((file) => kinds.some((kind) => kind === mounts.accessTo(file))));
  const gaps = shownAs('write').flatMap((folder) =>
    [...new Set([...guardedPlacesIn(folder), ...places.frozen.filter((place) => isInside(place, folder))])]
      .filter((place) => mounts.accessTo(place) === 'write')
      .flatMap((place) => gapAt(place, folder) ?? []),
  );
  const read = shownAs('read').filter((file) => !isInSystem(file));
  return { mounts: mounts.inOrder(), read, write: shownAs('write', 'discard'), gaps };
}
