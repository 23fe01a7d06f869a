import { describeProtection } from '../launch/protection.js';
import type { Catalog } from '../model/catalog.js';
import type { ServerReport } from '../model/report.js';
import type { Confinement } from '../model/sandbox.js';
import { judgeConnection } from '../rules/connection/index.js';
import type { Exposure } from '../rules/connection/input.js';
import { judge } from '../rules/judge-catalog.js';
import type { Policy } from '../rules/policy/unapproved-server.js';
import { judgeAlone } from '../rules/setup/toxic-flow.js';
import { createMask, maskJson } from '../secrets/mask.js';
import type { Locks } from './locks.js';
import { addOutcome } from './merge.js';
import type { Reading, Subject } from './subject.js';

/** What the user has approved. */
interface Standards {
  locks: Locks | undefined;
  policy: Policy | undefined;
}

function judgeCatalog(server: ServerReport, catalog: Catalog, exposure: Exposure | undefined, secrets: string[]): void {
  const { name, client, protection } = server;
  const mask = createMask(secrets);
  const { listing, capabilities, ...judgement } = judge(catalog, name, secrets, protection);
  Object.assign(server, { score: 0, catalog: judgement.catalog, capabilities });
  addOutcome(server, judgement);
  if (!client) addOutcome(server, judgeAlone({ name, listing, mask }));
  if (exposure) addOutcome(server, judgeConnection(exposure, listing, { name, mask }));
}

/** All that can be said of one subject alone, as plain data. Its score is 0 until the merge, or null if nothing was read. */
export async function judgeSubject(
  subject: Subject,
  reading: Reading,
  { locks, policy }: Standards,
): Promise<ServerReport> {
  const { catalog, skill, skills, exposure, secrets: given = [], notes: own = [], ...facts } = reading;
  const { identity } = subject;
  const secrets = [...(subject.secrets ?? []), ...given];
  const mask = createMask(secrets);
  const notes = [...(identity.protection ? [describeProtection(identity.protection)] : []), ...own].map((note) =>
    mask(note),
  );
  const server: ServerReport = {
    ...identity,
    ...facts,
    ...(notes.length > 0 && { notes }),
    score: null,
    catalog: {},
    findings: [],
    probes: [],
  };
  if (server.confinement) server.confinement = maskJson(server.confinement, mask) as Confinement;
  if (catalog) judgeCatalog(server, catalog, exposure, secrets);
  if (skill) {
    const judgement = (await import('../rules/skills/index.js')).judgeSkill(skill, secrets);
    addOutcome(Object.assign(server, { score: 0, catalog: judgement.catalog }), judgement);
  }
  if (server.package) {
    addOutcome(
      server,
      (await import('../rules/packages/index.js')).judgePackage(server.package, { name: server.name, mask }),
    );
  }
  for (const comparison of locks && (server.score !== null || server.launch) ? await locks.comparisons(subject) : []) {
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
