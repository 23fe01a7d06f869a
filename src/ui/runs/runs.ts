import { UsageError } from '../../base/errors.js';
import type { Report } from '../../model/report.js';
import type { LiveTarget } from '../../model/target.js';
import type { History } from '../history/history.js';
import { withWaivers } from '../project.js';
import type { RunView } from '../protocol.js';
import { type AuditSettings, auditWork } from './audit-work.js';
import { probeWork } from './probe-work.js';
import type { RunRequest } from './request.js';
import { reviewWork } from './review-work.js';
import { Run } from './run.js';
import { refuseMasked, setupToKeep } from './setup.js';
import { commandQuestion, liveTarget, readArguments, titleOf } from './targets.js';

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

  /** Those that are working or waiting for an answer. */
  get underWay(): RunView[] {
    return [...this.#runs.values()].filter((run) => run.isBusy || run.view.state === 'asking').map(({ view }) => view);
  }

  start(request: RunRequest): Run {
    const { kind, source } = request;
    refuseMasked(request);
    const target = liveTarget(source);
    if (kind === 'probe' && !target) throw new UsageError('a probe needs a command or a URL');
    if (source.from === 'files' && source.files.length === 0) throw new UsageError('choose a file first');
    if (request.args) readArguments(request.args);
    this.#makeRoom();
    const started = new Run({ kind, title: titleOf(source, target) }, async (run) => {
      const report = await this.#work(run, request, target);
      run.signal.throwIfAborted();
      return this.history.add(
        source.from === 'history' ? report : { ...report, startedWith: setupToKeep(request, target) },
      );
    });
    this.#runs.set(started.id, started);
    return started;
  }

  async #work(run: Run, request: RunRequest, target: LiveTarget | undefined): Promise<Report> {
    const { kind, source } = request;
    const { project } = this.settings;
    if (source.from === 'history') {
      return withWaivers(await reviewWork(run, (await this.history.open(source.id)).report, this.settings), project);
    }
    // The lab's command is fixed, and the page shows it beside its button.
    if (target && 'command' in target && source.from !== 'lab')
      await run.confirm(await commandQuestion(target, request));
    if (kind === 'probe' && target) return withWaivers(await probeWork(run, request, target), project);
    return auditWork(run, request, target, this.settings);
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
