import { type ReactNode, useMemo } from 'react';
import { groupBy } from '../../../src/base/group.js';
import type { Finding } from '../../../src/model/report.js';
import { counted, numberOf } from '../lib/format.js';
import { auditPath, Link } from '../lib/router.js';
import { Growing } from '../parts/Growing.js';
import { inOrder } from '../parts/in-order.js';
import { Empty } from '../parts/States.js';
import { Message, Name } from '../parts/Text.js';
import { itemPath, type View } from './entries.js';
import { CHAIN, hasWholeChain, type Item, itemsOf, setupsOf } from './items.js';

const ROLES = {
  'untrusted-content': ['Untrusted content', "1. A stranger's text comes in"],
  'private-data': ['Private data', '2. It has the model read these'],
  'sends-out': ['Ways out', '3. And send what it read'],
} as const;

type Role = keyof typeof ROLES;

const TOOLS_SHOWN = 4;
// The heights in flow.css, from which the wires are drawn without measuring the page.
const HEAD = 64;
const ROW = 42;

interface Lane {
  role: Role;
  tools: Item[];
  more: number;
  /** Whether the first tool is the one that the toxic-flow finding names. */
  isNamed: boolean;
  height: number;
}

function laneOf(role: Role, items: Item[], flow: Finding | undefined): Lane {
  const named = flow?.related?.find((part) => part.role === role);
  const all = items.filter(({ capabilities }) => capabilities.includes(role));
  const first = all.find(({ name, server }) => name === named?.tool && server.name === named.server);
  const tools = [...(first ? [first] : []), ...all.filter((item) => item !== first)].slice(0, TOOLS_SHOWN);
  const more = all.length - tools.length;
  return {
    role,
    tools,
    more,
    isNamed: first !== undefined,
    height: HEAD + ROW * Math.max(1, tools.length + Math.sign(more)),
  };
}

function LaneView({ id, lane, showServer }: { id: string; lane: Lane; showServer: boolean }): ReactNode {
  const [title, meaning] = ROLES[lane.role];
  return (
    <div className="lane" data-capability={lane.role}>
      <h4>
        {title} <small>{meaning}</small>
      </h4>
      <ul>
        {lane.tools.map(({ key, name, serverLabel }, at) => (
          <li key={key}>
            <Link className="node" data-named={lane.isNamed && at === 0} to={itemPath(id, key)}>
              <code className="one-line">
                <Name text={name} />
              </code>
              {showServer && (
                <small className="one-line">
                  <Name text={serverLabel} />
                </small>
              )}
            </Link>
          </li>
        ))}
        {lane.more > 0 && (
          <li>
            <Link to={`${auditPath(id)}/catalog?only=${lane.role}`}>{numberOf(lane.more)} more</Link>
          </li>
        )}
        {lane.tools.length === 0 && (
          <li>
            <span className="node vacant">No such tool</span>
          </li>
        )}
      </ul>
    </div>
  );
}

/** From each tool of these lanes, which stand centred one above the other, to the model. */
function Wires({ lanes, height, side }: { lanes: Lane[]; height: number; side: 'in' | 'out' }): ReactNode {
  let top = (height - lanes.reduce((sum, lane) => sum + lane.height, 0)) / 2;
  const wires = lanes.flatMap(({ role, tools, isNamed, height: own }) => {
    const start = top + HEAD + ROW / 2;
    top += own;
    return tools.map(({ key }, at) => ({ key: role + key, role, y: start + at * ROW, isNamed: isNamed && at === 0 }));
  });
  const [near, far] = side === 'in' ? [0, 100] : [100, 0];
  return (
    <svg className="wires" viewBox={`0 0 100 ${height}`} height={height} preserveAspectRatio="none" aria-hidden="true">
      {wires.map(({ key, role, y, isNamed }) => (
        <path
          key={key}
          data-capability={role}
          data-named={isNamed}
          d={`M${near} ${y}C55 ${y} 45 ${height / 2} ${far} ${height / 2}`}
        />
      ))}
    </svg>
  );
}

function Setup({ view, client, items }: { view: View; client?: string; items: Item[] }): ReactNode {
  const servers = new Set(items.map(({ server }) => server));
  const files = new Set([...servers].map(({ location }) => location?.file));
  const candidates = client ? view.report.findings.filter(({ location }) => files.has(location?.file)) : [];
  const flow = [...candidates, ...(items[0]?.server.findings ?? [])].find(({ rule }) => rule === 'toxic-flow');
  const [content, data, exits] = CHAIN.map((role) => laneOf(role, items, flow)) as [Lane, Lane, Lane];
  const missing = [content, data, exits]
    .filter(({ tools }) => tools.length === 0)
    .map(({ role }) => ROLES[role][0].toLowerCase());
  const height = Math.max(content.height + data.height, exits.height);
  const lane = (one: Lane): ReactNode => <LaneView id={view.id} lane={one} showServer={servers.size > 1} />;
  return (
    <section className="panel flow">
      <header className="stack tight">
        <p className="kicker">
          <span>
            <Name text={client ?? items[0]?.serverLabel ?? ''} />
            {client && `, ${counted(servers.size, 'server')}`}
          </span>
        </p>
        <h3 className="display">
          {missing.length > 0 && 'The chain is not complete'}
          {missing.length === 0 &&
            (flow ? 'A stranger could reach private data and get it out' : 'The three parts of a leak are here')}
        </h3>
        <p className="muted">
          {flow && <Message text={`${flow.message}. ${flow.fix}`} />}
          {!flow &&
            missing.length === 0 &&
            'Text that one tool brings in can tell the model to read with a second and send with a third. That is not in the score, because this report has no finding about it.'}
          {missing.length > 0 &&
            `A leak needs all three parts, and no tool here shows ${missing.join(' or ')}. Another server in the same client may.`}
        </p>
      </header>
      <div className="flow-picture">
        <div>
          {lane(content)}
          {lane(data)}
        </div>
        <Wires lanes={[content, data]} height={height} side="in" />
        <div className="model">
          The model <small>reads all of it, and picks the next call</small>
        </div>
        <Wires lanes={[exits]} height={height} side="out" />
        {lane(exits)}
      </div>
    </section>
  );
}

export function FlowTab({ view }: { view: View }): ReactNode {
  const setups = useMemo(() => {
    const tools = groupBy(
      itemsOf(view).filter(({ noun }) => noun === 'tool'),
      ({ server }) => server,
    );
    return setupsOf(view)
      .sort((a, b) => Number(hasWholeChain(b)) - Number(hasWholeChain(a)))
      .map((servers) => servers.flatMap((server) => tools.get(server) ?? []))
      .filter((items) => items.length > 0);
  }, [view]);
  if (setups.length === 0) {
    return (
      <Empty title="No tools to draw">
        <p>This picture shows how private data, untrusted content and ways out meet in the tools that were read.</p>
      </Empty>
    );
  }
  return (
    <Growing items={setups} onScroll>
      {(shown) => inOrder(shown, (items) => <Setup view={view} client={items[0]?.server.client} items={items} />)}
    </Growing>
  );
}
