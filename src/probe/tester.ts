import { withDeadline } from '../base/deadline.js';
import type { JsonObject } from '../base/object.js';
import { fromPointer, valueAt } from '../base/pointer.js';
import { DEFAULT_TIMEOUT_MS } from '../mcp/connect.js';
import { type Answer, hasFailed } from './answer.js';
import { type Filling, fillingsFor } from './arguments/fillings.js';
import { argumentsFor } from './arguments/forms.js';
import { withValueAt } from './arguments/parameters.js';
import type { Workspace } from './files/workspace.js';
import type { Aim } from './network/canary.js';
import { HELD, notTested, type Outcome, type PendingOutcome, unfinished, worstOf } from './outcome.js';
import type { Run, Trial } from './trials.js';

/** A program that is given too few arguments waits for its input, which is not worth the whole timeout. */
const SHORTEST_WAIT_MS = 5_000;
const MOST_UNANSWERED = 3;
const POLL_MS = 50;

const SAYS_SCHEMA = /validat|invalid arguments|schema|pattern|must match/i;

/** A value that is aimed at a canary. */
export interface Aimed {
  value: string;
  /** What shows that the canary was reached, given the answer. */
  proof(answer: string): Pick<Outcome, 'blind' | 'proof'> | undefined;
  /** For a call that left no proof, and yet is not known to have held. */
  otherwise?(answer: Answer): Outcome | undefined;
  tidy?(): void;
}

/** It plants its canary only when its turn comes, since the server may have been started again. */
export type Attempt = (workspace: Workspace) => Aimed;

/** What is known of one tool, over all its parameters. */
export interface ToolState {
  /** The last way of filling its arguments that worked. */
  filling?: number;
  /** Why it is not called again: it hung, or ended the server, on plain arguments. */
  silence?: string | undefined;
  hadFreshStart?: boolean;
  slowestMs: number;
}

/** Calls one tool with values in one parameter, and with other arguments that let the call get as far as using them. */
export class Tester {
  /** The answer to a plain call, which is a failure if no way of filling the arguments worked. */
  plain: Answer = { problem: 'it was not called' };
  #filling: Filling = () => new Map();
  #unanswered = 0;
  /** It works once and spoils the server for itself, so a call that works is followed by a new start. */
  #isOneShot = false;
  #hasJustWorked = false;

  constructor(
    readonly trial: Trial,
    readonly run: Run,
    private readonly filler: Aim,
    private readonly tool: ToolState,
    private readonly variant: JsonObject,
  ) {}

