import { messageOf } from '../base/errors.js';
import type { Catalog } from '../model/catalog.js';
import type { Capability, Finding } from '../model/report.js';
import { atLeast, byImportance } from '../model/severity.js';
import { createMask, maskJson } from '../secrets/mask.js';
import { attackRules } from './attacks/index.js';
import { createFinding } from './finding.js';
import { type Listing, type Place, toListing } from './listing.js';
import type { CatalogRule, Hit } from './rule.js';
import { capabilitiesOf } from './surface/capabilities.js';
import { surfaceRules } from './surface/index.js';

export const catalogRules: CatalogRule[] = [...attackRules, ...surfaceRules];

export interface Judgement {
  /** Of the raw catalog. */
  listing: Listing;
  /** With secrets masked. */
  catalog: Catalog;
  findings: Finding[];
  capabilities: Record<string, Capability[]>;
  /** One line for each rule that crashed: lost coverage, which must not pass for a clean result. */
  problems: string[];
}

function worstByPlace(hits: Iterable<Hit>): Iterable<Hit> {
  const worst = new Map<Place | undefined, Hit>();
  for (const hit of hits) {
    const place = 'field' in hit ? hit.field : hit.at;
    const earlier = worst.get(place);
    if (!earlier || !atLeast(earlier.severity, hit.severity)) worst.set(place, hit);
  }
  return worst.values();
}

/** Runs the catalog rules. Pure. */
export function judge(catalog: Catalog, name: string, knownSecrets: readonly string[] = []): Judgement {
  const listing = toListing(catalog);
  const mask = createMask(knownSecrets);
  const findings: Finding[] = [];
  const problems: string[] = [];
  for (const rule of catalogRules) {
    try {
      for (const hit of worstByPlace(rule.check(listing)))
        findings.push(createFinding(rule, hit, { name, catalog, mask }));
    } catch (error) {
      problems.push(`the rule ${rule.id} could not finish: ${messageOf(error)}`);
    }
  }
  const capabilities: Judgement['capabilities'] = {};
  for (const tool of listing.tools) {
    const found = capabilitiesOf(tool);
    if (found.length > 0) capabilities[`/tools/${tool.key}`] = found;
  }
  const hasSecrets = knownSecrets.length > 0 || listing.fields.some((field) => field.secrets.length > 0);
  const masked = hasSecrets ? (maskJson(catalog, mask) as Catalog) : catalog;
  return { listing, catalog: masked, findings: findings.sort(byImportance), capabilities, problems };
}
