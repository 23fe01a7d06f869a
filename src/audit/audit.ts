import { setImmediate } from 'node:timers/promises';
import type { Report, ServerReport } from '../model/report.js';
import { userPinsFolder } from '../pins/user-pins.js';
import { checkOptions } from './check-options.js';
import { mergeSubjects } from './merge.js';
import type { AuditOptions, Progress, Target } from './options.js';
import { planAudit } from './plan.js';
import { startReading } from './visits.js';

/**
 * Reads the targets and judges what they list. It calls no tool and reads no resource. A target that cannot be read
 * is named in the report; only wrong options and an aborted signal reject.
 */
export async function audit(targets: Target | readonly Target[], options: AuditOptions = {}): Promise<Report> {
  const { signal } = options;
  const createdAt = new Date().toISOString();
  await checkOptions(options);
  const config = options.config && (await (await import('./config-file.js')).readConfigFile(options.config));
  const reviewer = options.llm && (await import('../review/index.js')).createReviewer(options.llm, options.proxyUrl);
  const locks =
    options.lock || options.userPins
      ? await (await import('./locks.js')).openLocks(options.lock, options.userPins)
      : undefined;
  const plan = await planAudit([targets].flat(), { ...options, isPinned: locks?.has });
  const { subjects, findings, notices } = plan;
  if (config && !config.trusted && config.consent.length > 0) {
    notices.push(`${config.path}: its consent was not applied: only a file named with --config can give it`);
  }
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
    const server = await judgeSubject(subject, reading, (await locks?.comparisons(subject)) ?? []);
    if (reviewer && server.score !== null) {
      tell(index, 'reviewing');
      await reviewer.review(server, AbortSignal.any([signal ?? [], options.reviewSignal ?? []].flat()));
    }
    locateFindings(subject, server);
    tell(index, 'done', { status: server.status });
    return [server];
  });
  // Nothing may be thrown while a server still runs.
  await Promise.allSettled([...readings, ...judging]);
  signal?.throwIfAborted();
  const servers = (await Promise.all(judging)).flat();
  const files = [...plan.files, ...(locks?.failures ?? [])];
  const applied = {
    ...(options.lock && { lock: typeof options.lock === 'string' ? options.lock : options.lock.path }),
    ...(config && { config: config.path }),
    ...(options.userPins && { userPins: userPinsFolder() }),
  };
  return mergeSubjects(
    { version: 1, createdAt, findings, servers, ...(files.length > 0 && { files }), applied, notices },
    config,
  );
}
