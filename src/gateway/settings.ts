import type { Held, LogEntry } from '../model/held.js';
import type { Finding } from '../model/report.js';

/** One server's policy, and where to tell what came of it. */
export interface Settings {
  /** Keys its pin and the user's decisions. */
  name: string;
  /** What `audit` and `pin` call it, and so a team's lock and waivers too. */
  auditName: string;
  /** Values that are masked in all that is stored or shown. */
  secrets: readonly string[];
  /** A team's lock file, in place of the user's own pin. */
  lock: string | undefined;
  allowChanges: boolean;
  isToolOn(name: string): boolean;
  isWaived(finding: Finding): boolean;
  log(entry: Omit<LogEntry, 'time' | 'server'>): void;
  /** For people, on stderr. */
  warn(message: string): void;
}

export type HeldFacts = Omit<Held, 'server' | 'heldAt'>;
