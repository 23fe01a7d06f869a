import { randomBytes } from 'node:crypto';
import { lstat, open, rename, rm } from 'node:fs/promises';
import path from 'node:path';
import { codeOf } from './errors.js';
import { fileProblem } from './read-text.js';

export interface WriteOptions {
  /** Default: that of the old file, or the usual one for a new file. */
  mode?: number;
  /** `false` skips waiting for the disk, for a file that can be made again after a power cut. */
  durable?: boolean;
}

/** Keeps the system's `code`, and names the file and the cause. */
export function writeError(file: string, cause: unknown): Error {
  const problem = codeOf(cause) === 'EACCES' ? 'permission to write it was denied' : fileProblem(cause);
  return Object.assign(new Error(`${file} could not be written: ${problem}`, { cause }), { code: codeOf(cause) });
}

/**
 * Replaces a file with all of `content`, or rejects and leaves the old one. It refuses a link, which an audited
 * repository could have planted: to write through one that the user made, pass its `realpath`.
 */
export async function writeWhole(
  file: string,
  content: string | Uint8Array,
  { mode, durable = true }: WriteOptions = {},
): Promise<void> {
  const draft = path.join(path.dirname(file), `.atalaya-${randomBytes(6).toString('hex')}.tmp`);
  try {
    const old = await lstat(file).catch(() => undefined);
    if (old && !old.isFile()) throw new Error(old.isSymbolicLink() ? 'it is a link' : 'it is not a regular file');
    const wantedMode = mode ?? (old && old.mode & 0o777);
    const handle = await open(draft, 'wx', wantedMode);
    try {
      await handle.writeFile(content);
      // Only root may keep another user's ownership, and some file systems have neither owners nor modes.
      if (old) await handle.chown(old.uid, old.gid).catch(() => {});
      if (wantedMode !== undefined) await handle.chmod(wantedMode).catch(() => {});
      if (durable) await handle.sync();
    } finally {
      await handle.close();
    }
    await rename(draft, file);
  } catch (error) {
    await rm(draft, { force: true }).catch(() => {});
    throw writeError(file, error);
  }
}
