import type { ReactNode } from 'react';
import type { Activity } from '../../../src/ui/protocol.js';
import { useLive } from '../lib/api.js';
import { useKeptPlace } from '../lib/place.js';
import { PageHead, Problem } from '../parts/States.js';
import { HeldList } from './HeldList.js';
import { Log } from './Log.js';
import { Servers } from './Servers.js';

export function ProtectionPage(): ReactNode {
  const { data, problem, reload } = useLive<Activity>('/protection/activity');
  const { held = [], log = [] } = data ?? {};
  useKeptPlace('/protection', data !== undefined);
  return (
    <>
      <PageHead title="Protection">
        <p>
          Atalaya can stand between your clients and their servers. It holds back poisoned and changed tools and planted
          orders, and keeps each server from your files and your private network.
        </p>
      </PageHead>
      <div className="wrap page protection">
        <div className="stack wide-gaps">
          <Problem text={problem} />
          {data && <HeldList held={held} onDecided={reload} />}
          <Servers seen={[...new Set([...held, ...log].map(({ server }) => server))].sort()} />
        </div>
        {data && <Log log={log} />}
      </div>
    </>
  );
}
