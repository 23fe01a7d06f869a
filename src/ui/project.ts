import { existsSync } from 'node:fs';
import path from 'node:path';
import { readConfigFile } from '../audit/config-file.js';
import { settle } from '../audit/merge.js';
import type { AuditOptions } from '../audit/options.js';
import { CONFIG_FILE, findProjectFiles, LOCK_FILE } from '../audit/project-files.js';
import type { Report } from '../model/report.js';
import type { Session } from './protocol.js';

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

/** Where the page saves a waiver or a pin. */
export function filesToWrite({ config, lock }: ProjectFiles): Session['project'] {
  return {
    config: { path: path.resolve(config ?? CONFIG_FILE), trusted: config !== undefined },
    lock: path.resolve(lock ?? LOCK_FILE),
  };
}

/** Applies the waivers to findings that were made outside `audit()`, and scores the servers again. */
export async function withWaivers(report: Report, project: ProjectFiles): Promise<Report> {
  const { config } = projectOptions(project);
  // Notices of unused waivers would be about findings that this run did not look for.
  return { ...settle(report, config && (await readConfigFile(config))), notices: report.notices };
}
