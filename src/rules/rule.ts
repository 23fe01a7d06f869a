import type { Catalog } from '../model/catalog.js';
import type { OwaspId } from '../model/owasp.js';
import type { Finding } from '../model/report.js';
import type { Kind, Severity } from '../model/severity.js';
import type { Span } from '../secrets/find.js';
import type { Field, Listing, Place } from './listing.js';

/** What `atalaya rules`, the docs and SARIF say about a rule. */
export interface RuleInfo {
  id: string;
  kind: Kind;
  /** From both lists: at least one MCP and one ASI. */
  owasp: OwaspId[];
  title: string;
  why: string;
  fix: string;
  /** The docs show the first of each as JSON, and the tests run them all. */
  examples?: { flags: unknown[]; passes: unknown[] };
}

/** What a rule has to say. The text may be raw: secrets are masked when it becomes a finding. */
export interface Verdict extends Pick<Finding, 'decoded' | 'diff' | 'related' | 'location'> {
  severity: Severity;
  /** A lower-case clause with no full stop, such as "asks the model for a credential". */
  message: string;
  /** When they differ from the rule's own. */
  kind?: Kind;
  fix?: string;
}

/** Either words within a field (all of it without `span`), or a place (the whole server without `at`) and its evidence. */
export type Hit = Verdict & ({ field: Field; span?: Span } | { at?: Place; evidence: string });

/** A rule that reads one catalog. Of its hits on one place, the most severe is reported. */
export interface CatalogRule extends RuleInfo {
  examples: { flags: Catalog[]; passes: Catalog[] };
  check(listing: Listing): Iterable<Hit>;
}

export function defineRule(rule: CatalogRule): CatalogRule {
  return rule;
}
