import type { ReactNode } from 'react';
import { packageFacts } from '../../../src/model/package-facts.js';
import { Growing } from '../parts/Growing.js';
import { inOrder } from '../parts/in-order.js';
import { Name } from '../parts/Text.js';
import type { View } from './entries.js';

export function PackageTab({ view: { report, labels } }: { view: View }): ReactNode {
  const line = (text: string): ReactNode => (
    <div>
      <code>
        <Name text={text} length={2_000} />
      </code>
    </div>
  );
  return inOrder(
    report.servers,
    (server, position) =>
      server.package && (
        <section className="panel deeds stack">
          <h3 className="display">
            What <Name text={labels[position] ?? ''} /> did
          </h3>
          <p className="muted">
            It was installed and started in a sandbox, with decoy credentials in its home folder and no network for its
            own code.
          </p>
          <dl className="explained">
            {inOrder(packageFacts(server.package), ([label, lines]) => (
              <>
                <dt>{label}</dt>
                <dd>
                  {lines.length > 0 ? <Growing items={lines}>{(shown) => inOrder(shown, line)}</Growing> : 'None'}
                </dd>
              </>
            ))}
          </dl>
        </section>
      ),
  );
}
