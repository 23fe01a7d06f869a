import type { ServerReport } from '../model/report.js';

import type { Lock } from '../pins/file.js';
import { judgeConnection } from '../rules/connection/index.js';
import { judge } from '../rules/judge-catalog.js';
import { createMask } from '../secrets/mask.js';
import { addOutcome } from './merge.js';
import type { Reading, Subject } from './subject.js';

/** All that can be said of one subject alone, as plain data. Its score is 0 until the merge, or null if nothing was read. */
export async function judgeSubject(subject: Subject, reading: Reading, lock: Lock | undefined): Promise<ServerReport> {
  const { catalog, secrets: given = [], exposure, ...outcome } = reading;
  const secrets = [...(subject.secrets ?? []), ...given];
  const mask = createMask(secrets);
  const { identity, findings = [] } = subject;
  const server: ServerReport = { ...identity, ...outcome, score: null, catalog: {}, findings, probes: [] };
  if (catalog) {
    const { name } = server;
    const { listing, capabilities, ...judgement } = judge(catalog, name, secrets);
    Object.assign(server, { score: 0, catalog: judgement.catalog, capabilities });
    addOutcome(server, judgement);
    if (exposure) addOutcome(server, judgeConnection(exposure, listing, { name, mask }));
    if (lock) addOutcome(server, (await import('../rules/pins/index.js')).judgePins(lock, server));
  }
  if (server.problem) server.problem = mask(server.problem);
  return server;
}

/** Gives findings the line of their text in a saved catalog. */
export function locateFindings({ locate }: Subject, { findings }: ServerReport): void {
  const unplaced = findings.filter(({ location }) => !location);
  locate?.(unplaced.map(({ pointer }) => pointer)).forEach((location, index) => {
    Object.assign(unplaced[index] ?? {}, { location });
  });
}
