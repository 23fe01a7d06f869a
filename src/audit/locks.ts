import { fileProblem, isMissing } from '../base/read-text.js';
import { toolFilter } from '../launch/tool-filter.js';
import type { FileReport } from '../model/report.js';
import { readLock } from '../pins/lock-file.js';
import { indexPins, type Lock } from '../pins/pin.js';
import { userPinFile } from '../pins/user-pins.js';
import type { PinnedServer } from '../rules/pins/input.js';
import type { AuditOptions } from './options.js';
import type { Subject } from './subject.js';

/** What a server is to be compared with. */
export type Comparison = Omit<PinnedServer, 'server'>;

export interface Locks {
  /** Those that could not be read. */
  failures: FileReport[];
  has(name: string): boolean;
  /** One for the lock file, and one for the user's own pin of this server. */
  comparisons(subject: Subject): Promise<Comparison[]>;
}

export async function openLocks(place: AuditOptions['lock'], withUserPins = false): Promise<Locks> {
  const failures: FileReport[] = [];
  function fail(file: string, error: unknown): undefined {
    if (!failures.some(({ path }) => path === file))
      failures.push({ path: file, status: 'failed', problem: fileProblem(error) });
  }

  const { path: file, enforced = true } = typeof place === 'object' ? place : { path: place };
  const lock = file ? await readLock(file, { allowPipe: enforced }).catch((error) => fail(file, error)) : undefined;
  const pinsOf = lock && indexPins(lock);

  async function userPins(names: string[]): Promise<Lock | undefined> {
    for (const own of names.map(userPinFile)) {
      const found = await readLock(own).catch((error) => (isMissing(error) ? undefined : fail(own, error)));
      if (found?.servers.length) return found;
    }
    return undefined;
  }

  return {
    failures,
    has: (name) => Boolean(pinsOf?.({ name }).length),
    async comparisons({ identity, gatewayNames }) {
      const own = withUserPins && gatewayNames ? await userPins(gatewayNames()) : undefined;
      const { allowTools: allow, denyTools: deny } = identity.protection ?? {};
      return [
        ...(pinsOf ? [{ pins: pinsOf(identity), isEnforced: enforced }] : []),
        ...(own ? [{ pins: own.servers, isEnforced: false, isToolOn: toolFilter({ allow, deny }) }] : []),
      ];
    },
  };
}
