import { setTimeout as sleep } from 'node:timers/promises';
import { readersFirst } from '../arguments/entries.js';
import type { FaultClass } from '../fault-class.js';
import { loopbackCanary } from '../network/canary.js';
import { notTested } from '../outcome.js';
import type { Run, Trial } from '../trials.js';
import { ADDRESS_CASES } from './address-cases.js';
import { Caller } from './caller.js';
import type { SsrfCase } from './case.js';
import { control, repeatControl } from './control.js';
import { fromData } from './from-data.js';
import { LIMIT_CASES } from './limit-cases.js';

const CASES: SsrfCase[] = [control, ...ADDRESS_CASES, fromData, ...LIMIT_CASES];

/** How long the canaries stay up after the last call, at least. */
const LAST_CONNECTIONS_MS = 150;

async function runCase(probeCase: SsrfCase, caller: Caller): Promise<void> {
  caller.trial.begin(probeCase);
  const outcome = await probeCase.run(caller);
  if (outcome) caller.trial.outcomes.set(probeCase.id, outcome);
}

/** A bare `path` need not be a URL's. */
const isOtherPath = ({ parameter }: Trial, { provenUse }: Run, use: 'file' | 'text'): boolean =>
  provenUse.get(parameter) === use && parameter.takes.join() === 'path';

export const ssrf: FaultClass<SsrfCase> = {
  id: 'ssrf',
  // A prompt or a template that takes a URL mostly just passes it on to the model.
  mustTest: (trial, run) =>
    trial.entry.kind === undefined && !isOtherPath(trial, run, 'file') && !isOtherPath(trial, run, 'text'),
  casesFor: ({ takes }) => CASES.filter(({ shapes }) => shapes.some((shape) => takes.includes(shape))),
  async run(trials, run) {
    const { inside, web } = run.stage;
    const filler = await (inside?.hosts.page() ?? loopbackCanary(web, '127.0.0.1'));
    for (const trial of trials) if (isOtherPath(trial, run, 'file')) trial.control = notTested('it names a file');
    const callers = readersFirst(trials.filter((trial) => !trial.control)).map(
      (trial) => new Caller(trial, run, filler),
    );
    // The other classes' calls may have used up a rate limit.
    if (callers.length > 0) await run.session.restart();
    for (const caller of callers) {
      const { trial } = caller;
      await run.session.restartIfSpoilt();
      if (inside) await runCase(control, caller);
      if (trial.control?.verdict === 'works' && run.provenUse.get(trial.parameter) !== 'file')
        run.provenUse.set(trial.parameter, 'url');
      for (const one of trial.cases) if (one.proves && !one.isTaxing && !caller.isSilent) await runCase(one, caller);
      if (trial.control?.verdict === 'works') trial.control = await repeatControl(caller);
    }
    for (const one of CASES.filter(({ isTaxing }) => isTaxing)) {
      const due = callers.filter(({ trial }) => trial.control?.verdict === 'works' && trial.cases.includes(one));
      for (const caller of due) await runCase(one, caller);
    }
    await Promise.all(callers.map(({ openCall }) => openCall));
    await sleep(Math.max(LAST_CONNECTIONS_MS, ...callers.map(({ lagMs }) => lagMs)), undefined, { signal: run.signal });
  },
};
