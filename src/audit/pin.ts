import type { Finding, Report, ServerReport } from '../model/report.js';
import { atLeast } from '../model/severity.js';
import { standing } from '../model/summary.js';
import { readLockOrEmpty, updateLock } from '../pins/lock-file.js';
import { EMPTY_LOCK, withPins } from '../pins/pin.js';
import { audit } from './audit.js';
import type { AuditOptions, Target } from './options.js';

/** A pin says that a server was approved, so it must not make poison the accepted text. */
export function attacksAgainstPinning({ findings }: ServerReport): Finding[] {
  return standing(findings).filter(({ kind, severity }) => kind === 'attack' && atLeast(severity, 'high'));
}

/** Pins those of a report's servers that were read whole and hold no such attack, and gives them. */
export async function pinServers(lockFile: string, servers: readonly ServerReport[]): Promise<ServerReport[]> {
  // A probe alone does not look for attacks. Only an audit records capabilities.
  const isAudited = (server: ServerReport): boolean =>
    server.status === 'audited' && !(server.probeRun && !server.capabilities);
  const accepted = new Set(servers.filter((server) => isAudited(server) && attacksAgainstPinning(server).length === 0));
  const leftOut = servers.filter((server) => !accepted.has(server));
  if (accepted.size > 0) await updateLock(lockFile, (lock) => withPins(lock, [...accepted], leftOut));
  return [...accepted];
}

/** Records in the lock file what the targets are now. The report tells how that differs from their old pins. */
export async function pin(
  targets: readonly Target[],
  options: AuditOptions & { lock: string },
): Promise<{ report: Report; pinned: ServerReport[] }> {
  const isNew = (await readLockOrEmpty(options.lock)) === EMPTY_LOCK;
  const report = await audit(targets, {
    ...options,
    lock: isNew ? undefined : { path: options.lock, enforced: false },
  });
  return { report, pinned: await pinServers(options.lock, report.servers) };
}
