import { fileProblem, isMissing } from '../base/read-text.js';
import type { Report } from '../model/report.js';
import { EMPTY_LOCK, readLock, withPins, writeLock } from '../pins/file.js';
import { audit } from './audit.js';
import type { AuditOptions, Target } from './options.js';

/** Records in the lock file what the targets list now. The report tells how that differs from their old pins. */
export async function pin(targets: readonly Target[], options: AuditOptions & { lock: string }): Promise<Report> {
  const old = await readLock(options.lock).catch((error) => {
    if (isMissing(error)) return undefined;
    throw new Error(`${options.lock} was left as it is, because ${fileProblem(error)}. Repair or delete it`);
  });
  const report = await audit(targets, { ...options, lock: old && options.lock });
  if (report.servers.some(({ status }) => status === 'audited')) {
    await writeLock(options.lock, withPins(old ?? EMPTY_LOCK, report.servers));
  }
  return report;
}
