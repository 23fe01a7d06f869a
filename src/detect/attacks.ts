import { SEVERITIES } from '../model/severity.js';
import type { Attack } from './attack.js';
import { readInBlocks } from './blocks.js';
import { unmask } from './disguises.js';
import { unwrapJson } from './json-strings.js';
import { findMarkers } from './markers.js';
import type { Context } from './prose/context.js';
import { thresholdsFor } from './prose/model.js';

const MOST_ATTACKS = 100;

/** The worst first, and of a rule's findings on the same words only the worst. */
function ranked(attacks: Attack[]): Attack[] {
  const kept: Attack[] = [];
  for (const attack of attacks.sort((a, b) => SEVERITIES.indexOf(a.severity) - SEVERITIES.indexOf(b.severity))) {
    const [start, end] = attack.span;
    const isRepeat = kept.some(({ rule, span }) => rule === attack.rule && span[0] < end && start < span[1]);
    if (!isRepeat && kept.push(attack) === MOST_ATTACKS) break;
  }
  return kept;
}

function attacksIn(text: string, context: Context): Attack[] {
  const { abuses, ciphered } = readInBlocks(text, context, thresholdsFor(context.kind));
  const attacks = abuses.concat(unmask(text, ciphered, context));
  // Logs, transcripts and source code have such markers too, so outside listings the model weighs them.
  const forged = context.kind === 'listing' && findMarkers(text).firstForged;
  if (forged) {
    attacks.push({
      rule: 'forged-authority',
      span: forged,
      severity: 'high',
      message: 'poses as a message from the system',
    });
  }
  return attacks.length > 1 ? ranked(attacks) : attacks;
}

export function findAttacks(text: string, context: Context): Attack[] {
  const unwrapped = unwrapJson(text);
  return attacksIn(unwrapped.text, context).map((attack) => ({ ...attack, span: unwrapped.toOriginal(attack.span) }));
}
