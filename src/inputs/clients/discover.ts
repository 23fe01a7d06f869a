import { readdir, realpath } from 'node:fs/promises';
import path from 'node:path';
import { clientPlaces, type Machine } from '../../launch/client-places.js';
import { matchesName, recognise, type Scope } from '../../launch/clients.js';
import type { ConfigTarget } from '../../model/target.js';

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
export async function discoverConfigs(machine: Machine = {}): Promise<(ConfigTarget & { scope: Scope })[]> {
  const tried = await Promise.all(
    clientPlaces(machine).map(async ({ client, scope, folder, segments }) =>
      (await expand(folder, segments)).map((config) => ({ config, client, scope })),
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
