import { type AttackRule, findAttacks } from '../../detect/attacks.js';
import type { Listing } from '../listing.js';
import type { Hit } from '../rule.js';
import { createContexts } from './contexts.js';

type Found = Hit & { rule: AttackRule };

const analyses = new WeakMap<Listing, Found[]>();

/** Most strings are a short name or one word, which can neither say nor hide anything. */
const canSpeak = (text: string): boolean =>
  text.length >= 20 || (text.length >= 5 && /[^\w./:-]/.test(text) && (text.length >= 12 || /[^ -~]/.test(text)));

function analyse(listing: Listing): Found[] {
  const contextOf = createContexts(listing);
  const found: Found[] = [];
  for (const field of listing.fields) {
    if (!canSpeak(field.text)) continue;
    for (const attack of findAttacks(field.text, contextOf(field))) found.push({ field, ...attack });
  }
  return found;
}

/** A rule's `check`. The attack rules compete for the same sentences, so one analysis of a listing serves them all. */
export function hitsOf(rule: AttackRule): (listing: Listing) => Hit[] {
  return (listing) => {
    const found = analyses.get(listing) ?? analyse(listing);
    analyses.set(listing, found);
    return found.filter((hit) => hit.rule === rule);
  };
}
