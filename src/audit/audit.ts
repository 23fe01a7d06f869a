import { setImmediate } from 'node:timers/promises';
import { fileProblem } from '../base/read-text.js';
import type { Report, ServerReport } from '../model/report.js';
import type { Lock } from '../pins/file.js';
import { checkOptions } from './check-options.js';
import { mergeSubjects } from './merge.js';
import type { AuditOptions, Progress, Target } from './options.js';
import { type Plan, planAudit } from './plan.js';
import { startReading } from './visits.js';

async function openLock(file: string, plan: Plan): Promise<Lock | undefined> {
  return (await import('../pins/file.js')).readLock(file).catch((error) => {
    plan.files.push({ path: file, status: 'failed', problem: fileProblem(error) });
    return undefined;
  });
}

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
  const plan = await planAudit([targets].flat(), options);
  const lock = options.lock ? await openLock(options.lock, plan) : undefined;
  const { subjects, findings, files, notices } = plan;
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
    const server = await judgeSubject(subject, reading, lock);
    if (reviewer && server.score !== null) {
      tell(index, 'reviewing');
      await reviewer.review(server, signal);
    }
    locateFindings(subject, server);
    tell(index, 'done', { status: server.status });
    return [server];
  });
  // Nothing may be thrown while a server still runs.
  await Promise.allSettled([...readings, ...judging]);
  signal?.throwIfAborted();
  const servers = (await Promise.all(judging)).flat();
  const applied = { ...(options.lock && { lock: options.lock }), ...(config && { config: config.path }) };
  return mergeSubjects(
    { version: 1, createdAt, findings, servers, ...(files.length > 0 && { files }), applied, notices },
    config,
  );
}
