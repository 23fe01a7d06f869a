import type { Finding, Report } from '../model/report.js';
import type { Config, Waiver } from './config-file.js';

function covers(waiver: Waiver, finding: Finding, server: string | undefined): boolean {
  if (waiver.fingerprint) return waiver.fingerprint === finding.fingerprint;
  return waiver.rule === finding.rule && waiver.server === server;
}

/** Marks the waived findings. Returns a line for each waiver that the user may think is in force but is not. */
export function applyWaivers(report: Report, config: Config): string[] {
  const today = new Date().toISOString().slice(0, 10);
  const notices = new Set<string>();
  const audited = new Set(report.servers.map(({ name }) => name));
  const findings: { finding: Finding; server?: string }[] = [
    ...report.findings.map((finding) => ({ finding })),
    ...report.servers.flatMap(({ name, findings }) => findings.map((finding) => ({ finding, server: name }))),
  ];
  for (const waiver of config.waivers) {
    const { reason, expires } = waiver;
    const label = `${config.path}: the waiver for ${waiver.fingerprint ?? `${waiver.rule} on ${waiver.server}`}`;
    const covered = findings.filter(({ finding, server }) => covers(waiver, finding, server));
    if (covered.length === 0 && (!waiver.server || audited.has(waiver.server)))
      notices.add(`${label} matches no finding`);
    for (const { finding } of covered) {
      if (expires && expires < today) notices.add(`${label} expired on ${expires}`);
      else if (finding.kind === 'attack' && !config.trusted) {
        notices.add(`${label} was not applied: only a file named with --config can waive an attack`);
      } else finding.waived ??= { reason, ...(expires && { expires }) };
    }
  }
  if (!config.trusted && config.consent.length > 0) {
    notices.add(`${config.path}: its consent was not applied: only a file named with --config can give it`);
  }
  return [...notices];
}
