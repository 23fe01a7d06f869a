import { childOf } from '../launch/descendants.js';
import type { Started } from '../launch/server-process.js';
import { type Sandbox, spawnSandbox } from './bubblewrap.js';
import { ifThere, resolveLinks } from './files/paths.js';
import { type Gap, guardGaps } from './files/planted.js';
import { confinementHint } from './hint.js';

export function startInSandbox(
  sandbox: Sandbox,
  gaps: Gap[] = [],
  warn: (message: string) => void = () => {},
): Started {
  const child = spawnSandbox(sandbox);
  // bubblewrap's child is the sandbox's first process, whose child is the server.
  let found: number | undefined;
  const serverPid = (): number | undefined => {
    found ??= childOf(childOf(child.pid));
    return child.exitCode === null && child.signalCode === null ? found : undefined;
  };
  if (gaps.length > 0) child.once('exit', guardGaps(gaps, serverPid, warn));
  return {
    child,
    signal(signal) {
      const pid = serverPid();
      if (pid === undefined) child.kill(signal);
      else ifThere(() => process.kill(pid, signal));
    },
    sandbox: {
      hint: (stderr) => confinementHint(stderr, sandbox.mounts, sandbox.cwd),
      reach(file) {
        if (serverPid() === undefined) throw new Error('the server is not running');
        const root = `/proc/${serverPid()}/root`;
        return root + resolveLinks(file, root).real;
      },
    },
  };
}
