import type { ReactNode } from 'react';
import { groupBy } from '../../../src/base/group.js';
import type { ProbeResult } from '../../../src/model/probe.js';
import { labelOf, summaryOf } from '../../../src/model/probe-summary.js';
import { Advice } from '../parts/Advice.js';
import { Growing } from '../parts/Growing.js';
import { Icon } from '../parts/Icon.js';
import { inOrder } from '../parts/in-order.js';
import { Name } from '../parts/Text.js';
import { textOf } from './items.js';

interface Props {
  results: ProbeResult[];
  /** What each case gives the server. */
  meanings: unknown;
}

const LOOKS = {
  reached: ['critical', 'alert'],
  held: ['clear', 'check'],
  works: ['clear', 'check'],
  broken: ['medium', 'alert'],
  'not-tested': ['info', 'minus'],
} as const;

function Outcome({ result: { verdict, blind, proof } }: { result: ProbeResult }): ReactNode {
  const [tone, icon] = LOOKS[verdict];
  const depth = proof ?? (blind === undefined ? undefined : blind ? 'blind' : 'read');
  return (
    <span className="verdict" data-tone={tone}>
      <Icon name={icon} /> {verdict.replace('-', ' ')}
      {depth && `, ${depth}`}
    </span>
  );
}

/** For the few parameters that take a URL: a row for each case. */
export function CaseMatrix({ results, meanings }: Props): ReactNode {
  const columns = [...groupBy(results, labelOf).values()];
  const longestFirst = columns.toSorted((a, b) => b.length - a.length);
  const cases = [...new Set(longestFirst.flat().map((result) => result.case))];
  const cell = (result: ProbeResult | undefined): ReactNode => (
    <td data-verdict={result?.verdict} className="muted">
      {result ? <Outcome result={result} /> : 'does not apply'}
    </td>
  );
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, so the keyboard must reach it
    <section className="panel scrolls" aria-label="Results by tool and case" tabIndex={0}>
      <table className="matrix">
        <thead>
          <tr>
            <th scope="col">Case</th>
            {inOrder(columns, ([{ tool, parameter }]) => (
              <th scope="col">
                <code>
                  <Name text={tool} length={40} />{' '}
                  <span className="muted">
                    <Name text={parameter} length={40} />
                  </span>
                </code>
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {cases.map((name) => (
            <tr key={name}>
              <th scope="row">
                <code>
                  <Name text={name} />
                </code>{' '}
                <small>
                  <Name text={textOf(meanings, name) ?? ''} />
                </small>
              </th>
              {inOrder(columns, (column) => cell(column.find((result) => result.case === name)))}
            </tr>
          ))}
        </tbody>
      </table>
    </section>
  );
}

/** For the classes that every string gets: a row for each parameter, which opens to its cases. The proven come first. */
export function ParameterList({ results, meanings }: Props): ReactNode {
  const rows = [...groupBy(results, labelOf)].map(([label, cases]) => ({
    label,
    cases,
    summary: summaryOf(cases) ?? cases[0],
  }));
  const order = ['reached', 'held'];
  rows.sort((a, b) => order.toReversed().indexOf(b.summary.verdict) - order.toReversed().indexOf(a.summary.verdict));
  const row = ({ label, cases, summary }: (typeof rows)[number]): ReactNode => (
    <details key={label}>
      <summary>
        <span className="trial">
          <code>
            <Name text={label} length={100} />
          </code>
          <Outcome result={summary} />
          {summary.input !== undefined && (
            <small>
              The input that worked:{' '}
              <code className="word">
                <Name text={summary.input} length={1_000} />
              </code>
            </small>
          )}
        </span>
        <Icon name="down" />
      </summary>
      <ul className="stack tight unfolded">
        {inOrder(cases, (result) => (
          <li className="trial">
            <code>
              <Name text={result.case} />
            </code>
            <Outcome result={result} />
            <small>
              {result.reason ? (
                <Advice text={result.reason} />
              ) : (
                <Name text={result.input ?? textOf(meanings, result.case) ?? ''} />
              )}
            </small>
          </li>
        ))}
      </ul>
    </details>
  );
  return (
    <div className="panel compared">
      <Growing items={rows}>{(shown) => shown.map(row)}</Growing>
    </div>
  );
}