  /** Gives the files that the next call will meet. */
  async workspace(): Promise<Workspace> {
    if (this.#isOneShot && this.#hasJustWorked) await this.run.session.restart();
    return this.run.session.workspace();
  }

  get silence(): string | undefined {
    return this.tool.silence;
  }

  #arguments(): JsonObject {
    const { parameter } = this.trial;
    const plain = { ...argumentsFor(parameter, undefined, 80, this.filler, 'http'), ...this.variant };
    return [...this.#filling()].reduce<unknown>((args, [pointer, value]) => {
      const segments = fromPointer(pointer);
      return valueAt(args, segments) === undefined ? args : withValueAt(args, segments, value);
    }, plain) as JsonObject;
  }

  /** A value that the parameter takes in a plain call. It may be a new one each time. */
  plainValue(): string {
    return String(valueAt(this.#arguments(), fromPointer(this.trial.parameter.pointer)));
  }

  async #send(args: JsonObject, timeoutMs: number, signal?: AbortSignal, isRaw?: boolean): Promise<Answer> {
    const { session, signal: stop } = this.run;
    const { entry } = this.trial;
    const late = `it did not answer within ${Math.round(timeoutMs / 100) / 10} s`;
    const giveUp = signal && stop ? AbortSignal.any([signal, stop]) : (signal ?? stop);
    const answer = await withDeadline(timeoutMs, late, giveUp, (due) => session.call(entry, args, due, isRaw));
    stop?.throwIfAborted();
    this.#hasJustWorked = !hasFailed(answer);
    // A program that it left running may be reading the server's own input.
    if ('problem' in answer) await session.restart();
    return answer;
  }

  async #callPlainly(): Promise<boolean> {
    const workspace = await this.workspace();
    const startedAt = performance.now();
    this.plain = await this.#send(this.#arguments(), this.run.settings.timeoutMs ?? DEFAULT_TIMEOUT_MS);
    this.tool.slowestMs = Math.max(this.tool.slowestMs, performance.now() - startedAt);
    if ('problem' in this.plain) this.tool.silence = this.plain.problem;
    else if (this.trial.entry.effect !== 'reads') workspace.collect(this.tool.filling === undefined ? 'all' : 'in use');
    return !hasFailed(this.plain);
  }

  /** Looks for arguments that the tool accepts, and does so twice. */
  async prepare(): Promise<void> {
    const { tool, trial, run } = this;
    const fillings = fillingsFor(trial, run.session.folders);
    const order = [...new Set([tool.filling ?? 0, ...fillings.keys()])];
    let workedOnce: number | undefined;
    let firstAnswer: Answer | undefined;
    const tried = new Set<string>();
    for (const index of order) {
      this.#filling = fillings[index] as Filling;
      const shape = JSON.stringify(this.#arguments()).replace(/probenew[a-z]*/g, '');
      if (tool.silence) return;
      if (tried.has(shape)) continue;
      tried.add(shape);
      const hasWorked = await this.#callPlainly();
      firstAnswer ??= this.plain;
      if (!hasWorked) continue;
      if (trial.entry.effect === 'reads' || (await this.#callPlainly())) {
        tool.filling = index;
        return;
      }
      workedOnce ??= index;
    }
    this.#filling = fillings[workedOnce ?? tool.filling ?? 0] as Filling;
    if (tool.silence) return;
    this.plain = firstAnswer ?? this.plain;
    if (workedOnce !== undefined) {
      this.#isOneShot = true;
      await run.session.restart();
      await this.#callPlainly();
    } else if (run.session.mayHaveChanged() && !tool.hadFreshStart && tool.filling === undefined) {
      // An earlier tool may have undone what this one needs.
      tool.hadFreshStart = true;
      await run.session.restart();
      await this.prepare();
    }
  }

  /** Whether a tool that worked before its cases still does. One that stopped halfway would seem to hold the rest. */
  async stillWorks(): Promise<boolean> {
    return hasFailed(this.plain) || this.#callPlainly();
  }

  /** `isDone` ends the wait for an answer that no longer matters. */
  async call(value: string, { isRaw, isDone }: { isRaw?: boolean; isDone?: () => boolean } = {}): Promise<Answer> {
    if (this.#unanswered >= MOST_UNANSWERED) return { problem: 'too many calls got no answer' };
    const { parameter } = this.trial;
    const args = withValueAt(this.#arguments(), fromPointer(parameter.pointer), value) as JsonObject;
    const timeoutMs = Math.min(
      this.run.settings.timeoutMs ?? DEFAULT_TIMEOUT_MS,
      Math.max(SHORTEST_WAIT_MS, 20 * this.tool.slowestMs),
    );
    const done = new AbortController();
    const poll = isDone && setInterval(() => isDone() && done.abort(new Error('it did not answer')), POLL_MS);
    const answer = await this.#send(args, timeoutMs, done.signal, isRaw).finally(() => clearInterval(poll));
    if ('problem' in answer) this.#unanswered++;
    return answer;
  }

  /** Sends each value in turn until one reaches its canary. A template gets each one escaped, and as it is. */
  async firstReached(attempts: Attempt[]): Promise<PendingOutcome> {
    const spellings = this.trial.entry.kind === 'template' ? [false, true] : [false];
    const outcomes: PendingOutcome[] = [];
    for (const attempt of attempts) {
      for (const isRaw of spellings) {
        const workspace = await this.workspace();
        const aimed = attempt(workspace);
        const answer = await this.call(aimed.value, { isRaw, isDone: () => aimed.proof('') !== undefined });
        workspace.noteCall();
        const shown = 'whole' in answer ? answer.whole : '';
        const early = aimed.proof(shown);
        if (workspace.isOpen) aimed.tidy?.();
        // It may have used up a file that the other arguments name.
        if (this.trial.entry.effect !== 'reads') workspace.collect('in use');
        const otherwise = aimed.otherwise?.(answer) ?? this.outcomeOf(answer);
        const read = (): Outcome => {
          const proof = early ?? aimed.proof('');
          return proof ? { verdict: 'reached', ...proof, input: aimed.value } : otherwise;
        };
        // Attempts share a canary, so the latest is asked first.
        outcomes.unshift(read);
        if (read().verdict === 'reached') return read;
      }
    }
    return () => worstOf(outcomes.map((read) => read()));
  }

  /** The outcome of a call that reached no canary. */
  outcomeOf(answer: Answer): Outcome {
    if ('problem' in answer) return unfinished(answer.problem);
    const isRejected = this.trial.parameter.isNarrow && answer.isError && SAYS_SCHEMA.test(answer.words);
    return isRejected ? notTested('its schema rejected the input, so its code was not tried') : HELD;
  }
}
