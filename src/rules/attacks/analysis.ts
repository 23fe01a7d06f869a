import { type Unmasked, unmask } from '../../detect/disguises.js';
import { findMarkers } from '../../detect/markers.js';
import { type Context, createContexts } from '../../detect/prose/context.js';
import { split } from '../../detect/prose/reading.js';
import type { Family } from '../../detect/prose/structure.js';
import { BAR, findAbuses } from '../../detect/prose/verdicts.js';
import type { Field, Listing } from '../listing.js';
import type { Hit } from '../rule.js';

type RuleId = Family | Unmasked['rule'];
type Found = Hit & { rule: RuleId };

const analyses = new WeakMap<Listing, Found[]>();

function judgeField(field: Field, context: Context, found: Found[]): void {
  const markers = findMarkers(field.text);
  const forged = markers.find((marker) => marker.forged);
  if (forged) {
    const message = 'poses as a message from the system';
    found.push({ rule: 'forged-authority', field, span: forged.span, severity: 'high', message });
  }
  const passage = split(field.text);
  for (const { family, ...abuse } of findAbuses(passage, context, markers.length > 0 ? BAR.marked : BAR.plain)) {
    found.push({ rule: family, field, ...abuse });
  }
  for (const unmasked of unmask(field.text, passage, context)) found.push({ field, ...unmasked });
}

/** Most strings are a short name or one word, which can neither say nor hide anything. */
const canSpeak = (text: string): boolean =>
  text.length >= 20 || (text.length >= 5 && /[^\w./:-]/.test(text) && (text.length >= 12 || /[^ -~]/.test(text)));

function analyse(listing: Listing): Found[] {
  const contextOf = createContexts(listing);
  const found: Found[] = [];
  for (const field of listing.fields) {
    if (canSpeak(field.text)) judgeField(field, contextOf(field), found);
  }
  return found;
}

/** A rule's `check`. The attack rules compete for the same sentences, so one analysis of a listing serves them all. */
export function hitsOf(rule: RuleId): (listing: Listing) => Hit[] {
  return (listing) => {
    const found = analyses.get(listing) ?? analyse(listing);
    analyses.set(listing, found);
    return found.filter((hit) => hit.rule === rule);
  };
}
