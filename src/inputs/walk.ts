import { closeSync, type Dirent, openSync, readdirSync, readSync, realpathSync, statSync } from 'node:fs';
import path from 'node:path';
import { isMissing } from '../base/read-text.js';
import { isBundle } from './clients/bundle.js';
import { clientOfPath, isAgentFile } from './clients/discover.js';
import { isSkillFile } from './skills/read.js';

const SKIPPED_FOLDERS = new Set(['node_modules', '.git', '.venv', 'venv']);
const DATA_FILE = /\.(?:jsonc?|ya?ml|toml)$/i;
/** White space, byte order marks and the zeros of UTF-16 as Latin-1 shows them, and comments. */
const BEFORE_JSON = /^(?:[\s\xef\xbb\xbf\xfe\xff]+|\/\/.*|\/\*[\s\S]*?(?:\*\/|$))*/;

export interface Found {
  file: string;
  /** Why it was not read. */
  problem?: unknown;
  /** Its name does not suggest a catalog or a config, so leaving it unread is no gap. */
  isUnlikely?: boolean;
}

function statOf(file: string): ReturnType<typeof statSync> {
  try {
    return statSync(file);
  } catch {
    // Whoever reads it will name the cause.
    return undefined;
  }
}

export const isFolder = (file: string): boolean => statOf(file)?.isDirectory() ?? false;
export const isRegularFile = (file: string): boolean => statOf(file)?.isFile() ?? false;

export function isLikely(file: string): boolean {
  return DATA_FILE.test(file) || isBundle(file) || isAgentFile(file) || roleOf(file) !== undefined;
}

/** What a file's path makes of it, whatever it holds. */
function roleOf(file: string): string | undefined {
  return isSkillFile(file) ? 'skill' : clientOfPath(path.resolve(file));
}

/** A client loads a skill or an agent from a folder of any name. */
function isSkipped(folder: string): boolean {
  if (!SKIPPED_FOLDERS.has(path.basename(folder))) return false;
  return path.basename(path.dirname(folder)) !== 'agents' && !isRegularFile(path.join(folder, 'SKILL.md'));
}

/** A catalog may be saved under any name, and any Markdown file may be an agent's, with servers in its front matter. */
function startsLikeData(file: string): boolean {
  const head = Buffer.alloc(1024);
  const descriptor = openSync(file, 'r');
  try {
    const text = head.toString('latin1', 0, readSync(descriptor, head)).replaceAll('\0', '');
    const start = text.replace(BEFORE_JSON, '');
    return /^(?:[{[]|\/?$)/.test(start) || (start.startsWith('---') && /\.md$/i.test(file));
  } finally {
    closeSync(descriptor);
  }
}

/**
 * The files below a folder that may be catalogs, client configs or skills, in a fixed order. Links are followed only
 * within it, and last, so that a file is called by its own name unless the link's name makes something else of it.
 */
export function* candidateFiles(root: string): Generator<Found> {
  const realRoot = path.join(realpathSync(root), path.sep);
  const links: string[] = [];
  const firstNames = new Map<string, string>();
  const seen = new Set<string>();
  const isNew = (...key: unknown[]): boolean => seen.size < seen.add(key.join('\0')).size;

  function isReadAnew(file: string, real: string): boolean {
    const first = firstNames.get(real);
    if (first === undefined) firstNames.set(real, file);
    return first === undefined || (roleOf(file) !== roleOf(first) && isNew(real, roleOf(file)));
  }

  function* visit(file: string, real: string, kind: Pick<Dirent, 'isDirectory' | 'isFile'>): Generator<Found> {
    if (!kind.isDirectory()) {
      const isCandidate = isLikely(file) || (kind.isFile() && startsLikeData(file));
      if (isCandidate && isReadAnew(file, real)) yield { file };
      return;
    }
    // A client's places go by the last few names in a path, so a folder may matter again under another name.
    if (!isNew(real, ...file.split(path.sep).slice(-2))) return;
    for (const entry of readdirSync(file, { withFileTypes: true }).sort((a, b) => (a.name < b.name ? -1 : 1))) {
      const below = path.join(file, entry.name);
      if (isSkipped(below)) continue;
      if (entry.isSymbolicLink()) links.push(below);
      else yield* orProblem(below, () => visit(below, path.join(real, entry.name), entry));
    }
  }

  function* orProblem(file: string, found: () => Iterable<Found>): Generator<Found> {
    try {
      yield* found();
    } catch (problem) {
      const isUnlikely = !isLikely(file) && !isFolder(file);
      if (!(isUnlikely && isMissing(problem))) yield { file, problem, isUnlikely };
    }
  }

  function follow(link: string): Iterable<Found> {
    const real = realpathSync(link);
    if (path.join(real, path.sep).startsWith(realRoot)) return visit(link, real, statSync(real));
    if (!isNew('outside', real, path.basename(link))) return [];
    throw new Error('it is a link that leaves the folder, so it was not read. Name it to have it audited');
  }

  yield* orProblem(root, () => visit(root, realpathSync(root), statSync(root)));
  for (const link of links) yield* orProblem(link, () => follow(link));
}
