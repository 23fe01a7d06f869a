import type { ReactNode } from 'react';
import { isObject } from '../../../src/base/object.js';
import { toPointer, valueAt } from '../../../src/base/pointer.js';
import type { Capability } from '../../../src/model/report.js';
import { capitalised } from '../lib/format.js';
import { Link } from '../lib/router.js';
import { Growing } from '../parts/Growing.js';
import { inOrder } from '../parts/in-order.js';
import { FullText, type Mark, Name } from '../parts/Text.js';
import { findingPath } from './entries.js';
import { FindingRow } from './FindingRow.js';
import { CAPABILITIES, type Item, textOf } from './items.js';

export function Badges({ capabilities }: { capabilities: Capability[] }): ReactNode {
  return capabilities.map((capability) => (
    <span key={capability} className="tag" data-capability={capability}>
      {CAPABILITIES[capability]}
    </span>
  ));
}

interface Parameter {
  name: string;
  /** Below the item. */
  pointer: string;
  value: unknown;
  isRequired: boolean;
}

/** A tool's top-level properties, or a prompt's arguments. What lies deeper is in the JSON. */
function parametersOf(value: unknown): Parameter[] {
  const [properties, required] = ['properties', 'required'].map((key) => valueAt(value, ['inputSchema', key]));
  const needed = new Set(Array.isArray(required) ? required : []);
  const args = valueAt(value, ['arguments']);
  return [
    ...Object.entries(isObject(properties) ? properties : {}).map(([name, schema]) => ({
      name,
      pointer: toPointer(['inputSchema', 'properties', name]),
      value: schema,
      isRequired: needed.has(name),
    })),
    ...(Array.isArray(args) ? args : []).map((argument, at) => ({
      name: textOf(argument, 'name') ?? `#${at}`,
      pointer: `/arguments/${at}`,
      value: argument,
      isRequired: valueAt(argument, ['required']) === true,
    })),
  ];
}

function marksAt({ entries, pointer }: Item, below: string): Mark[] {
  return entries.flatMap(({ finding: { span, severity, inKey, ...finding } }) =>
    span && !inKey && finding.pointer === pointer + below ? { span, severity } : [],
  );
}

function ParameterRow({ item, parameter }: { item: Item; parameter: Parameter }): ReactNode {
  const { name, pointer, value, isRequired } = parameter;
  const limits = ['enum', 'default', 'const'].flatMap((key) => {
    const limit = valueAt(value, [key]);
    return limit === undefined ? [] : `${key}: ${JSON.stringify(limit)}`;
  });
  return (
    <div className="parameter">
      <dt>
        <b>
          <Name text={name} />
        </b>{' '}
        <span className="muted">
          <Name text={[textOf(value, 'type'), isRequired && 'required'].filter(Boolean).join(', ')} />
        </span>
      </dt>
      <dd>
        <FullText text={textOf(value, 'description') ?? ''} marks={marksAt(item, `${pointer}/description`)} />
        {limits.map((limit) => (
          <div key={limit} className="muted">
            <FullText text={limit} />
          </div>
        ))}
      </dd>
    </div>
  );
}

export function ItemDetail({ id, item }: { id: string; item: Item }): ReactNode {
  const texts = ['title', 'uri', 'uriTemplate', 'description', 'instructions'].flatMap((member) => {
    const text = textOf(item.value, member);
    return text ? { member, text } : [];
  });
  const parameters = parametersOf(item.value);
  return (
    <article className="stack">
      <header className="stack tight">
        <p className="kicker">
          <span>
            {item.noun === 'server' ? 'Instructions' : capitalised(item.noun)} from <Name text={item.serverLabel} />
          </span>
        </p>
        <h3 className={item.noun === 'server' ? 'display' : 'item-name'}>
          <Name text={item.name} />
        </h3>
        <p className="tags">
          <Badges capabilities={item.capabilities} />
        </p>
      </header>
      <figure className="specimen">
        <figcaption>As the model reads it</figcaption>
        {texts.map(({ member, text }) => (
          <div key={member} className="specimen-text">
            {texts.length > 1 && <span className="label">{member}</span>}
            <FullText text={text} marks={marksAt(item, `/${member}`)} />
          </div>
        ))}
        {texts.length === 0 && <div className="specimen-text muted">It has no description.</div>}
        <Growing items={parameters}>
          {(shown) =>
            shown.length > 0 && (
              <dl>
                {inOrder(shown, (one) => (
                  <ParameterRow item={item} parameter={one} />
                ))}
              </dl>
            )
          }
        </Growing>
      </figure>
      {item.entries.length > 0 && (
        <section className="stack tight">
          <h4 className="label">Findings</h4>
          <Growing items={item.entries}>
            {(shown) => (
              <ul className="rows boxed">
                {shown.map((entry) => (
                  <li key={entry.key}>
                    <Link to={findingPath(id, entry)}>
                      <FindingRow finding={entry.finding} />
                    </Link>
                  </li>
                ))}
              </ul>
            )}
          </Growing>
        </section>
      )}
      <details className="fold" open={texts.length === 0 && parameters.length === 0}>
        <summary>Everything that was listed, as JSON</summary>
        <div className="specimen specimen-text json">
          <FullText text={JSON.stringify(item.value, null, 2)} />
        </div>
      </details>
    </article>
  );
}
