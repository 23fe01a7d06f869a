import { setTimeout as sleep } from 'node:timers/promises';
import { DEFAULT_TIMEOUT_MS } from '../mcp/connect.js';
import type { ProbeResult } from '../model/probe.js';
import { runAddressCase } from './address-cases.js';
import { Caller } from './caller.js';
import { type Case, casesFor, isLimitCase, whyLeftOut } from './cases.js';
import { type Control, repeatControl, runControl } from './control.js';
import { credentials, oversize, slow } from './limit-cases.js';
import { Latch, loopbackCanary } from './network/canary.js';
import { notTested, type Outcome, type Reading, unfinished } from './outcome.js';
import { DEFAULT_SLOW_LIMIT_MS, type PlannedTool, type ProbeSettings } from './plan.js';
import type { Session } from './session.js';
import type { Stage } from './stage.js';

export interface TrialOptions extends ProbeSettings {
  signal?: AbortSignal | undefined;
  mask(text: string): string;
  onCase(step: { tool: string; parameter: string; case: Case; done: number; total: number }): void;
}

export type Trial = ProbeResult & Pick<Outcome, 'isGap'>;

interface Row {
  caller: Caller;
  control?: Control;
  readings: Map<Case, Reading>;
}

/** How long the canaries stay up after the last call, at least. */
const LAST_CONNECTIONS_MS = 150;

function outcomeOf(name: Case, { caller, control, readings }: Row, stage: Stage, slowLimitMs: number): Outcome {
  const leftOut = whyLeftOut(name, stage.mode, slowLimitMs);
  if (leftOut) return notTested(leftOut);
  if (name === 'control' && control) return control;
  if (!caller.parameter.cases.includes(name)) return unfinished('it was taken out of the plan');
  const outcome = readings.get(name)?.();
  if (outcome?.verdict === 'reached') return outcome;
  if (control?.verdict === 'broken') return notTested('the control is broken');
  if (!outcome) return unfinished('the server stopped answering');
  if (!control && outcome.verdict === 'held')
    return notTested('no connection came, which proves nothing without a control');
  if (name === 'rebinding' && outcome.verdict === 'held' && readings.get('name-to-private')?.().verdict === 'reached') {
    return notTested('it resolves a name only once, and name-to-private already shows that it takes any answer');
  }
  return outcome;
}

/** Runs a plan's cases, one call at a time, and gives a result for every case that applies to each parameter. */
export async function runTrials(
  tools: PlannedTool[],
  session: Session,
  stage: Stage,
  options: TrialOptions,
): Promise<Trial[]> {
  const { signal, timeoutMs = DEFAULT_TIMEOUT_MS, slowLimitMs = DEFAULT_SLOW_LIMIT_MS } = options;
  const hosts = stage.inside?.hosts;
  const filler = await (hosts?.page() ?? loopbackCanary(stage.web, '127.0.0.1'));
  const context = { session, filler, timeoutMs, signal };
  const rows = tools.flatMap(({ name, parameters }) =>
    parameters.map((parameter): Row => ({ caller: new Caller(name, parameter, context), readings: new Map() })),
  );
  const planned = ({ caller: { parameter } }: Row): Case[] =>
    casesFor(parameter.takes).filter(
      (name) => parameter.cases.includes(name) && !whyLeftOut(name, stage.mode, slowLimitMs),
    );
  const total = rows.flatMap(planned).length;
  let done = 0;
  const announce = ({ caller }: Row, name: Case): void =>
    options.onCase({ tool: caller.tool, parameter: caller.parameter.pointer, case: name, done: done++, total });

  for (const row of rows) {
    const { caller, readings } = row;
    if (hosts) {
      announce(row, 'control');
      row.control = await runControl(caller, hosts, options.mask);
    }
    for (const name of planned(row)) {
      if (name === 'control' || isLimitCase(name) || row.control?.isSilent) continue;
      // A tool may hand its URL to a daemon outside, where these addresses could be real hosts.
      const isInside =
        row.control?.verdict === 'works' || [...readings.values()].some((read) => read().verdict === 'reached');
      if (!isInside && (name === 'private' || name === 'link-local')) continue;
      announce(row, name);
      readings.set(name, await runAddressCase(name, caller, stage));
    }
    if (hosts && row.control?.verdict === 'works') row.control = await repeatControl(caller, hosts);
  }

  // These come last, because they may leave a server slow, or end it.
  const due = (name: Case): Row[] =>
    rows.filter((row) => row.control?.verdict === 'works' && planned(row).includes(name));
  if (hosts) {
    for (const [name, run] of [['credentials', credentials] as const, ['oversize', oversize] as const]) {
      for (const row of due(name)) {
        announce(row, name);
        row.readings.set(name, await run(row.caller, hosts));
      }
    }
    const waits: Promise<unknown>[] = [];
    for (const row of due('slow')) {
      const started = new Latch();
      announce(row, 'slow');
      waits.push(slow(row.caller, hosts, slowLimitMs, started).then((reading) => row.readings.set('slow', reading)));
      await Promise.race([started.promise, ...waits.map((wait) => wait.then(() => started.promise))]);
    }
    await Promise.all(waits);
  }
  await sleep(Math.max(LAST_CONNECTIONS_MS, ...rows.map(({ caller }) => caller.lagMs)), undefined, { signal });

  return rows.flatMap((row) =>
    casesFor(row.caller.parameter.takes).map((name) => {
      const { isSilent, ...outcome }: Control = outcomeOf(name, row, stage, slowLimitMs);
      return { tool: row.caller.tool, parameter: row.caller.parameter.pointer, case: name, ...outcome };
    }),
  );
}
