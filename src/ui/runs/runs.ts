import { UsageError } from '../../base/errors.js';
import type { History } from '../history/history.js';
import { type AuditSettings, auditWork } from './audit-work.js';
import { probeWork } from './probe-work.js';
import type { RunRequest } from './request.js';
import { Run } from './run.js';
import { commandQuestion, liveTarget } from './targets.js';

/** An unanswered run holds its secrets and uploads in memory, so old ones are dropped. */
const MOST_KEPT = 20;

export class Runs {
  readonly #runs = new Map<string, Run>();

  constructor(
    private readonly history: History,
    private readonly settings: AuditSettings,
  ) {}

  get(id: string): Run | undefined {
    return this.#runs.get(id);
  }

  start(request: RunRequest): Run {
    const target = liveTarget(request.source);
    const probed = request.kind === 'probe' ? target : undefined;
    if (request.kind === 'probe' && !probed) throw new UsageError('a probe needs a command or a URL');
    this.#makeRoom();
    const started = new Run(request.kind, async (run) => {
      // The lab's command is fixed, and the page shows it beside its button.
      if (target && 'command' in target && request.source.from !== 'lab') await run.confirm(commandQuestion(target));
      const report = await (probed ? probeWork(run, request, probed) : auditWork(run, request, target, this.settings));
      run.signal.throwIfAborted();
      return this.history.add(report);
    });
    this.#runs.set(started.id, started);
    return started;
  }

  #makeRoom(): void {
    if (this.#runs.size < MOST_KEPT) return;
    const oldest = [...this.#runs.values()].find((run) => !run.isBusy);
    if (!oldest)
      throw new UsageError(`${MOST_KEPT} audits are running, which is the limit. Wait for one, or cancel it`);
    void oldest.cancel();
    this.#runs.delete(oldest.id);
  }

  async cancelAll(): Promise<void> {
    await Promise.all([...this.#runs.values()].map((run) => run.cancel()));
  }
}
