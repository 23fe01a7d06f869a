import { realpath } from 'node:fs/promises';
import { clientPlaces, type Machine } from '../../launch/client-places.js';
import { recognise, type Scope } from '../../launch/clients.js';
import type { ConfigTarget } from '../../model/target.js';
import { pathsAt } from './places.js';

/** Every place where a client may keep its servers, whether or not a file is there. No file is opened. */
export async function discoverConfigs(machine: Machine = {}): Promise<(ConfigTarget & { scope: Scope })[]> {
  const tried = clientPlaces(machine).flatMap(({ client, scope, folder, segments }) =>
    pathsAt(folder, segments).map((config) => ({ config, client, scope })),
  );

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
