/** One clock for a whole fetch, joined with the caller's signal. */
export class Deadline {
  readonly #controller = new AbortController();
  readonly #timer: NodeJS.Timeout;
  readonly #caller: AbortSignal | undefined;
  readonly #follow = (): void => this.#stop(this.#caller?.reason);
  #interrupt: ((reason: unknown) => void) | undefined;

  constructor(ms: number, expired: () => Error, caller: AbortSignal | undefined) {
    caller?.throwIfAborted();
    this.#caller = caller;
    caller?.addEventListener('abort', this.#follow);
    this.#timer = setTimeout(() => {
      try {
        this.#stop(expired());
      } catch (listenerError) {
        this.#stop(listenerError);
      }
    }, ms);
  }

  get signal(): AbortSignal {
    return this.#controller.signal;
  }

  /** Waits for one step at a time. undici alone would notice the signal only once it has a connection. */
  race<T>(step: Promise<T>): Promise<T> {
    return new Promise((resolve, reject) => {
      this.#interrupt = reject;
      if (this.signal.aborted) reject(this.signal.reason);
      step.then(resolve, reject);
    });
  }

  /** A body that nobody reads must not keep the process alive. */
  unref(): void {
    this.#timer.unref();
  }

  end(): void {
    clearTimeout(this.#timer);
    this.#caller?.removeEventListener('abort', this.#follow);
  }

  #stop(reason: unknown): void {
    this.end();
    this.#interrupt?.(reason);
    this.#controller.abort(reason);
  }
}
