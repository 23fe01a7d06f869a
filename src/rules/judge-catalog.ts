import type { Catalog } from '../model/catalog.js';
import type { Capability } from '../model/report.js';
import { atLeast } from '../model/severity.js';
import { createMask, maskJson } from '../secrets/mask.js';
import { attackRules } from './attacks/index.js';
import { type Listing, type Place, type ToolSwitches, toListing } from './listing.js';
import type { CatalogRule, Hit, Outcome, RuleGroup } from './rule.js';
import { runRules } from './run.js';
import { capabilitiesOf } from './surface/capabilities.js';
import { surfaceRules } from './surface/index.js';

export interface Judgement extends Outcome {
  /** Of the raw catalog. */
  listing: Listing;
  /** With secrets masked. */
  catalog: Catalog;
  capabilities: Record<string, Capability[]>;
}

function worstByPlace(hits: Iterable<Hit>): Iterable<Hit> {
  const worst = new Map<Place | undefined, Hit>();
  for (const hit of hits) {
    const place = 'field' in hit ? hit.field : 'at' in hit ? hit.at : undefined;
    const earlier = worst.get(place);
    if (!earlier || !atLeast(earlier.severity, hit.severity)) worst.set(place, hit);
  }
  return worst.values();
}

/** Of a rule's hits on one place, the most severe is reported. */
const RULES = [...attackRules, ...surfaceRules].map(
  (rule): CatalogRule => ({ ...rule, check: (listing) => worstByPlace(rule.check(listing)) }),
);

export function judge(
  catalog: Catalog,
  name: string,
  knownSecrets: readonly string[] = [],
  protection?: ToolSwitches,
): Judgement {
  const listing = toListing(catalog, protection);
  const mask = createMask(knownSecrets);
  const outcome = runRules(RULES, listing, { name, catalog, mask });
  const capabilities: Judgement['capabilities'] = {};
  for (const tool of listing.usableTools) {
    const found = capabilitiesOf(tool);
    if (found.length > 0) capabilities[`/tools/${tool.key}`] = found;
  }
  const hasSecrets = knownSecrets.length > 0 || listing.fields.some((field) => field.secrets.length > 0);
  const masked = hasSecrets ? (maskJson(catalog, mask) as Catalog) : catalog;
  return { listing, catalog: masked, capabilities, ...outcome };
}

function catalogGroup(title: string, rules: CatalogRule[]): RuleGroup<Catalog> {
  return { title, rules, judgeExample: (catalog) => judge(catalog, 'example') };
}

export const attackGroup = catalogGroup('Attacks in what a server lists', attackRules);
export const surfaceGroup = catalogGroup('Weaknesses and capabilities in what a server lists', surfaceRules);
