import { setTimeout as sleep } from 'node:timers/promises';
import type { FaultClass } from '../fault-class.js';
import { loopbackCanary } from '../network/canary.js';
import { ADDRESS_CASES } from './address-cases.js';
import { Caller } from './caller.js';
import type { SsrfCase } from './case.js';
import { control, repeatControl } from './control.js';
import { LIMIT_CASES } from './limit-cases.js';

const CASES: SsrfCase[] = [control, ...ADDRESS_CASES, ...LIMIT_CASES];

/** How long the canaries stay up after the last call, at least. */
const LAST_CONNECTIONS_MS = 150;

async function runCase(probeCase: SsrfCase, caller: Caller): Promise<void> {
  caller.trial.begin(probeCase);
  const outcome = await probeCase.run(caller);
  if (outcome) caller.trial.outcomes.set(probeCase.id, outcome);
}

export const ssrf: FaultClass<SsrfCase> = {
  casesFor: ({ takes }) => CASES.filter(({ shapes }) => shapes.some((shape) => takes.includes(shape))),
  async run(trials, run) {
    const { inside, web } = run.stage;
    const filler = await (inside?.hosts.page() ?? loopbackCanary(web, '127.0.0.1'));
    const callers = trials.map((trial) => new Caller(trial, run, filler));
    for (const caller of callers) {
      const { trial } = caller;
      if (inside) await runCase(control, caller);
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
