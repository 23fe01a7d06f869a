import { randomBytes } from 'node:crypto';
import { EventEmitter, once } from 'node:events';
import { messageOf } from '../../base/errors.js';
import type { FileReport } from '../../model/report.js';
import type { Question, RunStage, RunView, Step } from '../protocol.js';

/** No config was found, so there is no audit to keep. */
export class NothingFoundError extends Error {
  constructor(readonly files: FileReport[]) {
    super('no MCP client on this machine has a server configured');
  }
}

/** One audit or probe under way. It can stop to ask the user something, and a page can follow it across reloads. */
export class Run {
  readonly id = randomBytes(8).toString('hex');
  /** Settles, and never rejects, once every process that it started has ended. */
  readonly ended: Promise<void>;
  readonly #about: Pick<RunView, 'kind' | 'title'>;
  readonly #stopReviews = new AbortController();
  readonly #stop = new AbortController();
  readonly #events = new EventEmitter().setMaxListeners(0);
  #stage: RunStage = { state: 'working' };
  #steps = new Map<number, Step>();
  #revision = 0;

  /** `work` gives the id of the report that it kept. */
  constructor(about: Pick<RunView, 'kind' | 'title'>, work: (run: Run) => Promise<string>) {
    this.#about = about;
    this.ended = work(this).then(
      (auditId) => this.#enter({ state: 'done', auditId }),
      (error) => {
        const files = error instanceof NothingFoundError ? error.files : undefined;
        this.#enter(
          this.signal.aborted ? { state: 'cancelled' } : { state: 'failed', problem: messageOf(error), files },
        );
      },
    );
  }

  get signal(): AbortSignal {
    return this.#stop.signal;
  }

  /** Aborts on any cancellation, also one that keeps the rules' report. */
  get reviewSignal(): AbortSignal {
    return this.#stopReviews.signal;
  }

  get isBusy(): boolean {
    return this.#stage.state === 'working' || this.#stage.state === 'cancelling';
  }

  get view(): RunView {
    const steps = [...this.#steps].sort(([a], [b]) => a - b).map(([, step]) => step);
    return { ...this.#stage, id: this.id, ...this.#about, revision: this.#revision, steps };
  }

  #enter(stage: RunStage): void {
    this.#stage = stage;
    this.#revision++;
    this.#events.emit('change');
  }

  show(position: number, step: Step): void {
    this.#steps.set(position, step);
    this.#enter(this.#stage);
  }

  /** Waits for the positions that the user agrees to. Rejects if the run is cancelled. */
  async ask(question: Question): Promise<number[]> {
    this.signal.throwIfAborted();
    this.#steps = new Map();
    this.#enter({ state: 'asking', question });
    const [chosen] = await once(this.#events, 'answer', { signal: this.signal });
    return chosen;
  }

  /** Like `ask`, but agreeing to nothing cancels the run. */
  async confirm(question: Question): Promise<number[]> {
    const chosen = await this.ask(question);
    if (chosen.length === 0) this.#stop.abort();
    this.signal.throwIfAborted();
    return chosen;
  }

  /** False unless that revision is the open question: a second click must not agree to the next one unseen. */
  answer(revision: number, chosen: number[]): boolean {
    if (this.#stage.state !== 'asking' || revision !== this.#revision) return false;
    this.#enter({ state: 'working' });
    this.#events.emit('answer', chosen);
    return true;
  }

  /** When only the LLM is still at work, this stops the review alone, and the run ends with the rules' report. */
  cancel(): Promise<void> {
    if (this.#stage.state === 'working' || this.#stage.state === 'asking') {
      this.#enter({ state: 'cancelling' });
      const phases = new Set([...this.#steps.values()].map(({ phase }) => phase).filter((phase) => phase !== 'done'));
      if (phases.size !== 1 || !phases.has('reviewing')) this.#stop.abort();
      this.#stopReviews.abort();
    }
    return this.ended;
  }

  /** Waits until the run has moved past a revision, or the signal aborts. */
  async changedSince(revision: number, signal: AbortSignal): Promise<void> {
    if (revision === this.#revision) await once(this.#events, 'change', { signal }).catch(() => {});
  }
}
