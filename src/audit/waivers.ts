import type { Finding, Report, Shard } from '../model/report.js';
import { atLeast } from '../model/severity.js';
import type { Waiver } from '../model/waiver.js';

type Waivable = Pick<Finding, 'rule' | 'kind' | 'severity' | 'fingerprint'>;
export type Waivers = NonNullable<Shard['config']>;

function covers(waiver: Waiver, finding: Waivable, server: string | undefined): boolean {
  if (waiver.fingerprint) return waiver.fingerprint === finding.fingerprint;
  return waiver.rule === finding.rule && waiver.server === server;
}

/** Why a waiver that covers a finding does not apply, as the end of a sentence. */
function obstacleTo({ expires }: Waiver, { kind, severity }: Waivable, { trusted }: Waivers): string | undefined {
  if (expires && expires < new Date().toISOString().slice(0, 10)) return `expired on ${expires}`;
  if (trusted || (kind !== 'attack' && !atLeast(severity, 'high'))) return undefined;
  return 'was not applied: only a file named with --config can waive an attack, or anything high or critical';
}

export function waiverFor(finding: Waivable, server: string | undefined, config: Waivers): Waiver | undefined {
  return config.waivers.find((waiver) => covers(waiver, finding, server) && !obstacleTo(waiver, finding, config));
}

/** Marks the waived findings. Returns a line for each waiver that the user may think is in force but is not. */
export function applyWaivers(report: Report, config: Waivers): string[] {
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
    if (covered.length === 0 && (!waiver.server || audited.has(waiver.server))) {
      notices.add(`${label} matches no finding`);
    }
    for (const { finding } of covered) {
      const obstacle = obstacleTo(waiver, finding, config);
      if (obstacle) notices.add(`${label} ${obstacle}`);
      else finding.waived ??= { reason, ...(expires && { expires }) };
    }
  }
  return [...notices];
}
