import type { ServerReport } from '../model/report.js';
import { judgeConnection } from '../rules/connection/index.js';
import { judge } from '../rules/judge-catalog.js';
import { createMask } from '../secrets/mask.js';
import type { Comparison } from './locks.js';
import { addOutcome } from './merge.js';
import type { Reading, Subject } from './subject.js';

/** All that can be said of one subject alone, as plain data. Its score is 0 until the merge, or null if nothing was read. */
export async function judgeSubject(
  subject: Subject,
  reading: Reading,
  comparisons: Comparison[],
): Promise<ServerReport> {
  const { catalog, secrets: given = [], exposure, ...outcome } = reading;
  const secrets = [...(subject.secrets ?? []), ...given];
  const mask = createMask(secrets);
  const server: ServerReport = { ...subject.identity, ...outcome, score: null, catalog: {}, findings: [], probes: [] };
  if (catalog) {
    const { name } = server;
    const { listing, capabilities, ...judgement } = judge(catalog, name, secrets);
    Object.assign(server, { score: 0, catalog: judgement.catalog, capabilities });
    addOutcome(server, judgement);
    if (exposure) addOutcome(server, judgeConnection(exposure, listing, { name, mask }));
  }
  for (const comparison of catalog || server.launch ? comparisons : []) {
    addOutcome(server, (await import('../rules/pins/index.js')).judgePins({ server, ...comparison }));
  }
  addOutcome(server, { findings: subject.findings ?? [], problems: [] });
  if (server.notes) server.notes = server.notes.map((note) => mask(note));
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
