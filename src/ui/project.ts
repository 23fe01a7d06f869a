import { existsSync } from 'node:fs';
import type { AuditOptions } from '../audit/options.js';
import { CONFIG_FILE, findProjectFiles, LOCK_FILE } from '../audit/project-files.js';

/** The files that `atalaya ui` was given. They need not exist until the first waiver or pin. */
export interface ProjectFiles {
  config?: string;
  lock?: string;
}

/** As for `atalaya audit`: a file that was named is trusted and enforced, and one that was merely found is not. */
export function projectOptions(
  { config, lock }: ProjectFiles,
  paths: string[] = [],
): Pick<AuditOptions, 'config' | 'lock'> {
  const [configFile] = config ? [config].filter(existsSync) : findProjectFiles(CONFIG_FILE, paths);
  const [lockFile] = lock ? [lock].filter(existsSync) : findProjectFiles(LOCK_FILE, paths);
  return {
    ...(configFile && { config: { path: configFile, trusted: config !== undefined } }),
    ...(lockFile && { lock: { path: lockFile, enforced: lock !== undefined } }),
  };
}
