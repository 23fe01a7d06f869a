import { once } from 'node:events';
import { Worker } from 'node:worker_threads';
import pLimit from 'p-limit';
import { codeOf } from '../../base/errors.js';
import { clip, reveal } from '../../base/reveal.js';
import { type Job, type Outcome, PageError } from './jobs.js';

const MOST_AT_ONCE = 4;
const HEAP_MB = 512;
// The heap limit does not count buffers, which is where a compressed stream in a PDF grows.
const MOST_GROWTH_BYTES = 768 * 2 ** 20;
const WATCH_MS = 25;
const IDLE_MS = 60_000;

const SUBJECTS: Record<Job['kind'], string> = { html: 'the page', pdf: 'the PDF', robots: 'robots.txt' };

/** Parses in threads, because only a thread can be stopped in the middle of a loop. */
export class Parsers {
  readonly #queue = pLimit(MOST_AT_ONCE);
  /** One thread stays warm for a while, since loading the parsers takes longer than most pages. */
  #spare: { worker: Worker; retirement: NodeJS.Timeout } | undefined;

  run(job: Job, signal: AbortSignal): Promise<string> {
    return new Promise((resolve, reject) => {
      signal.throwIfAborted();
      // The deadline holds in the queue too.
      signal.addEventListener('abort', () => reject(signal.reason), { once: true });
      this.#queue(() => this.#perform(job, signal)).then(resolve, reject);
    });
  }

  async #perform(job: Job, signal: AbortSignal): Promise<string> {
    signal.throwIfAborted();
    const worker = this.#take();
    const ceiling = process.memoryUsage.rss() + MOST_GROWTH_BYTES;
    const tooLarge = new PageError(`reading ${SUBJECTS[job.kind]} takes too much memory`);
    const watch = setInterval(() => process.memoryUsage.rss() > ceiling && worker.emit('error', tooLarge), WATCH_MS);
    let outcome: Outcome;
    try {
      worker.postMessage(job);
      [outcome] = await once(worker, 'message', { signal });
    } catch (error) {
      clearInterval(watch);
      await worker.terminate();
      throw codeOf(error) === 'ERR_WORKER_OUT_OF_MEMORY' ? tooLarge : error;
    }
    clearInterval(watch);
    this.#keep(worker);
    if ('text' in outcome) return outcome.text;
    throw new PageError(`${SUBJECTS[job.kind]} could not be read: ${reveal(clip(outcome.problem, 120))}`);
  }

  #take(): Worker {
    const spare = this.#spare;
    this.#spare = undefined;
    clearTimeout(spare?.retirement);
    if (spare) return spare.worker;
    const worker = new Worker(new URL('./worker.js', import.meta.url), {
      resourceLimits: { maxOldGenerationSizeMb: HEAP_MB },
      // Keeps what a parser prints out of our own stdout, which carries the protocol.
      stdout: true,
    });
    worker.on('error', () => this.#retire(worker)).unref();
    return worker;
  }

  #keep(worker: Worker): void {
    if (this.#spare) this.#retire(this.#spare.worker);
    worker.unref();
    this.#spare = { worker, retirement: setTimeout(() => this.#retire(worker), IDLE_MS).unref() };
  }

  #retire(worker: Worker): void {
    if (this.#spare?.worker === worker) {
      clearTimeout(this.#spare.retirement);
      this.#spare = undefined;
    }
    void worker.terminate();
  }
}
