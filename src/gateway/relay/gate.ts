import type { Approvals } from '../listings/approvals.js';
import type { Lister } from '../listings/lister.js';
import type { Listings } from '../listings/listings.js';
import type { Settings } from '../settings.js';
import type { Peer } from './peer.js';
import type { Pending } from './pending.js';

/** One connection: its two sides, and what is known about it. */
export interface Gate {
  client: Peer;
  server: Peer;
  settings: Settings;
  approvals: Approvals;
  listings: Listings;
  lister: Lister;
  pending: Pending;
}
