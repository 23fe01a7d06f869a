import { readdirSync } from 'node:fs';
import path from 'node:path';
import { matchesName } from '../../launch/clients.js';

function namesIn(folder: string, wantsFolders: boolean): string[] {
  try {
    const entries = readdirSync(folder, { withFileTypes: true });
    return entries.filter((entry) => (wantsFolders ? !entry.isFile() : !entry.isDirectory())).map(({ name }) => name);
  } catch {
    return [];
  }
}

/** The paths that a place stands for. A pattern that matches nothing stays as it is, so that it is listed as tried. */
export function pathsAt(folder: string, segments: string[]): string[] {
  const wild = segments.findIndex((segment) => segment.includes('*'));
  const literal = [path.join(folder, ...segments)];
  if (wild < 0) return literal;
  const parent = path.join(folder, ...segments.slice(0, wild));
  const rest = segments.slice(wild + 1);
  const matches = namesIn(parent, rest.length > 0).filter((name) => matchesName(segments[wild] ?? '', name));
  return matches.length > 0 ? matches.sort().flatMap((name) => pathsAt(path.join(parent, name), rest)) : literal;
}
