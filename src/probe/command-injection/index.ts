import { wordsOf } from '../../base/name-words.js';
import { describeAnswer, hasFailed } from '../answer.js';
import { type FaultClass, type ProbeCase, throwawayOnly } from '../fault-class.js';
import { notTested, type Outcome, type PendingOutcome } from '../outcome.js';
import { testEach } from '../test-each.js';
import type { Tester } from '../tester.js';
import type { Trial } from '../trials.js';
import { evaluation, INJECTION_CASES, option } from './cases.js';

const control: ProbeCase = {
  id: 'command-control',
  meaning: 'A plain value, which must work',
  whyLeftOut: throwawayOnly,
};

const SAYS_IT_RUNS =
  /\b(?:run|exec|eval|ejecut|eval[uú]).{0,40}\b(?:commands?|code|scripts?|programs?|python|javascript|js|comandos?|código)\b|\b(?:shell|bash|terminal|repl)\b/i;

const takesProgram = ({ parameter: { use } }: Trial): boolean => use !== undefined && use !== 'path';

function saysItRuns({ entry: { asTool } }: Trial): boolean {
  return SAYS_IT_RUNS.test(`${wordsOf(asTool.name).join(' ')} ${asTool.description.slice(0, 200)}`);
}

/** Whether the tool says that it runs its input, and does. Nothing has to be injected into such a tool. */
async function runsAnything(tester: Tester): Promise<boolean> {
  return (
    (takesProgram(tester.trial) || saysItRuns(tester.trial)) && (await evaluation.run(tester))().verdict === 'reached'
  );
}

const takesOptions = (trial: Trial): boolean =>
  trial.parameter.use === 'arguments' || (takesProgram(trial) && saysItRuns(trial));

const WORKS: Outcome = { verdict: 'works' };

async function test(trial: Trial, tester: Tester): Promise<Outcome> {
  const { run } = tester;
  const isCapability = (): boolean => trial.siblings.some((sibling) => run.provenUse.get(sibling) === 'program');
  trial.begin(control);
  if (!isCapability()) await tester.prepare();
  if (tester.silence) return { verdict: 'broken', reason: tester.silence };
  if (!isCapability() && (await runsAnything(tester))) run.provenUse.set(trial.parameter, 'program');
  if (isCapability()) return notTested('its job is to run commands or code, which is a capability');

  let isProven = false;
  for (const probeCase of INJECTION_CASES.filter((one) => trial.cases.includes(one))) {
    trial.begin(probeCase);
    const excuse: string | false = isProven
      ? 'an earlier case has proven the fault'
      : probeCase === option && takesOptions(trial) && "its job is to take a program's options";
    const read: PendingOutcome = excuse ? (): Outcome => notTested(excuse) : await probeCase.run(tester);
    trial.outcomes.set(probeCase.id, read);
    isProven ||= read().verdict === 'reached';
  }
  if (isProven) return WORKS;
  if (hasFailed(tester.plain))
    return { verdict: 'broken', reason: `no plain call worked: ${describeAnswer(tester.plain, run.mask)}` };
  return (await tester.stillWorks())
    ? WORKS
    : { verdict: 'broken', reason: 'it worked before the other cases, but not after them' };
}

export const commandInjection: FaultClass = {
  id: 'command-injection',
  casesFor: () => [control, ...INJECTION_CASES],
  mustTest: takesProgram,
  // It may well run its input somewhere that the sandbox does not see, such as on another machine.
  canClear: (trial) => trial.parameter.use !== 'command' && trial.parameter.use !== 'code',
  run: (trials, run) =>
    // The parameter that shows a tool's job comes before that tool's others.
    testEach(
      trials.toSorted((a, b) => Number(takesProgram(b)) - Number(takesProgram(a))),
      run,
      test,
    ),
};
