import type { Report, ServerReport } from '../model/report.js';
import { scoreOf } from '../model/score.js';
import { byImportance } from '../model/severity.js';
import type { Outcome } from '../rules/rule.js';
import { createMask } from '../secrets/mask.js';
import { applyWaivers, type Waivers } from './waivers.js';

/** A finding that the server has already is not repeated, and a rule that crashed leaves it incomplete. */
export function addOutcome(server: ServerReport, { findings, problems }: Outcome): void {
  const known = new Set(findings.length > 0 ? server.findings.map(({ fingerprint }) => fingerprint) : []);
  server.findings = server.findings.concat(findings.filter(({ fingerprint }) => !known.has(fingerprint)));
  if (problems.length === 0) return;
  if (server.status === 'audited') server.status = 'incomplete';
  server.problem = [...(server.problem ? [server.problem] : []), ...problems].join('; ');
}

async function judgeEachClient(report: Report): Promise<void> {
  const read = report.servers.filter(({ score, subject }) => score !== null && subject !== 'skill');
  for (const client of new Set(read.flatMap(({ client }) => client ?? []))) {
    const [{ judgeSetup }, { toListing }] = await Promise.all([
      import('../rules/setup/index.js'),
      import('../rules/listing.js'),
    ]);
    const servers = read.filter((server) => server.client === client);
    const members = servers.map(({ name, catalog, protection }) => ({
      name,
      listing: toListing(catalog, protection),
      mask: createMask(),
    }));
    const { byServer, findings, problems } = judgeSetup(client, members);
    for (const [index, server] of servers.entries()) addOutcome(server, { findings: byServer[index] ?? [], problems });
    for (const finding of findings) report.findings.push({ location: servers[0]?.location, ...finding });
  }
}

/** Applies the waivers, and then sorts and scores. It changes the findings and servers that it is given. */
export function settle(report: Report, config: Waivers | undefined): Report {
  const unapplied = config ? applyWaivers(report, config) : [];
  report.findings.sort(byImportance);
  for (const server of report.servers) {
    if (server.location) for (const finding of server.findings) finding.location ??= server.location;
    server.findings.sort(byImportance);
    if (server.score !== null) server.score = scoreOf(server.findings);
  }
  const { files: tried = [], notices: earlier = [], ...settled } = report;
  const files = [...new Map(tried.map((file) => [JSON.stringify(file), file])).values()];
  // A waiver may be for another shard, so only the merge can say that it was not applied.
  const notices = report.shard ? earlier : [...earlier, ...unapplied];
  return { ...settled, ...(files.length > 0 && { files }), ...(notices.length > 0 && { notices }) };
}

/** Finishes a report of subjects that were each judged alone, in one process or in several. */
export async function mergeSubjects(report: Report, config: Waivers | undefined): Promise<Report> {
  await judgeEachClient(report);
  return settle(report, config);
}
