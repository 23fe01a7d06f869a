import type { Skill } from '../inputs/skills/read.js';
import type { Catalog } from '../model/catalog.js';
import type { Finding, Location, ServerReport } from '../model/report.js';
import type { LiveTarget } from '../model/target.js';
import type { Exposure } from '../rules/connection/input.js';
import type { LiveOptions } from './live.js';
import type { ConsentRequest } from './options.js';

/** One entry of the report's `servers`, before it is read and judged. */
export interface Subject {
  identity: Pick<
    ServerReport,
    'id' | 'subject' | 'name' | 'source' | 'transport' | 'client' | 'location' | 'disabled' | 'launch' | 'protection'
  >;
  /** What it lists, when that is known without starting or contacting anything. */
  content: Reading | Visit;
  /** About its entry in a config, or kept from an earlier report. */
  findings?: Finding[];
  /** Values that must not appear in any output. */
  secrets?: string[];
  /** What the policy judges: the server itself, without any `run` around it. */
  target?: LiveTarget;
  /** The names under which `run` may have pinned it. */
  gatewayNames?(): string[];
  /** The places in its file of these pointers into its catalog. */
  locate?(pointers: string[]): Location[];
}

/** What came of trying to read one subject. */
export interface Reading
  extends Pick<
    ServerReport,
    'status' | 'problem' | 'notes' | 'skipped' | 'protocolVersion' | 'confinement' | 'package' | 'launch'
  > {
  /** When it turned out to differ from what the target suggested. */
  transport?: ServerReport['transport'];
  /** Raw. Absent when nothing was read. */
  catalog?: Catalog;
  /** Values that it was given and that must not appear in any output. */
  secrets?: string[];
  exposure?: Exposure;
  /** In place of a catalog, when the subject is a skill. */
  skill?: Skill;
  /** Those that a server lists. Each becomes a subject of its own. */
  skills?: Skill[];
}

/** A server that has to be started or contacted. */
export interface Visit {
  /** Subjects with the same key are one server, which is asked about and read once. */
  key: string;
  /** Absent when the user named it, which is consent enough. */
  request?(): Promise<ConsentRequest>;
  /** What the probe would start or contact. Only with consent. */
  load?(): Promise<{ target: LiveTarget; secrets: string[] }>;
  read(options: LiveOptions): Promise<Reading>;
}
