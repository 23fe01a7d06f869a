// What the gateway says about something that it holds. The client is told none of the server's text.
import { messageOf } from '../base/errors.js';
import { describeReason, type Held, idOf } from '../model/held.js';
import { commandLine } from '../secrets/describe-target.js';
import type { HeldFacts, Settings } from './settings.js';
import { saveOne } from './store/held.js';

export function heldNow(facts: HeldFacts, { name }: Settings): Held {
  return { ...facts, server: name, heldAt: new Date().toISOString() };
}

export function reviewAdvice({ name }: Settings): string {
  return `The user can review it in a terminal, with: ${commandLine(['atalaya', 'approve', name])}`;
}

export function explainHold(held: Pick<Held, 'digest' | 'noun' | 'reason' | 'problem'>, settings: Settings): string {
  const cause = [describeReason(held), held.problem].filter(Boolean).join(': ');
  return `Atalaya held this ${held.noun} (ID ${idOf(held)}), because ${cause}. ${reviewAdvice(settings)}`;
}

export function announce(held: Held, method: string, settings: Settings): void {
  const { subject, reason, findings } = held;
  const rules = [...new Set(findings.map(({ rule }) => rule))].join(', ');
  settings.log({ method, decision: 'held', subject, reason: reason === 'attack' ? rules : reason, id: idOf(held) });
  settings.warn(`${subject}: ${explainHold(held, settings)}`);
}

/** It stays held whether or not it could be saved. */
export function warnIfUnsaved(saving: Promise<void>, settings: Settings): Promise<void> {
  return saving.catch((error) => settings.warn(`atalaya approve will not show what is held: ${messageOf(error)}`));
}

export async function holdMessage(facts: HeldFacts, method: string, settings: Settings): Promise<string> {
  const held = heldNow(facts, settings);
  await warnIfUnsaved(saveOne(held), settings);
  announce(held, method, settings);
  return explainHold(held, settings);
}
