import path from 'node:path';
import { clientPlaces, type Machine } from '../../launch/client-places.js';
import { pathsAt } from './places.js';
import { installedPlugins, type Plugin } from './plugins.js';
import { settingsIn } from './settings.js';
import { member, memberAt, type Node, says, textsOf } from './syntax/node.js';

export type IsOff = (server: string) => boolean;

/** Gemini CLI's lists, which ignore letter case. */
function geminiSwitches(root: Node): IsOff {
  const idOf = (name: string): string => name.toLowerCase().trim();
  const listed = (key: string): Set<string> => new Set(textsOf(memberAt(root, ['mcp', key])).map(idOf));
  const [excluded, allowed] = [listed('excluded'), listed('allowed')];
  return (name) => excluded.has(idOf(name)) || (allowed.size > 0 && !allowed.has(idOf(name)));
}

/** The lists beside a section that switch servers off. Another client's list would only hide a server that does run. */
export function switchesIn(owner: Node, client: string, isProjectEntry: boolean): IsOff {
  if (client === 'gemini-cli' || client === 'generic') return geminiSwitches(owner);
  const off = new Set(isProjectEntry ? textsOf(member(owner, 'disabledMcpServers')) : []);
  return (name) => off.has(name);
}

function settingsOf(client: string, machine: Machine): Node[] {
  return clientPlaces(machine)
    .filter((place) => place.client === client && (place.scope !== 'project' || machine.cwd !== undefined))
    .filter(({ segments }) => /settings|\.claude\.json/.test(segments.join('/')))
    .flatMap(({ folder, segments }) => pathsAt(folder, segments))
    .flatMap((file) => settingsIn(file) ?? []);
}

/** Whether the user has switched off a whole plugin. */
function isPluginOff({ client, folder, id = '' }: Plugin, machine: Machine): boolean {
  if (client === 'gemini-cli') {
    const states = settingsIn(path.join(folder, '../extension-enablement.json'));
    const scopes = textsOf(memberAt(states, [path.basename(folder), 'overrides']));
    return scopes.length > 0 && scopes.every((scope) => scope.startsWith('!'));
  }
  const states = settingsOf(client, machine).flatMap((root) => memberAt(root, ['enabledPlugins', id]) ?? []);
  return states.length > 0 && states.every((state) => says(state, 'false'));
}

/** What the client's other files switch off in this one. `machine.cwd` is the config's project or plugin, if it has one. */
export function switchesElsewhere(client: string, file: string, machine: Machine & { home: string }): IsOff {
  if (client !== 'claude-code' && client !== 'gemini-cli') return () => false;
  const here = { ...machine, cwd: process.cwd() };
  const plugin = installedPlugins(here).find(({ folder }) => folder === machine.cwd);
  if (plugin && isPluginOff(plugin, here)) return () => true;
  if (client === 'gemini-cli') {
    const switches = settingsOf(client, machine).map(geminiSwitches);
    const states = settingsIn(path.join(machine.home, '.gemini/mcp-server-enablement.json'));
    return (name) => says(memberAt(states, [name, 'enabled']), 'false') || switches.some((isOff) => isOff(name));
  }
  if (plugin || path.basename(file).toLowerCase() !== '.mcp.json') return () => false;
  const isThisProject = (folder: string): boolean =>
    path.isAbsolute(folder) && machine.cwd !== undefined && path.relative(folder, machine.cwd) === '';
  const off = settingsOf(client, machine).flatMap((root) => {
    const projects = member(root, 'projects')?.members?.filter(([folder]) => isThisProject(folder)) ?? [];
    return [
      member(root, 'disabledMcpjsonServers'),
      ...projects.flatMap(([, own]) => [member(own, 'disabledMcpjsonServers'), member(own, 'disabledMcpServers')]),
    ].flatMap(textsOf);
  });
  const names = new Set(off);
  return (name) => names.has(name);
}
