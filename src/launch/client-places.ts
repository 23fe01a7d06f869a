import { homedir } from 'node:os';
import path from 'node:path';
import { CLIENTS, type Scope } from './clients.js';
import { splitPlace } from './place-patterns.js';

export interface Machine {
  home?: string;
  cwd?: string;
  platform?: NodeJS.Platform;
  env?: Record<string, string | undefined>;
  /** Stands for `/`, or for the system drive. */
  systemRoot?: string;
}

/** Where a client may keep something. In `segments`, `*` stands for part of a name and `**` for folders. */
export interface ClientPlace {
  client: string;
  scope: Scope;
  /** A config file, or a folder of plugins or of skills. */
  holds: 'config' | 'plugins' | 'skills';
  folder: string;
  segments: string[];
}

/** Every client's places on a machine. The disk is not looked at. */
export function clientPlaces(machine: Machine = {}): ClientPlace[] {
  const { home = homedir(), cwd = process.cwd(), platform = process.platform, env = process.env } = machine;
  const { systemRoot = path.parse(home).root } = machine;
  // Some clients follow XDG_CONFIG_HOME and some do not, so both folders are tried.
  const xdg = [...(env.XDG_CONFIG_HOME ? [env.XDG_CONFIG_HOME] : []), path.join(home, '.config')];
  const applications: Partial<Record<NodeJS.Platform, string[]>> = {
    darwin: [path.join(home, 'Library/Application Support')],
    win32: [env.APPDATA || path.join(home, 'AppData/Roaming')],
  };
  const roots: Record<string, string[]> = {
    '': [systemRoot],
    '.': [cwd],
    '~': [home],
    XDG: xdg,
    APP: applications[platform] ?? xdg,
    LOCAL: [env.LOCALAPPDATA || path.join(home, 'AppData/Local')],
    PROGRAMS: [env.ProgramFiles || path.join(systemRoot, 'Program Files')],
    DATA: [env.ProgramData || path.join(systemRoot, 'ProgramData')],
  };
  const systems = platform === 'win32' ? ['win32'] : ['unix', platform === 'darwin' ? 'darwin' : 'linux'];

  function resolve(client: string, holds: ClientPlace['holds'], place: string, given?: Scope): ClientPlace[] {
    const { system, root, segments } = splitPlace(place, given);
    const scope = given ?? (root === '.' ? 'project' : ['', 'PROGRAMS', 'DATA'].includes(root) ? 'system' : 'user');
    const folders = system && !systems.includes(system) ? [] : (roots[root] ?? [env[root.slice(1)]]);
    return folders.flatMap((folder) =>
      folder ? { client, scope, holds, folder: path.resolve(cwd, folder), segments } : [],
    );
  }

  return CLIENTS.flatMap(({ id, places, plugins = [], skills = [] }) => [
    ...(Object.entries(places) as [Scope, string[]][]).flatMap(([scope, list]) =>
      list.flatMap((place) => resolve(id, 'config', place, scope)),
    ),
    ...plugins.flatMap((place) => resolve(id, 'plugins', place)),
    ...skills.flatMap((place) => resolve(id, 'skills', place)),
  ]);
}
