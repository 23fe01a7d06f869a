import { mkdir } from 'node:fs/promises';
import path from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { codeOf } from '../base/errors.js';
import { writeError } from '../base/write-file.js';

/** Well past the 10 s after which the lock of a killed process lapses. */
const LONGEST_WAIT_MS = 60_000;

async function acquire(file: string): Promise<() => Promise<void>> {
  const { lock } = await import('proper-lockfile');
  await mkdir(path.dirname(file), { recursive: true, mode: 0o700 });
  // The library's own retries would also wait out a full disk, or a folder that is not ours.
  for (const deadline = Date.now() + LONGEST_WAIT_MS; ; await setTimeout(10 + 40 * Math.random())) {
    try {
      // A lost lock makes `release` reject. By default it would crash the process instead.
      return await lock(file, { realpath: false, lockfilePath: `${file}.busy`, onCompromised: () => {} });
    } catch (error) {
      if (codeOf(error) !== 'ELOCKED') throw error;
      if (Date.now() > deadline) throw new Error('another process has been writing it for a minute');
    }
  }
}

/** Lets one process at a time read and replace a file. A missing folder is made, for the user alone. */
export async function withFileLock<T>(file: string, work: () => Promise<T>): Promise<T> {
  const release = await acquire(file).catch((error) => Promise.reject(writeError(file, error)));
  return work().finally(() =>
    release().catch(() => Promise.reject(new Error(`another process wrote ${file} at the same time; try again`))),
  );
}
