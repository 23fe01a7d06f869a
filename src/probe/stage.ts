import { once } from 'node:events';
import { createServer } from 'node:net';
import { CannotSeal, type Sealed, seal } from '../sandbox/network/index.js';
import { type Authority, createAuthority } from './network/certificates.js';
import { createTestHosts, type TestHosts } from './network/hosts.js';
import { createWeb, type Listen, type Web } from './network/web.js';
import type { ProbeTarget } from './plan.js';
import type { Mode, ProbeSettings } from './settings.js';
import { publicHostOf } from './target.js';

export type Inside = { sealed: Sealed; hosts: TestHosts; authority: Authority };

/** Where the server runs, and the canaries that it can reach there. */
export interface Stage {
  mode: Mode;
  reason: string;
  web: Web;
  /** Absent in local mode, where nothing but loopback may be aimed at. */
  inside?: Inside;
  close(): void;
}

const listenHere: Listen = async (host, port) => {
  const server = createServer().listen(port, host);
  await once(server, 'listening');
  return server;
};

function localStage(reason: string): Stage {
  const web = createWeb(listenHere, createAuthority());
  return { mode: 'local', reason, web, close: web.close };
}

/** Seals where it can. `required` is the mode of a plan that the user has confirmed, which must not change. */
export async function openStage(target: ProbeTarget, settings: ProbeSettings, required?: Mode): Promise<Stage> {
  const publicHost = publicHostOf(settings);
  if (!('command' in target)) return localStage('the server is already running, outside any namespace of ours');
  if (settings.local) return localStage('--local was given');
  let sealed: Sealed;
  try {
    sealed = await seal(target.cwd);
  } catch (error) {
    if (error instanceof CannotSeal && required !== 'sealed') return localStage(error.message);
    throw error;
  }

  const authority = createAuthority();
  const web = createWeb(sealed.listen, authority);
  const close = (): void => {
    web.close();
    sealed.close();
  };
  try {
    const hosts = await createTestHosts(sealed, web, publicHost);
    const reason = 'the server runs in a network namespace with no way out';
    return { mode: 'sealed', reason, web, inside: { sealed, hosts, authority }, close };
  } catch (error) {
    close();
    throw error;
  }
}
