import pLimit from 'p-limit';
import { messageOf } from '../base/errors.js';
import type { ServerEntry } from '../inputs/clients/entry.js';
import type { SavedCatalog } from '../inputs/saved.js';
import { canonical } from '../model/canonical.js';
import { trimToLimits } from '../model/catalog-limits.js';
import type { LiveTarget } from '../model/target.js';
import type { Config } from './config-file.js';
import { reasonNotToAsk, refusalOf } from './consent.js';
import type { Input } from './inputs.js';
import type { AuditOptions, Progress } from './options.js';
import type { Reading } from './reading.js';

/** Servers mostly wait, on a download or on their backend, so this need not follow the number of cores. */
const DEFAULT_CONCURRENCY = 10;

export type OnPhase = (index: number, phase: Progress['phase'], detail?: string) => void;

/** One server to start or contact, for all the inputs that name it. */
interface Visit {
  indexes: number[];
  refusal?: Reading | undefined;
  load(): Promise<{ target: LiveTarget; secrets: string[] }>;
  reading?: Promise<Reading>;
}

function readSaved({ catalog, problems, earlier }: SavedCatalog): Reading {
  const facts = typeof earlier?.protocolVersion === 'string' ? { protocolVersion: earlier.protocolVersion } : {};
  const earlierProblem = `the earlier report says: ${String(earlier?.problem ?? earlier?.status)}`;
  if (earlier?.status === 'failed' || earlier?.status === 'not-connected') {
    return { status: earlier.status, problem: earlierProblem, ...(earlier.skipped === true && { skipped: true }) };
  }
  const all = [...(earlier?.status === 'incomplete' ? [earlierProblem] : []), ...problems, ...trimToLimits(catalog)];
  return {
    ...facts,
    catalog,
    ...(all.length > 0 ? { status: 'incomplete', problem: all.join('; ') } : { status: 'audited' }),
  };
}

function identityOf(target: LiveTarget | undefined, files: string[] = []): string {
  const defaults = target && 'command' in target ? { args: [], env: {} } : { headers: {} };
  return JSON.stringify([canonical({ ...defaults, ...target, name: undefined, transport: undefined }), files]);
}

async function loadEntry(entry: ServerEntry): ReturnType<Visit['load']> {
  const { loadTarget } = await import('../inputs/clients/read.js');
  const { target, secrets } = await loadTarget(entry);
  return { target: { ...target, name: entry.name }, secrets: [...entry.secrets, ...secrets] };
}

/**
 * Asks for all consent first, so that no prompt eats into a deadline. Then it starts reading the servers, an identical
 * one once, and returns a reading to come for each input. None of those rejects.
 */
export async function startReading(
  inputs: readonly Input[],
  options: AuditOptions,
  config: Config | undefined,
  onPhase: OnPhase,
): Promise<Promise<Reading>[]> {
  const visits = new Map<string, Visit>();
  const steps: (Reading | Visit)[] = [];

  async function planVisit(identity: string, load: Visit['load'], entry?: ServerEntry): Promise<Visit> {
    const visit = visits.get(identity) ?? {
      indexes: [],
      load,
      refusal: entry && (await refusalOf(entry, options, config)),
    };
    visits.set(identity, visit);
    visit.indexes.push(steps.length);
    return visit;
  }

  for (const input of inputs) {
    options.signal?.throwIfAborted();
    if (input.from === 'saved') steps.push(readSaved(input.saved));
    else if (input.from === 'unreadable') steps.push({ status: 'failed', problem: input.problem });
    else if (input.from === 'live') {
      const { target } = input;
      steps.push(await planVisit(`given ${identityOf(target)}`, async () => ({ target, secrets: [] })));
    } else {
      const { entry } = input;
      const identity = identityOf(entry.target, entry.files);
      steps.push(reasonNotToAsk(entry, options) ?? (await planVisit(identity, () => loadEntry(entry), entry)));
    }
  }

  async function pay({ indexes, load }: Visit): Promise<Reading> {
    const tell = (phase: Progress['phase'], detail?: string): void => {
      for (const index of indexes) onPhase(index, phase, detail);
    };
    try {
      const [{ readLive }, { target, secrets }] = await Promise.all([import('./live.js'), load()]);
      return await readLive(target, { ...options, secrets, onPhase: tell });
    } catch (error) {
      return { status: 'failed', problem: messageOf(error) };
    }
  }

  const limit = pLimit(options.concurrency ?? DEFAULT_CONCURRENCY);
  return steps.map(async (step, index) => {
    if ('status' in step) return step;
    if (step.refusal) return step.refusal;
    onPhase(index, 'waiting');
    step.reading ??= limit(pay, step);
    return step.reading;
  });
}
