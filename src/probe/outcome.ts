import type { ProbeResult } from '../model/probe.js';

export type Outcome = Pick<ProbeResult, 'verdict' | 'reason' | 'isGap' | 'blind' | 'proof' | 'input'>;

/** Read when the run ends, so that a connection still counts if it comes after the tool's answer. */
export type PendingOutcome = () => Outcome;

export const HELD: Outcome = { verdict: 'held' };
export const notTested = (reason: string): Outcome => ({ verdict: 'not-tested', reason });
export const unfinished = (reason: string): Outcome => ({ ...notTested(reason), isGap: true });

/** A case of several attempts is held only if none was reached, and none was cut short. */
export function worstOf(outcomes: Outcome[]): Outcome {
  return (
    outcomes.find(({ verdict, blind }) => verdict === 'reached' && blind === false) ??
    outcomes.find(({ verdict }) => verdict === 'reached') ??
    outcomes.find(({ isGap }) => isGap) ??
    outcomes.find(({ verdict }) => verdict === 'held') ??
    outcomes[0] ??
    notTested('the parameter takes no URL or host')
  );
}

/** Tries each variant until one is reached. */
export async function firstReached<T>(
  variants: T[],
  run: (variant: T) => Promise<PendingOutcome>,
): Promise<PendingOutcome> {
  const attempts: PendingOutcome[] = [];
  for (const variant of variants) {
    const read = await run(variant);
    attempts.push(read);
    if (read().verdict === 'reached' || read().isGap) break;
  }
  return () => worstOf(attempts.map((read) => read()));
}
