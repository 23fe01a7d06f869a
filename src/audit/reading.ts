import type { Catalog } from '../model/catalog.js';
import type { ServerReport } from '../model/report.js';
import type { Exposure } from '../rules/connection/rule.js';

/** What came of trying to read one server. */
export interface Reading extends Pick<ServerReport, 'status' | 'problem' | 'skipped' | 'protocolVersion'> {
  /** When it turned out to differ from what the target suggested. */
  transport?: ServerReport['transport'];
  /** Raw. Absent when nothing was read. */
  catalog?: Catalog;
  /** Values that it was given and that must not appear in any output. */
  secrets?: string[];
  exposure?: Exposure;
}
