import type { Catalog } from '../../model/catalog.js';
import type { Mask } from '../../secrets/mask.js';
import type { Listing } from '../listing.js';
import type { Rule } from '../rule.js';

/** One audited server of a client. */
export interface Member {
  name: string;
  listing: Listing;
  mask: Mask;
}

/** Catalogs by the names of their servers. */
export type ExampleSetup = Record<string, Catalog>;

export type SetupRule = Rule<readonly Member[], ExampleSetup>;

/** A catalog for a rule's examples, from the descriptions of its tools. */
export function offering(descriptions: Record<string, string>): Catalog {
  return { tools: Object.entries(descriptions).map(([name, description]) => ({ name, description })) };
}
