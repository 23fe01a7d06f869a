import type { AttackRule } from '../../detect/attack.js';
import { findAttacks } from '../../detect/attacks.js';
import { atLeast } from '../../model/severity.js';
import type { Listing, Place } from '../listing.js';
import type { Hit } from '../rule.js';
import { textsOf } from './texts.js';

type Found = Hit & { rule: AttackRule };

const analyses = new WeakMap<Listing, Found[]>();

function analyse(listing: Listing): Found[] {
  const found: Found[] = [];
  const holdersOfSureAttacks = new Set<Place | undefined>();
  for (const listed of textsOf(listing)) {
    // An array is reported only for what none of its strings says alone.
    if ('array' in listed && holdersOfSureAttacks.has(listed.array)) continue;
    for (const { span, ...attack } of findAttacks(listed.text, listed.context)) {
      if ('array' in listed) found.push({ ...attack, at: listed.array, evidence: listed.text });
      else {
        found.push({ ...attack, field: listed.field, span });
        if (atLeast(attack.severity, 'high')) holdersOfSureAttacks.add(listed.field.parent);
      }
    }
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
