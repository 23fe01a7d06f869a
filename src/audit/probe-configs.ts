import { messageOf } from '../base/errors.js';
import type { Report, ServerReport } from '../model/report.js';
import { allFindings } from '../model/summary.js';
import type { Waiver } from '../model/waiver.js';
import { openConfig } from './audit.js';
import type { Config } from './config-file.js';
import { refusalOf } from './consent.js';
import { settle } from './merge.js';
import type { AuditOptions, Target } from './options.js';
import { planAudit } from './plan.js';
import { createProber, toolsNotFound } from './proof.js';
import type { Reading, Subject } from './subject.js';
import type { Waivers } from './waivers.js';

function isFor(report: Report, { fingerprint, rule }: Waiver): boolean {
  return allFindings(report).some((finding) => finding.fingerprint === fingerprint || finding.rule === rule);
}

/** Also for the report of one command or URL. */
export function withWaivers(report: Report, config: Waivers | undefined): Report {
  // The others are for an audit, and would be said to match no finding.
  const own = config && { ...config, waivers: config.waivers.filter((waiver) => isFor(report, waiver)) };
  return settle({ ...report, applied: { ...(config && { config: config.path }) } }, own);
}

async function reasonNotToProbe(
  content: Subject['content'],
  options: AuditOptions,
  config?: Config,
): Promise<Reading | undefined> {
  if ('status' in content) return content.catalog ? undefined : content;
  return content.load && content.request && refusalOf(await content.request(), options, config);
}

/** Probes the servers of client configs, with an audit's consent and waivers, and reports only what was proven. */
export async function probeConfigs(targets: readonly Target[], options: AuditOptions): Promise<Report> {
  const createdAt = new Date().toISOString();
  const config = await openConfig(options);
  const plan = await planAudit(targets, options);
  const subjects = plan.subjects.filter(({ identity }) => identity.subject === 'server');
  const prober = createProber({ ...options, probe: { ...options.probe, amongOthers: subjects.length > 1 } }, subjects);
  const servers: ServerReport[] = [];
  for (const [index, { identity, content }] of subjects.entries()) {
    const { launch, ...named } = identity;
    const outcome = (await reasonNotToProbe(content, options, config)) ?? (await prober(index).catch(messageOf));
    options.signal?.throwIfAborted();
    const result =
      typeof outcome === 'string' ? ({ status: 'failed', problem: `not probed: ${outcome}` } as const) : outcome;
    servers.push({ score: null, catalog: {}, findings: [], probes: [], ...result, ...named });
    options.onProgress?.({ index, total: subjects.length, name: named.name, phase: 'done' });
  }
  return withWaivers(
    { version: 1, createdAt, findings: [], servers, files: [...plan.files, ...toolsNotFound(servers, options)] },
    config,
  );
}
