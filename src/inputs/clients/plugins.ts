import { existsSync } from 'node:fs';
import path from 'node:path';
import { clientPlaces, type Machine } from '../../launch/client-places.js';
import { namesIn, pathsAt } from './places.js';
import { settingsIn } from './settings.js';
import { member, says } from './syntax/node.js';

/** A plugin or an extension that a client has installed. */
export interface Plugin {
  client: string;
  folder: string;
  /** `name@marketplace`, by which Claude Code's settings switch it on and off. */
  id?: string;
}

const MANIFESTS = [
  ...['.claude-plugin', '.codex-plugin', '.cursor-plugin', '.github/plugin', '.plugin'].map(
    (one) => `${one}/plugin.json`,
  ),
  'plugin.json',
  'gemini-extension.json',
  'manifest.json',
];
const CONFIGS = [...MANIFESTS, '.mcp.json', 'mcp.json'];
/** The usual places of a plugin's agents, commands and hooks. */
export const PLUGIN_PARTS = [
  'agents/**/*.md',
  'commands/**/*.md',
  'commands/**/*.toml',
  'hooks/hooks.json',
  'hooks.json',
];
/** Claude Code keeps the plugins that are only on offer, and the plugins' data, beside the installed ones. */
const NOT_INSTALLED = ['marketplaces', 'data'];
const DEEPEST_PLUGIN = 4;

const holds = (folder: string, names: string[]): boolean => names.some((name) => existsSync(path.join(folder, name)));

/** Claude Code's own list, which may point anywhere. Version 1 has one install for each plugin, and version 2 several. */
function registeredIn(root: string): Omit<Plugin, 'client'>[] {
  const plugins = member(settingsIn(path.join(root, 'installed_plugins.json')), 'plugins')?.members ?? [];
  return plugins.flatMap(([id, installs]) =>
    (installs.items ?? [installs]).flatMap((install) => {
      const folder = member(install, 'installPath')?.text;
      return folder ? { id, folder: path.resolve(root, folder) } : [];
    }),
  );
}

function foundIn(folder: string, depth = 0): string[] {
  const link = settingsIn(path.join(folder, '.gemini-extension-install.json'));
  if (says(member(link, 'type'), 'link')) return [path.resolve(folder, member(link, 'source')?.text ?? '')];
  if (depth > 0 && holds(folder, [...CONFIGS, 'skills', 'agents', 'commands', 'hooks/hooks.json', 'SKILL.md']))
    return [folder];
  return (depth < DEEPEST_PLUGIN ? namesIn(folder, 'folders') : [])
    .filter((name) => depth > 0 || !NOT_INSTALLED.includes(name))
    .flatMap((name) => foundIn(path.join(folder, name), depth + 1));
}

export function installedPlugins(machine: Machine): Plugin[] {
  return clientPlaces(machine)
    .filter((place) => place.holds === 'plugins')
    .flatMap(({ client, folder, segments }) =>
      pathsAt(folder, segments).flatMap((root) => {
        const registered = registeredIn(root);
        // The cache keeps a plugin's earlier versions for a while, at cache/MARKETPLACE/NAME/VERSION.
        const isSuperseded = (found: string): boolean =>
          path.relative(root, found).split(path.sep).length === DEEPEST_PLUGIN &&
          registered.some((one) => path.dirname(one.folder) === path.dirname(found));
        const others = foundIn(root).filter(
          (found) =>
            !isSuperseded(found) && !holds(found, ['.orphaned_at']) && !registered.some((one) => one.folder === found),
        );
        return [...registered, ...others.map((found) => ({ folder: found }))].map((one) => ({ ...one, client }));
      }),
    );
}

/** The files of a plugin that may hold servers, hooks or prompts. */
export function configsOf({ folder }: Plugin): string[] {
  return [...CONFIGS, ...PLUGIN_PARTS]
    .flatMap((place) => pathsAt(folder, place.split('/')))
    .filter((file) => existsSync(file));
}

const manifestNamed = (file: string): string | undefined =>
  MANIFESTS.find((one) => file.endsWith(path.join(path.sep, one)));

export const isManifest = (file: string): boolean => manifestNamed(file) !== undefined;

/** Whether a file lies among a plugin's agents or commands. */
export function isPluginPrompt(file: string): boolean {
  const folder = /[\\/](agents|commands)[\\/].*\.(md|toml)$/.test(file) ? pluginFolderOf(file) : undefined;
  return folder !== undefined && /^(agents|commands)[\\/]/.test(path.relative(folder, file));
}

/** The folder of the plugin that a file belongs to, which its `${CLAUDE_PLUGIN_ROOT}` and the like stand for. */
export function pluginFolderOf(file: string): string | undefined {
  const manifest = manifestNamed(file);
  if (manifest) return path.resolve(file.slice(0, -manifest.length));
  return Array.from({ length: DEEPEST_PLUGIN }, (_, up) => path.resolve(file, '../'.repeat(up + 1))).find((folder) =>
    holds(
      folder,
      MANIFESTS.filter((one) => one.includes('-')),
    ),
  );
}
