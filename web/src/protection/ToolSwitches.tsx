import { type ReactNode, useState } from 'react';
import { messageOf } from '../../../src/base/errors.js';
import { api, useLive } from '../lib/api.js';
import { Growing } from '../parts/Growing.js';
import { Problem } from '../parts/States.js';
import { plain } from '../parts/Text.js';
import { Switch } from '../start/Fields.js';

function Switches({ server }: { server: string }): ReactNode {
  const loaded = useLive<{ name: string; isOn: boolean }[]>(`/protection/tools?${new URLSearchParams({ server })}`);
  const [unsaved, setUnsaved] = useState<Map<string, boolean>>(new Map());
  const [problem, setProblem] = useState<string>();
  async function flip(tool: string, isOn: boolean): Promise<void> {
    setUnsaved((all) => new Map(all).set(tool, isOn));
    await api('/protection/tools', { method: 'POST', body: { server, tool, isOn } }).then(
      () => setProblem(undefined),
      (error) => setProblem(messageOf(error)),
    );
    await loaded.reload();
    setUnsaved((all) => new Map([...all].filter(([name, wanted]) => name !== tool || wanted !== isOn)));
  }
  return (
    <div className="stack tight">
      <Problem text={problem ?? loaded.problem} />
      {loaded.data?.length === 0 && <small>Its tools appear here once a client has used it.</small>}
      <Growing items={loaded.data ?? []}>
        {(shown) => (
          <div className="tool-switches">
            {shown.map(({ name, isOn }) => (
              <Switch
                key={name}
                label={plain(name, 80)}
                isOn={unsaved.get(name) ?? isOn}
                onSwitch={(next) => flip(name, next)}
              />
            ))}
          </div>
        )}
      </Growing>
    </div>
  );
}

/** `server` is the name that `atalaya run` knows it by. */
export function ToolSwitches({ server }: { server: string }): ReactNode {
  const [isOpen, setOpen] = useState(false);
  return (
    <details className="fold" onToggle={(event) => setOpen(event.currentTarget.open)}>
      <summary>Switch tools on and off</summary>
      {isOpen && <Switches server={server} />}
    </details>
  );
}
