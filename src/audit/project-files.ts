import { realpathSync } from 'node:fs';
import path from 'node:path';
import { isRegularFile } from '../inputs/walk.js';

export const LOCK_FILE = 'atalaya.lock';
export const CONFIG_FILE = 'atalaya.config.json';

/**
 * The files of this name in the current folder, and in or beside each of the audited paths. The first applies. For a
 * config such as `repo/.cursor/mcp.json`, "beside" includes `repo`.
 */
export function findProjectFiles(name: string, paths: readonly string[] = []): string[] {
  const folders = paths.flatMap((target) => {
    const beside = path.dirname(target);
    return [target, beside, ...(/^\.\w/.test(path.basename(beside)) ? [path.dirname(beside)] : [])];
  });
  const found = [...new Set(['.', ...folders])].map((folder) => path.join(folder, name)).filter(isRegularFile);
  const real = found.map((file) => realpathSync(file));
  return found.filter((_, index) => real.indexOf(real[index] ?? '') === index);
}
