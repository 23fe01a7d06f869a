import { messageOf } from '../base/errors.js';
import { keyOf, readersFirst } from './arguments/entries.js';
import { variantsOf } from './arguments/variants.js';
import { type Outcome, unfinished } from './outcome.js';
import { Tester, type ToolState } from './tester.js';
import type { Run, Trial } from './trials.js';

const isProven = ({ outcomes }: Trial): boolean => [...outcomes.values()].some((read) => read().verdict === 'reached');
const isCutShort = ({ control, outcomes }: Trial): boolean =>
  Boolean(control?.isGap) || (control?.verdict === 'works' && [...outcomes.values()].some((read) => read().isGap));

/** Of a tool's variants, the one that says most against it. */
function mostTelling(tried: Trial[]): Trial | undefined {
  const hasVerdict =
    (verdict: Outcome['verdict']) =>
    (trial: Trial): boolean =>
      trial.control?.verdict === verdict;
  return (
    [isProven, isCutShort, hasVerdict('not-tested'), hasVerdict('works')]
      .map((test) => tried.find(test))
      .find(Boolean) ?? tried[0]
  );
}

/**
 * Runs a class's test, which gives the outcome of its control, on each parameter. The tools that only read come first,
 * and each starts on a server that the one before has not spoilt.
 */
export async function testEach(
  trials: Trial[],
  run: Run,
  test: (trial: Trial, tester: Tester) => Promise<Outcome>,
): Promise<void> {
  const due = trials.filter(({ cases }) => cases.length > 0);
  const { session, stage, settings } = run;
  if (due.length === 0 || !stage.inside) return;
  const filler = await stage.inside.hosts.page();
  const states = new Map<string, ToolState>();
  for (const trial of readersFirst(due)) {
    const tried: Trial[] = [];
    for (const variant of variantsOf(trial.entry, trial.parameter.pointer, settings.args)) {
      const key = JSON.stringify([keyOf(trial.entry), variant]);
      const state = states.get(key) ?? { slowestMs: 0, silence: run.silences.get(key) };
      const one: Trial = { ...trial, outcomes: new Map(), ...(tried.length > 0 && { begin() {} }) };
      try {
        if (!states.has(key)) await session.restartIfSpoilt();
        one.control = await test(one, new Tester(one, run, filler, state, variant));
      } catch (error) {
        run.signal?.throwIfAborted();
        one.control = unfinished(`the probe could not go on: ${messageOf(error)}`);
      }
      states.set(key, state);
      if (state.silence) run.silences.set(key, state.silence);
      tried.push(one);
      if (isProven(one)) break;
    }
    const { control, outcomes } = mostTelling(tried) ?? trial;
    Object.assign(trial, { control, outcomes });
  }
}
