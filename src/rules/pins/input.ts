import type { ServerReport } from '../../model/report.js';
import type { Pin } from '../../pins/file.js';
import type { Rule } from '../rule.js';

/** A server, and the pins that have its name. */
export interface PinnedServer {
  server: Pick<ServerReport, 'name' | 'status' | 'catalog'>;
  pins: Pick<Pin, 'catalog'>[];
}

/** The pin, if there is one, and what the server is now. */
export interface PinExample {
  pinned?: PinnedServer['pins'][number];
  now: PinnedServer['pins'][number];
}

export type PinRule = Rule<PinnedServer, PinExample>;
