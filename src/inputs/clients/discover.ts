import { readdir, realpath } from 'node:fs/promises';
import { homedir } from 'node:os';
import path from 'node:path';
import type { ConfigTarget } from '../../model/target.js';
import { CLIENTS, matchesName, recognise, splitPlace } from './table.js';

export interface DiscoverOptions {
  home?: string;
  cwd?: string;
  platform?: NodeJS.Platform;
  env?: Record<string, string | undefined>;
  /** Stands for `/`, or for the system drive. */
  systemRoot?: string;
}

type Machine = Required<DiscoverOptions>;

function rootsOf({ home, platform, env, systemRoot }: Machine): Record<string, string[]> {
  // Some clients follow XDG_CONFIG_HOME and some do not, so both folders are tried.
  const xdg = [...(env.XDG_CONFIG_HOME ? [env.XDG_CONFIG_HOME] : []), path.join(home, '.config')];
  const applications: Partial<Record<NodeJS.Platform, string[]>> = {
    darwin: [path.join(home, 'Library/Application Support')],
    win32: [env.APPDATA || path.join(home, 'AppData/Roaming')],
  };
  return {
    '': [systemRoot],
    '~': [home],
    XDG: xdg,
    APP: applications[platform] ?? xdg,
    LOCAL: [env.LOCALAPPDATA || path.join(home, 'AppData/Local')],
    PROGRAMS: [env.ProgramFiles || path.join(systemRoot, 'Program Files')],
    DATA: [env.ProgramData || path.join(systemRoot, 'ProgramData')],
  };
}

function appliesTo(wanted: string | undefined, platform: NodeJS.Platform): boolean {
  const family = platform === 'win32' || platform === 'darwin' ? platform : 'linux';
  return wanted === undefined || wanted === family || (wanted === 'unix' && family !== 'win32');
}

/** A pattern that matches nothing stays as it is, so that it is still listed as tried. */
async function expand(folder: string, segments: string[]): Promise<string[]> {
  const wild = segments.findIndex((segment) => segment.includes('*'));
  const literal = [path.join(folder, ...segments)];
  if (wild < 0) return literal;
  const parent = path.join(folder, ...segments.slice(0, wild));
  const rest = segments.slice(wild + 1);
  const matches = (await readdir(parent, { withFileTypes: true }).catch(() => []))
    .filter((found) => matchesName(segments[wild] ?? '', found.name))
    .filter((found) => (rest.length > 0 ? !found.isFile() : !found.isDirectory()))
    .map((found) => path.join(parent, found.name, ...rest));
  return matches.length > 0 ? matches.sort() : literal;
}

/** Every place where a client may keep its servers, whether or not a file is there. No file is opened. */
export async function discoverConfigs(options: DiscoverOptions = {}): Promise<ConfigTarget[]> {
  const { home = homedir(), cwd = process.cwd(), platform = process.platform, env = process.env } = options;
  const roots = rootsOf({ home, cwd, platform, env, systemRoot: options.systemRoot ?? path.parse(home).root });

  async function filesAt(place: string, inProject: boolean): Promise<string[]> {
    const { platform: wanted, segments } = splitPlace(place);
    if (!appliesTo(wanted, platform)) return [];
    if (inProject) return expand(cwd, segments);
    const [root = '', ...rest] = segments;
    const folders = roots[root] ?? [env[root.slice(1)] ?? ''].filter(Boolean);
    return (await Promise.all(folders.map((folder) => expand(folder, rest)))).flat();
  }

  const tried = await Promise.all(
    CLIENTS.flatMap((client) =>
      Object.entries(client.places).flatMap(([scope, places]) =>
        places.map(async (place) => {
          const files = await filesAt(place, scope === 'project');
          return files.map((file) => ({ config: path.resolve(cwd, file), client: client.id }));
        }),
      ),
    ),
  ).then((lists) => lists.flat());

  // One client can reach a file twice through a link. Two clients that share a file each have its servers.
  const real = await Promise.all(tried.map(({ config }) => realpath(config).catch(() => config)));
  const seen = new Set<string>();
  return tried.filter(({ config, client }, index) => {
    const keys = [config, `${client}\0${real[index]}`];
    if (keys.some((key) => seen.has(key))) return false;
    for (const key of keys) seen.add(key);
    return true;
  });
}

/** The client whose config a path names, by the path alone. A bare `mcp.json` is `generic`. */
export function clientOfPath(file: string): string | undefined {
  return recognise(file)?.client.id;
}
