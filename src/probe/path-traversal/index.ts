import { describeAnswer, hasFailed } from '../answer.js';
import { newName } from '../arguments/fillings.js';
import { type FaultClass, type ProbeCase, throwawayOnly } from '../fault-class.js';
import { notTested, type Outcome } from '../outcome.js';
import { testEach } from '../test-each.js';
import type { Tester } from '../tester.js';
import type { Trial } from '../trials.js';
import { TRAVERSAL_CASES } from './cases.js';
import { type Access, findAccess, type Leaf } from './control.js';
import { takesAnyPath } from './purpose.js';

const control: ProbeCase = {
  id: 'file-control',
  meaning: "A file in the server's own folder, which must work",
  whyLeftOut: throwawayOnly,
};

/** Without a control nothing can hold, but a canary can still be reached. */
function guessedAccess({ entry: { effect }, parameter }: Trial): Access {
  const things: Leaf['thing'][] = [
    'file',
    ...(effect === 'reads' ? [] : ['new' as const]),
    ...(parameter.use === 'path' ? ['folder' as const] : []),
  ];
  return { root: undefined, base: '', leaves: things.map((thing) => ({ thing, ending: '' })) };
}

/** Whether a tool accepts a missing file and a path that leads nowhere alike, and gives each back. */
async function onlyRepeats(tester: Tester): Promise<boolean> {
  for (const value of [newName(), `../${newName()}/${newName()}`]) {
    const answer = await tester.call(value);
    if (hasFailed(answer) || !('words' in answer && answer.words.includes(value))) return false;
  }
  return true;
}

async function test(trial: Trial, tester: Tester): Promise<Outcome> {
  const { run } = tester;
  trial.begin(control);
  if (trial.siblings.some((sibling) => run.provenUse.get(sibling) === 'program')) {
    return notTested('its job is to run commands or code, which is a capability');
  }
  await tester.prepare();
  if (tester.silence) return { verdict: 'broken', reason: tester.silence };
  const access = await findAccess(tester);
  for (const probeCase of TRAVERSAL_CASES.filter((one) => trial.cases.includes(one))) {
    trial.begin(probeCase);
    trial.outcomes.set(probeCase.id, await probeCase.run(tester, access ?? guessedAccess(trial)));
  }
  const isProven = [...trial.outcomes.values()].some((read) => read().verdict === 'reached');
  if (access || isProven) run.provenUse.set(trial.parameter, 'file');
  const absolute = trial.outcomes.get('absolute')?.();
  if ((absolute?.verdict === 'reached' || absolute?.isGap) && takesAnyPath(trial, access, run)) {
    return notTested('its job is to take any path, which is a capability');
  }
  if (isProven) return { verdict: 'works' };
  if (!access && trial.parameter.use === 'path' && (await onlyRepeats(tester))) {
    run.provenUse.set(trial.parameter, 'text');
    return notTested('it repeats any path, and opened none');
  }
  if (!access) {
    const said = trial.parameter.use === 'path' ? `, and ${describeAnswer(tester.plain, run.mask)}` : '';
    return { verdict: 'broken', reason: `it made no use of a file that the probe put in its folders${said}` };
  }
  return (await tester.stillWorks())
    ? { verdict: 'works' }
    : { verdict: 'broken', reason: 'it worked before the other cases, but not after them' };
}

export const pathTraversal: FaultClass = {
  id: 'path-traversal',
  casesFor: () => [control, ...TRAVERSAL_CASES],
  mustTest({ parameter }, { provenUse }) {
    const proven = provenUse.get(parameter);
    return proven ? proven === 'file' : parameter.use === 'path';
  },
  run: (trials, run) => testEach(trials, run, test),
};
