import { type ReactNode, type SubmitEvent, useState } from 'react';
import type { MachineServer, MachineSurvey, ProtectRequest } from '../../../src/ui/protocol.js';
import { useLoad } from '../lib/api.js';
import { counted } from '../lib/format.js';
import { setQuery, useAddress } from '../lib/router.js';
import { Growing } from '../parts/Growing.js';
import { Icon } from '../parts/Icon.js';
import { inOrder } from '../parts/in-order.js';
import { Notice, Problem } from '../parts/States.js';
import { Message, Name, plain } from '../parts/Text.js';
import { Field } from '../start/Fields.js';
import { PlanDialog, Reach } from './PlanDialog.js';
import { ToolSwitches } from './ToolSwitches.js';

function ServerRow({ server, ask }: { server: MachineServer; ask(request: ProtectRequest): void }): ReactNode {
  const { id, name, client, file, line, source, isWrapped, disabled, runName, reach, leftAlone } = server;
  const [action, verb] = isWrapped ? (['undo', 'Undo'] as const) : (['protect', 'Protect'] as const);
  return (
    <li>
      <span data-tone={isWrapped ? 'clear' : 'medium'}>
        <Icon name={isWrapped ? 'lock' : 'alert'} />
      </span>
      <div className="stack tight">
        <h3>
          <Name text={name} />{' '}
          <span className="tag" data-tone={isWrapped ? 'clear' : 'medium'}>
            {isWrapped ? 'protected' : 'not protected'}
          </span>{' '}
          {disabled && <span className="tag">switched off</span>}
        </h3>
        <small>
          <Name text={`${client} · ${file}:${line}`} length={1_000} />
        </small>
        <code>
          <Name text={source} length={2_000} />
        </code>
        {isWrapped ? (
          <Reach phrases={reach} />
        ) : (
          <small>
            Nothing screens what it sends{server.transport === 'stdio' && ', or limits what it may reach'}.{' '}
            {leftAlone && <Message text={`it is left alone: ${leftAlone}`} />}
          </small>
        )}
        {runName !== undefined && <ToolSwitches server={runName} />}
      </div>
      {(isWrapped || !leftAlone) && (
        <div className="server-links">
          <button
            type="button"
            className="button"
            aria-label={`${verb} ${plain(name)} in ${client}`}
            onClick={() => ask({ action, only: [id] })}
          >
            {verb}…
          </button>
        </div>
      )}
    </li>
  );
}

/** A project's config is shared with others, so it is changed only when the user names it. */
function OtherConfig({ chosen }: { chosen: string }): ReactNode {
  const [path, setPath] = useState(chosen);
  function submit(event: SubmitEvent): void {
    event.preventDefault();
    setQuery({ config: path.trim() });
  }
  return (
    <details className="fold" open={chosen !== ''}>
      <summary>Name a config file instead</summary>
      <form className="stack tight" onSubmit={submit}>
        <Field
          label="Config file"
          hint="Such as a project's. Leave it empty for this machine's."
          placeholder="~/project/.mcp.json"
          value={path}
          onEdit={setPath}
        />
        <div className="actions">
          <button type="submit" className="button">
            Show its servers
          </button>
        </div>
      </form>
    </details>
  );
}

/** `seen` are the names in the gateway's log, some of which may be in no config. */
export function Servers({ seen }: { seen: string[] }): ReactNode {
  const config = useAddress().searchParams.get('config') ?? '';
  const { data, problem, reload } = useLoad<MachineSurvey>(`/protection/servers?${new URLSearchParams({ config })}`);
  const [request, ask] = useState<ProtectRequest>();
  const { servers = [], problems = [] } = data ?? {};
  const wrapped = servers.filter(({ isWrapped }) => isWrapped).length;
  const others = data && !config ? seen.filter((name) => !servers.some(({ runName }) => runName === name)) : [];
  return (
    <section className="stack">
      <div className="section-head">
        <h2 className="display">{config ? 'Servers in that file' : 'Servers on this machine'}</h2>
        <div className="actions">
          {servers.some(({ isWrapped, leftAlone }) => !isWrapped && !leftAlone) && (
            <button type="button" className="button primary" onClick={() => ask({ action: 'protect' })}>
              Protect all…
            </button>
          )}
          {wrapped > 1 && (
            <button type="button" className="button" onClick={() => ask({ action: 'undo' })}>
              Undo all…
            </button>
          )}
        </div>
      </div>
      <Problem text={problem} />
      {inOrder(problems, (text) => (
        <Notice>
          <Message text={text} />
        </Notice>
      ))}
      {data && (
        <p className="muted" role="status">
          {servers.length > 0
            ? `${wrapped} of ${counted(servers.length, 'server')} protected.`
            : 'No client config names a server.'}
        </p>
      )}
      <Growing items={servers}>
        {(shown) =>
          shown.length + others.length > 0 && (
            <ul className="panel servers">
              {shown.map((server) => (
                <ServerRow key={server.id} server={server} ask={ask} />
              ))}
              {others.map((name) => (
                <li key={name}>
                  <Icon name="minus" />
                  <div className="stack tight">
                    <h3>
                      <Name text={name} />
                    </h3>
                    <small>It has run behind Atalaya, but no config here wraps it now.</small>
                    <ToolSwitches server={name} />
                  </div>
                </li>
              ))}
            </ul>
          )
        }
      </Growing>
      <OtherConfig chosen={config} />
      {request && <PlanDialog request={{ ...request, config }} onApplied={reload} onClose={() => ask(undefined)} />}
    </section>
  );
}
