import type { ReactNode } from 'react';
import type { Finding } from '../../../src/model/report.js';
import { ruleOf, useSession } from '../lib/session.js';
import { Icon } from '../parts/Icon.js';
import { Bars } from '../parts/Severity.js';
import { Name } from '../parts/Text.js';
import { Marks, Where } from './FindingDetail.js';

interface Props {
  finding: Finding;
  server?: string /** A later audit no longer has it. */;
  isGone?: boolean;
}

export function FindingRow({ finding, server, isGone }: Props): ReactNode {
  return (
    <span className="row" data-waived={finding.waived !== undefined}>
      {isGone ? (
        <span data-tone="clear">
          <Icon name="check" />
        </span>
      ) : (
        <Bars severity={finding.severity} />
      )}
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
