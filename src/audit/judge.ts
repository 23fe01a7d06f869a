import { describeProtection } from '../launch/protection.js';
import type { ServerReport } from '../model/report.js';
import { judgeConnection } from '../rules/connection/index.js';
import { judge } from '../rules/judge-catalog.js';
import type { Policy } from '../rules/policy/unapproved-server.js';
import { judgeAlone } from '../rules/setup/toxic-flow.js';
import { createMask, maskJson } from '../secrets/mask.js';
import type { Locks } from './locks.js';
import { addOutcome } from './merge.js';
import type { Reading, Subject } from './subjects/subject.js';

/** What the user has approved. */
interface Standards {
  locks: Locks | undefined;
  policy: Policy | undefined;
}

/** All that can be said of one subject alone, as plain data. Its score is 0 until the merge, or null if nothing was read. */
export async function judgeSubject(
  subject: Subject,
  reading: Reading,
  { locks, policy }: Standards,
): Promise<ServerReport> {
  const { catalog, secrets: given = [], exposure, notes = [], confinement, ...outcome } = reading;
  const secrets = [...(subject.secrets ?? []), ...given];
  const mask = createMask(secrets);
  const { protection } = subject.identity;
  const allNotes = [...(protection ? [describeProtection(protection)] : []), ...notes];
  const facts = maskJson(
    { ...(allNotes.length > 0 && { notes: allNotes }), ...(confinement && { confinement }) },
    mask,
  ) as Partial<ServerReport>;
  const server: ServerReport = {
    ...subject.identity,
    ...outcome,
    ...facts,
    score: null,
    catalog: {},
    findings: [],
    probes: [],
  };
  if (catalog) {
    const { name } = server;
    const { listing, capabilities, ...judgement } = judge(catalog, name, secrets, protection);
    Object.assign(server, { score: 0, catalog: judgement.catalog, capabilities });
    addOutcome(server, judgement);
    if (!server.client) addOutcome(server, judgeAlone({ name, listing, mask }));
    if (exposure) addOutcome(server, judgeConnection(exposure, listing, { name, mask }));
  }
  for (const comparison of locks && (catalog || server.launch) ? await locks.comparisons(subject) : []) {
    addOutcome(server, (await import('../rules/pins/index.js')).judgePins({ server, ...comparison }));
  }
  if (policy && server.subject === 'server') {
    const governed = { policy, name: server.name, target: subject.target, disabled: server.disabled };
    addOutcome(server, (await import('../rules/policy/index.js')).judgePolicy(governed, mask));
  }
  addOutcome(server, { findings: subject.findings ?? [], problems: [] });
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
