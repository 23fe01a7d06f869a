import { realpath } from 'node:fs/promises';
import { clientPlaces, type Machine } from '../../launch/client-places.js';
import type { Scope } from '../../launch/clients.js';
import { recognise } from '../../launch/place-patterns.js';
import type { ConfigTarget } from '../../model/target.js';
import { pathsAt } from './places.js';

/** Every place where a client may keep its servers, whether or not a file is there. Plugins come last. */
export async function discoverConfigs(machine: Machine = {}): Promise<(ConfigTarget & { scope: Scope | 'plugin' })[]> {
  const places = clientPlaces(machine).filter(({ holds }) => holds === 'config');
  // It loads a parser, which the other users of this module do not need.
  const { installedPlugins, configsOf } = await import('./plugins.js');
  const tried = [
    ...places.flatMap(({ client, scope, folder, segments }) =>
      pathsAt(folder, segments).map((config) => ({ config, client, scope })),
    ),
    ...installedPlugins(machine).flatMap((plugin) =>
      configsOf(plugin).map((config) => ({ config, client: plugin.client, scope: 'plugin' as const })),
    ),
  ];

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

/** An agent's front matter can name servers, wherever the file lies. */
export function isAgentFile(file: string): boolean {
  return /(\.agent|(^|[\\/])agents[\\/].+)\.md$/i.test(file);
}

/** It leads to the plugin's hooks, commands and agents, even when it names no server. */
export function isPluginManifest(file: string): boolean {
  return /(\.|\.\w+-|\.github[\\/])plugin[\\/]plugin\.json$/.test(file);
}
