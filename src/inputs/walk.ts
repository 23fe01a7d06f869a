import { readdirSync } from 'node:fs';
import path from 'node:path';
import { clientOfPath } from './clients/discover.js';

const SKIPPED_FOLDERS = new Set(['node_modules', '.git', '.venv', 'venv']);

/** The files below a folder that may be catalogs or client configs, in a fixed order. Links to folders are not followed. */
export function* candidateFiles(
  folder: string,
  onUnreadable: (folder: string, error: unknown) => void,
): Generator<string> {
  try {
    const entries = readdirSync(folder, { withFileTypes: true }).sort((a, b) => (a.name < b.name ? -1 : 1));
    for (const entry of entries) {
      const file = path.join(folder, entry.name);
      if (entry.isDirectory()) {
        if (!SKIPPED_FOLDERS.has(entry.name)) yield* candidateFiles(file, onUnreadable);
      } else if (/\.jsonc?$/i.test(entry.name) || clientOfPath(path.resolve(file))) yield file;
    }
  } catch (error) {
    onUnreadable(folder, error);
  }
}
