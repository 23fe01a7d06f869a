import { setImmediate } from 'node:timers/promises';
import type { Report, ServerReport } from '../model/report.js';
import { userPinsFolder } from '../pins/user-pins.js';
import { checkOptions } from './check-options.js';
import type { Config } from './config-file.js';
import type { Locks } from './locks.js';
import { mergeSubjects, settle } from './merge.js';
import type { AuditOptions, Progress, Target } from './options.js';
import { type Plan, planAudit } from './plan.js';
import { splitPlan } from './shards.js';
import { servedSkillSubjects } from './subjects/skill.js';
import { startReading } from './visits.js';

export async function openConfig({ config }: Pick<AuditOptions, 'config'>): Promise<Config | undefined> {
  return config && (await import('./config-file.js')).readConfigFile(config);
}

/** Reads and judges each subject alone. One subject can give several entries, as a server does that lists skills. */
async function examine({ subjects, options }: Plan, config?: Config, locks?: Locks): Promise<ServerReport[][]> {
  const { signal, reviewSignal } = options;
  const reviewer = options.llm && (await import('../review/index.js')).createReviewer(options.llm, options.proxyUrl);
  const proof = options.probe && (await import('./proof.js'));
  const prober = proof?.createProber(options, subjects);
  const tell = (index: number, phase: Progress['phase'], more?: Partial<Progress>): void =>
    options.onProgress?.({ index, total: subjects.length, name: subjects[index]?.identity.name ?? '', phase, ...more });
  const readings = await startReading(subjects, options, config, (index, phase, detail) =>
    tell(index, phase, detail ? { detail } : {}),
  );
  // The rules load while the servers start.
  await setImmediate();
  const rules = import('./judge.js');
  const judging = subjects.map(async (subject, index): Promise<ServerReport[]> => {
    const [reading, { judgeSubject, locateFindings }] = await Promise.all([readings[index], rules]);
    // Judging is synchronous, so each server waits its turn: timers and Ctrl-C get theirs in between.
    await setImmediate();
    if (!reading || signal?.aborted) return [];
    const standards = { locks, policy: config?.policy };
    const server = await judgeSubject(subject, reading, standards);
    if (reviewer && server.subject === 'skill')
      server.notes = [...(server.notes ?? []), 'the LLM review does not read skills'];
    else if (reviewer && server.score !== null) {
      tell(index, 'reviewing');
      await reviewer.review(server, AbortSignal.any([signal ?? [], reviewSignal ?? []].flat()));
    }
    if (prober && server.subject === 'server' && server.score !== null) proof?.addProof(server, await prober(index));
    locateFindings(subject, server);
    tell(index, 'done', { status: server.status });
    const skills = servedSkillSubjects(server, reading).map((skill) => judgeSubject(skill, skill.content, standards));
    return [server, ...(await Promise.all(skills))];
  });
  // Nothing may be thrown while a server still runs.
  await Promise.allSettled([...readings, ...judging]);
  signal?.throwIfAborted();
  return Promise.all(judging);
}

/**
 * Reads the targets and judges what they list. It calls no tool unless `probe` asks for it. A target that cannot be
 * read is named in the report; only wrong options and an aborted signal reject.
 */
export async function audit(targets: Target | readonly Target[], options: AuditOptions = {}): Promise<Report> {
  const { lock, userPins, shard } = options;
  const createdAt = new Date().toISOString();
  await checkOptions(options);
  const config = await openConfig(options);
  const locks = lock || userPins ? await (await import('./locks.js')).openLocks(lock, userPins) : undefined;
  const whole = await planAudit([targets].flat(), { ...options, isPinned: locks?.has });
  if (config && !config.trusted && config.consent.length > 0) {
    whole.notices.push(`${config.path}: its consent was not applied: only a file named with --config can give it`);
  }
  const split = shard && splitPlan(whole, shard);
  const plan = split?.plan ?? whole;
  const results = await examine(plan, config, locks);
  const report: Report = {
    version: 1,
    createdAt,
    findings: plan.findings,
    servers: results.flat(),
    files: [...plan.files, ...(locks?.failures ?? [])],
    applied: {
      ...(lock && { lock: typeof lock === 'string' ? lock : lock.path }),
      ...(config && { config: config.path }),
      ...(userPins && { userPins: userPinsFolder() }),
    },
    notices: plan.notices,
  };
  if (options.probe && !split)
    report.files?.push(...(await import('./proof.js')).toolsNotFound(report.servers, options));
  if (!split) return mergeSubjects(report, config);
  const positions = results.flatMap((servers, at) => servers.map(() => split.positions[at] ?? 0));
  const waivers = config && { config: { path: config.path, trusted: config.trusted, waivers: config.waivers } };
  return settle({ ...report, shard: { ...shard, plan: split.hash, positions, ...waivers } }, config);
}
