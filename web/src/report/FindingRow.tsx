import type { ReactNode } from 'react';
import type { Finding } from '../../../src/report/schema.js';
import { ruleOf, useSession } from '../lib/session.js';
import { Bars } from '../parts/Severity.js';
import { Name } from '../parts/Text.js';
import { Marks, Where } from './FindingDetail.js';

export function FindingRow({ finding, server }: { finding: Finding; server?: string }): ReactNode {
  return (
    <span className="row" data-waived={finding.waived !== undefined}>
      <Bars severity={finding.severity} />
      <span className="row-title">
        <span className="unseen">{finding.severity}: </span>
        <Name text={ruleOf(useSession(), finding.rule).title} /> <Marks finding={finding} />
      </span>
      <code className="row-note one-line">
        <Where finding={finding} server={server} />
      </code>
    </span>
  );
}
