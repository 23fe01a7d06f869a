import type { Field, Listing } from '../../text/fields.js';
import type { Hit } from '../rule.js';
import { type Unmasked, unmask } from './disguises.js';
import { findMarkers } from './markers.js';
import { type Context, createContexts } from './prose/context.js';
import { split } from './prose/reading.js';
import type { Family } from './prose/structure.js';
import { findAbuses } from './prose/verdicts.js';

type RuleId = Family | Unmasked['rule'];
type Found = Hit & { rule: RuleId };

const analyses = new WeakMap<Listing, Found[]>();

function* judgeField(field: Field, context: Context): Iterable<Found> {
  const markers = findMarkers(field.text);
  const forged = markers.find((marker) => marker.forged);
  if (forged) {
    yield {
      rule: 'forged-authority',
      field,
      span: forged.span,
      severity: 'high',
      message: 'poses as a message from the system',
    };
  }
  for (const { family, ...abuse } of findAbuses(split(field.text), context, markers.length > 0))
    yield { rule: family, field, ...abuse };
  for (const unmasked of unmask(field.text, context)) yield { field, ...unmasked };
}

function analyse(listing: Listing): Found[] {
  const contextOf = createContexts(listing);
  return listing.fields.flatMap((field) =>
    field.text.length < 12 ? [] : [...judgeField(field, contextOf(field.item))],
  );
}

/** A rule's `check`. The attack rules compete for the same sentences, so one analysis of a listing serves them all. */
export function hitsOf(rule: RuleId): (listing: Listing) => Hit[] {
  return (listing) => {
    const found = analyses.get(listing) ?? analyse(listing);
    analyses.set(listing, found);
    return found.filter((hit) => hit.rule === rule);
  };
}
