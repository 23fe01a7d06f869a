import { readdirSync } from 'node:fs';
import path from 'node:path';
import { atEachDepth, matchesName } from '../../launch/place-patterns.js';

/** A link counts as both a folder and a file. */
export function namesIn(folder: string, wanted: 'folders' | 'files'): string[] {
  try {
    return readdirSync(folder, { withFileTypes: true })
      .filter((entry) => (wanted === 'folders' ? !entry.isFile() : !entry.isDirectory()))
      .map(({ name }) => name)
      .filter((name) => name !== 'node_modules' && name !== '.git')
      .sort();
  } catch {
    return [];
  }
}

function matching(folder: string, segments: string[]): string[] {
  const wild = segments.findIndex((segment) => segment.includes('*'));
  if (wild < 0) return [path.join(folder, ...segments)];
  const parent = path.join(folder, ...segments.slice(0, wild));
  const rest = segments.slice(wild + 1);
  return namesIn(parent, rest.length > 0 ? 'folders' : 'files')
    .filter((name) => matchesName(segments[wild] ?? '', name))
    .flatMap((name) => matching(path.join(parent, name), rest));
}

/** The paths that a place stands for. A pattern that matches nothing stays as it is, so that it is listed as tried. */
export function pathsAt(folder: string, segments: string[]): string[] {
  const matches = atEachDepth(segments).flatMap((pattern) => matching(folder, pattern));
  return matches.length > 0 ? matches : [path.join(folder, ...segments)];
}
