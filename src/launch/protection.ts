import { listedIn, type RunWrapper } from './run-wrapper.js';
import { startsElsewhere } from './shell.js';

/** What an `atalaya run` wrapper enforces. It always screens what the server sends. */
export interface Protection {
  /** Its `--name`, which keys its pins. */
  name?: string;
  /** What changes are held against: the pins of the first use, a lock file, or nothing. */
  pins: 'first-use' | 'lock' | 'none';
  allowTools: string[];
  denyTools: string[];
  /** Why the server runs with all the user's files, if it does. */
  noSandbox?: string;
  /** Why nothing keeps the server from private addresses, if so. */
  noNetworkGuard?: string;
  read: string[];
  write: string[];
  /** The routes and addresses that it opens although they are not public. */
  opens: string[];
}

export function protectionOf(wrapper: RunWrapper, platform: NodeJS.Platform = process.platform): Protection {
  const { name, flags, command } = wrapper;
  const elsewhere = command[0] === undefined ? 'the server is remote' : startsElsewhere(command[0]);
  const noNetworkGuard = elsewhere ?? (platform === 'linux' ? undefined : 'that needs Linux');
  const noSandbox = noNetworkGuard ?? (flags.has('no-sandbox') ? '--no-sandbox switches it off' : undefined);
  return {
    ...(name !== undefined && { name }),
    pins: flags.has('allow-changes') ? 'none' : flags.has('lock') ? 'lock' : 'first-use',
    allowTools: listedIn(wrapper, 'allow-tool'),
    denyTools: listedIn(wrapper, 'deny-tool'),
    ...(noSandbox && { noSandbox }),
    ...(noNetworkGuard && { noNetworkGuard }),
    read: flags.get('read') ?? [],
    write: flags.get('write') ?? [],
    opens: [...(flags.get('forward') ?? []), ...listedIn(wrapper, 'allow-address')],
  };
}

/** One line for a report. */
export function describeProtection(protection: Protection): string {
  const { pins, allowTools, denyTools, noSandbox, noNetworkGuard, read, write, opens } = protection;
  const listed = (label: string, values: string[]): string[] =>
    values.length > 0 ? [`${label} ${values.join(', ')}`] : [];
  const files = [...listed('reads', read), ...listed('writes', write)].map((grant) => `, ${grant}`).join('');
  const network = ['private addresses are refused', ...listed('but for', opens)].join(' ');
  const confinement = noNetworkGuard
    ? [`no sandbox and no sealed network, because ${noNetworkGuard}`]
    : [noSandbox ? `no sandbox, because ${noSandbox}` : `sandboxed${files}`, network];
  return [
    'behind atalaya run: attacks are held',
    pins === 'none'
      ? 'changes pass (--allow-changes)'
      : `changes are held against ${pins === 'lock' ? 'its lock' : 'its first use'}`,
    ...listed('only these tools are on:', allowTools),
    ...listed('these tools are off:', denyTools),
    ...confinement,
  ].join('; ');
}
