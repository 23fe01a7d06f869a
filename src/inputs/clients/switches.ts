import { readFileSync, statSync } from 'node:fs';
import path from 'node:path';
import { MAX_BYTES } from '../../base/limits.js';
import { decodeText } from '../../base/read-text.js';
import { clientPlaces, type Machine } from '../../launch/client-places.js';
import { pathsAt } from './places.js';
import { parseDocument } from './syntax/index.js';
import { member, memberAt, type Node, says, textsOf } from './syntax/node.js';

export type IsOff = (server: string) => boolean;

/** The lists beside a section that switch servers off: Claude Code's and Gemini CLI's. */
export function switchesIn(owner: Node | undefined): IsOff {
  const off = new Set([
    ...textsOf(member(owner, 'disabledMcpServers')),
    ...textsOf(memberAt(owner, ['mcp', 'excluded'])),
  ]);
  const allowed = new Set(textsOf(memberAt(owner, ['mcp', 'allowed'])));
  return (name) => off.has(name) || (allowed.size > 0 && !allowed.has(name));
}

/** A client passes over settings that it cannot read, and the audit of that file names the cause. */
function settingsIn(file: string): Node | undefined {
  try {
    const stats = statSync(file);
    return stats.isFile() && stats.size <= MAX_BYTES
      ? parseDocument(file, decodeText(readFileSync(file)), true)
      : undefined;
  } catch {
    return undefined;
  }
}

function settingsOf(client: string, machine: Machine): Node[] {
  return clientPlaces(machine)
    .filter((place) => place.client === client && (place.scope !== 'project' || machine.cwd !== undefined))
    .filter(({ segments }) => /settings|\.claude\.json/.test(segments.join('/')))
    .flatMap(({ folder, segments }) => pathsAt(folder, segments))
    .flatMap((file) => settingsIn(file) ?? []);
}

/** What the client's other files switch off in this one. `machine.cwd` is the config's project, if it has one. */
export function switchesElsewhere(client: string, file: string, machine: Machine & { home: string }): IsOff {
  if (client === 'gemini-cli') {
    const switches = settingsOf(client, machine).map(switchesIn);
    const states = settingsIn(path.join(machine.home, '.gemini/mcp-server-enablement.json'));
    return (name) => says(memberAt(states, [name, 'enabled']), 'false') || switches.some((isOff) => isOff(name));
  }
  if (client !== 'claude-code' || path.basename(file).toLowerCase() !== '.mcp.json') return () => false;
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
