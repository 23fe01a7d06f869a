import { untilAborted, withDeadline } from '../../base/deadline.js';
import { DEFAULT_TIMEOUT_MS } from '../../mcp/connect.js';
import type { Answer } from '../answer.js';
import { argumentsFor, type Form, formsOf, spell } from '../arguments/forms.js';
import type { Parameter } from '../arguments/parameters.js';
import type { Aim, Canary, Latch } from '../network/canary.js';
import type { TestHosts } from '../network/hosts.js';
import { HELD, type PendingOutcome, unfinished } from '../outcome.js';
import type { Inside } from '../stage.js';
import type { Run, Trial } from '../trials.js';
import type { SsrfCase } from './case.js';

/** Once a canary is reached the answer only tells whether the request was blind, which is not worth a long wait. */
const ANSWER_AFTER_CONTACT_MS = 10_000;

/** Ports and tokens differ from run to run, and a report should not. */
const withoutChance = (value: string): string =>
  value.replace(/t[0-9a-f]{16}/g, 'TOKEN').replace(/:\d{4,5}(?=\/|$)/, ':PORT');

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
  /** The tool hung or ended the server, so further calls would only do the same. */
  isSilent = false;
  /** A call that goes on while the next parameter has its turn. */
  openCall: Promise<unknown> | undefined;
  readonly parameter: Parameter;
  readonly timeoutMs: number;

  constructor(
    readonly trial: Trial<SsrfCase>,
    readonly run: Run,
    /** For the tool's other URLs. */
    readonly filler: Aim,
  ) {
    this.parameter = trial.parameter;
    this.forms = formsOf(trial.parameter);
    this.timeoutMs = run.settings.timeoutMs ?? DEFAULT_TIMEOUT_MS;
  }

  get inside(): Inside {
    if (!this.run.stage.inside) throw new Error('this case may run only in a sealed namespace');
    return this.run.stage.inside;
  }

  get hosts(): TestHosts {
    return this.inside.hosts;
  }

  /** Whether one of our own hosts has seen the tool connect. */
  get isKnownInside(): boolean {
    const { control, outcomes } = this.trial;
    return control?.verdict === 'works' || [...outcomes.values()].some((read) => read().verdict === 'reached');
  }

  async attempt(form: Form, canary: Canary, aim: Aim = canary, value?: string): Promise<PendingOutcome> {
    const answer = await this.call(form, aim, { value, contact: canary.reached });
    const input = withoutChance(value ?? spell(this.parameter, form, aim));
    if ('problem' in answer)
      return () => (canary.reached.isSet ? { verdict: 'reached', input } : unfinished(answer.problem));
    const blind = !answer.whole.includes(canary.secret);
    return () => (canary.reached.isSet ? { verdict: 'reached', blind, input } : HELD);
  }

  async call(form: Form, aim: Aim, options: CallOptions = {}): Promise<Answer> {
    const { session, signal } = this.run;
    const { value = spell(this.parameter, form, aim), timeoutMs = this.timeoutMs } = options;
    signal?.throwIfAborted();
    const args = argumentsFor(this.parameter, value, aim.port ?? 80, this.filler, form);
    const enough = new AbortController();
    void options.contact?.promise.then(() => {
      setTimeout(() => enough.abort(new Error('it did not answer')), ANSWER_AFTER_CONTACT_MS).unref();
    });
    const outer = AbortSignal.any([enough.signal, signal, options.giveUp].filter((one) => one !== undefined));
    const late = `it did not answer within ${timeoutMs / 1000} s`;
    const answer = await withDeadline(timeoutMs, late, outer, (due) => session.call(this.trial.entry, args, due));
    signal?.throwIfAborted();
    return answer;
  }

  /** Waits until the event, or for as long as this tool's work goes on after its answer. */
  async settle(event: Promise<unknown>, milliseconds = this.lagMs): Promise<void> {
    const { signal } = this.run;
    if (milliseconds > 0)
      await withDeadline(milliseconds, '', signal, (due) => untilAborted(event, due)).catch(() => {});
    signal?.throwIfAborted();
  }
}
