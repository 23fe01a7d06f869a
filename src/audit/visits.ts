import pLimit from 'p-limit';
import { messageOf } from '../base/errors.js';
import type { Config } from './config-file.js';
import { refusalOf } from './consent.js';
import type { AuditOptions, Progress } from './options.js';
import type { Reading, Subject, Visit } from './subject.js';

/** Servers mostly wait, on a download or on their backend, so this need not follow the number of cores. */
const DEFAULT_CONCURRENCY = 10;

/**
 * Asks for all consent first, so that no prompt eats into a deadline. Then it starts reading the servers, an identical
 * one once, and returns a reading to come for each subject. None of those rejects.
 */
export async function startReading(
  subjects: readonly Subject[],
  options: AuditOptions,
  config: Config | undefined,
  tell: (index: number, phase: Progress['phase'], detail?: string) => void,
): Promise<Promise<Reading>[]> {
  const visits = new Map<string, { indexes: number[]; reading?: Reading | Promise<Reading> }>();
  for (const [index, { content }] of subjects.entries()) {
    if ('status' in content) continue;
    options.signal?.throwIfAborted();
    const { key, request } = content;
    const visit = visits.get(key) ?? {
      indexes: [],
      reading: request && (await refusalOf(await request(), options, config)),
    };
    visits.set(key, visit);
    visit.indexes.push(index);
  }

  const limit = pLimit(options.concurrency ?? DEFAULT_CONCURRENCY);
  function start(visit: Visit, indexes: number[]): Promise<Reading> {
    const onPhase = (phase: Progress['phase'], detail?: string): void => {
      for (const index of indexes) tell(index, phase, detail);
    };
    onPhase('waiting');
    return limit(visit.read, { ...options, onPhase }).catch((error) => ({
      status: 'failed',
      problem: messageOf(error),
    }));
  }

  return subjects.map(async ({ content }) => {
    if ('status' in content) return content;
    const visit = visits.get(content.key) ?? { indexes: [] };
    visit.reading ??= start(content, visit.indexes);
    return visit.reading;
  });
}
