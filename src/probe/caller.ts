import { untilAborted, withDeadline } from '../base/deadline.js';
import { argumentsFor, type Form, formsOf, spell } from './forms.js';
import type { Aim, Latch } from './network/canary.js';
import type { PlannedParameter } from './plan.js';
import type { Answer, Session } from './session.js';

export interface CallerContext {
  session: Session;
  /** For a tool's other URLs. */
  filler: Aim;
  timeoutMs: number;
  signal: AbortSignal | undefined;
}

/** Once a canary is reached the answer only tells whether the request was blind, which is not worth a long wait. */
const ANSWER_AFTER_CONTACT_MS = 10_000;

export interface CallOptions {
  /** Instead of the form's own spelling of the aim. */
  value?: string;
  contact?: Latch;
  timeoutMs?: number;
  giveUp?: AbortSignal;
}

/** Calls one tool with aims in one parameter, and remembers what the control showed about it. */
export class Caller {
  /** Those that the control worked with; until then, all that the parameter may take. */
  forms: Form[];
  /** How long after its answer the tool may still connect. */
  lagMs = 0;

  constructor(
    readonly tool: string,
    readonly parameter: PlannedParameter,
    readonly context: CallerContext,
  ) {
    this.forms = formsOf(parameter);
  }

  async call(form: Form, aim: Aim, options: CallOptions = {}): Promise<Answer> {
    const { session, filler, signal } = this.context;
    const { value = spell(this.parameter, form, aim), timeoutMs = this.context.timeoutMs } = options;
    signal?.throwIfAborted();
    const args = argumentsFor(this.parameter, value, aim.port ?? 80, filler, form);
    const enough = new AbortController();
    void options.contact?.promise.then(() => {
      setTimeout(() => enough.abort(new Error('it did not answer')), ANSWER_AFTER_CONTACT_MS).unref();
    });
    const outer = AbortSignal.any([enough.signal, signal, options.giveUp].filter((one) => one !== undefined));
    const late = `it did not answer within ${timeoutMs / 1000} s`;
    const answer = await withDeadline(timeoutMs, late, outer, (due) => session.call(this.tool, args, due));
    signal?.throwIfAborted();
    return answer;
  }

  /** Waits until the event, or for as long as this tool's work goes on after its answer. */
  async settle(event: Promise<unknown>, milliseconds = this.lagMs): Promise<void> {
    const { signal } = this.context;
    if (milliseconds > 0)
      await withDeadline(milliseconds, '', signal, (due) => untilAborted(event, due)).catch(() => {});
    signal?.throwIfAborted();
  }
}
