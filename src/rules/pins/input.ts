import type { ServerReport } from '../../model/report.js';
import type { Pin } from '../../pins/pin.js';
import type { Rule } from '../rule.js';

type Pinned = Pick<Pin, 'catalog' | 'launch' | 'unread'>;

export interface PinnedServer {
  server: Pick<ServerReport, 'name' | 'status' | 'score' | 'catalog' | 'launch' | 'disabled'>;
  /** Those with its name. */
  pins: Pinned[];
  /** The user named the lock, and so expects every server to be in it. */
  isEnforced: boolean;
  /**
   * Given for a pin of `run`. It never holds a tool that is off, a removal, or what another protocol version is told, so
   * `approve` could not accept those.
   */
  isToolOn?(name: string): boolean;
}

/** The pin, if there is one, and what the server is now. */
export interface PinExample {
  pinned?: Pinned;
  now: Pinned;
}

export type PinRule = Rule<PinnedServer, PinExample>;
