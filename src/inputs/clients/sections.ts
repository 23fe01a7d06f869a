import type { Segment } from '../../base/pointer.js';
import { CLIENTS, type Client, GENERIC } from '../../launch/clients.js';
import { isExtensionManifest } from './desktop-extension.js';
import { switchesIn } from './switches.js';
import { isNull, member, type Node, says } from './syntax/node.js';

/** A server's entry, found but not yet understood. */
export interface RawEntry {
  name: string;
  node: Node;
  keys: Segment[];
  /** The folder that it is filed under in ~/.claude.json. */
  project?: string;
  /** A list outside the entry switches it off. */
  switchedOff: boolean;
  /** An earlier entry has the same name. */
  isRepeated?: boolean;
}

interface Section {
  key: string;
  /** As the file spells them. */
  keys: Segment[];
  node: Node;
  /** The object that holds it. */
  owner: Node;
  project?: string;
}

export const COMMAND_KEYS = ['command', 'cmd'];
export const URL_KEYS = ['httpUrl', 'url', 'serverUrl', 'uri'];
/** JSON has no comments, so people write them as members. */
export const COMMENT_KEY = /^(\/\/|[_$#])/;

/** Goose lists its own built-in tools among the servers. */
const BUILT_IN = ['builtin', 'platform', 'frontend'];

function sectionsAt(owner: Node, keys: readonly string[], above: Segment[] = [], project?: string): Section[] {
  const [key = '', ...rest] = keys;
  return (owner.members ?? [])
    .filter(([name, node]) => (key === '*' || name.toLowerCase() === key.toLowerCase()) && !isNull(node))
    .flatMap(([name, node]) =>
      rest.length > 0
        ? sectionsAt(node, rest, [...above, name], key === '*' ? name : project)
        : [{ key, keys: [...above, name], node, owner, project }],
    );
}

function isLaunchable(node: Node): boolean {
  const command = member(node, ...COMMAND_KEYS);
  return Boolean(command?.text ?? command?.items ?? member(command, 'path') ?? member(node, ...URL_KEYS)?.text);
}

/** Other programs use `servers` and `extensions` too, so such a key alone says nothing. */
function holdsServers({ key, node }: Section): boolean {
  // A recipe for Goose has a list there, and so has an OpenAPI document under `servers`.
  const entries = node.members?.map(([, entry]) => entry) ?? (key === 'extensions' ? node.items : undefined);
  return /^(mcp|context|modelContext).+/.test(key) || Boolean(entries?.some(isLaunchable));
}

export function clientOfShape(root: Node): Client | undefined {
  const has = (keys: string[]): boolean => sectionsAt(root, keys).some(holdsServers);
  if (isExtensionManifest(root)) return CLIENTS.find(({ id }) => id === 'claude-desktop');
  if (member(root, 'mcpServers')?.items?.some((item) => member(item, 'name', 'uses'))) {
    return CLIENTS.find(({ id }) => id === 'continue');
  }
  const distinctive = CLIENTS.find(({ sections }) => sections.some((keys) => keys[0] !== 'mcpServers' && has(keys)));
  return distinctive ?? (has(['mcpServers']) ? GENERIC : undefined);
}

/** In a list, Continue names a server inside its entry, and an agent or a plugin by the key above it. */
function namedIn({ node, keys }: Section): Pick<RawEntry, 'name' | 'node' | 'keys'>[] {
  const byKey = (owner: Node, above: Segment[]): ReturnType<typeof namedIn> =>
    (owner.members ?? []).map(([name, entry]) => ({ name, node: entry, keys: [...above, name] }));
  if (node.members) return byKey(node, keys);
  return (node.items ?? []).flatMap((item, index) => {
    const isByKey =
      item.members?.length && item.members.every(([key, value]) => value.members && !/^(transport|command)$/.test(key));
    if (isByKey) return byKey(item, [...keys, index]);
    return { name: member(item, 'name', 'uses')?.text ?? `#${index}`, node: item, keys: [...keys, index] };
  });
}

/** Comments, Goose's built-in tools, and opencode's switches for servers that another file defines. */
function isNoServer({ name, node }: Pick<RawEntry, 'name' | 'node'>): boolean {
  if (node.isString) return COMMENT_KEY.test(name);
  if (node.members?.length === 1 && member(node, 'enabled')) return true;
  return !isLaunchable(node) && says(member(node, 'type'), ...BUILT_IN);
}

function sectionsOf(root: Node, client: Client, file: string): Section[] {
  const own = new Set(client.sections.map(String));
  const paths = new Map(CLIENTS.flatMap(({ sections }) => sections).map((keys) => [String(keys), keys]));
  // Also under other clients' keys, since one file often serves several clients.
  const sections = [...paths].flatMap(([id, keys]) =>
    sectionsAt(root, keys).filter((section) => own.has(id) || holdsServers(section)),
  );
  for (const [index, plugin] of (
    (/^marketplace\.json$/i.test(file) && member(root, 'plugins')?.items) ||
    []
  ).entries()) {
    const inline = sectionsAt(plugin, ['mcpServers'], ['plugins', index]);
    sections.push(...inline.filter(({ node }) => node.members));
  }
  return sections;
}

/** `references` are the paths that a plugin's manifest gives in place of servers. */
export function findEntries(
  root: Node,
  client: Client,
  file: string,
  mayBeFlat: boolean,
): { entries: RawEntry[]; references: Node[] } {
  const sections = sectionsOf(root, client, file);
  const flat = { key: '', keys: [], node: root, owner: root };
  if (sections.length === 0 && client.id === 'continue' && isLaunchable(root)) {
    return {
      entries: [{ name: file.replace(/\.\w+$/, ''), node: root, keys: [], switchedOff: false }],
      references: [],
    };
  }
  if (mayBeFlat && sections.length === 0 && holdsServers(flat)) sections.push(flat);

  const isManifest = /^plugin\.json$/i.test(file);
  // In an agent, a string is the name of a server that a config defines.
  const takesStrings = isManifest || /\.md$/i.test(file);
  const entries = sections
    .flatMap((section) => {
      const { key, node, owner, project } = section;
      const isOff = switchesIn(owner, client.id, project !== undefined);
      if (!node.members && !node.items && !(takesStrings && node.isString))
        throw new Error(`"${key}" at line ${node.line} must hold servers by name`);
      return namedIn(section).map((entry) => ({ ...entry, project, switchedOff: isOff(entry.name) }));
    })
    .filter((entry) => !isNoServer(entry))
    .sort((a, b) => a.node.line - b.node.line);
  const seen = new Set<string>();
  const isRepeated = ({ project, name }: RawEntry): boolean =>
    seen.size === seen.add(JSON.stringify([project, name])).size;
  return {
    entries: entries.map((entry) => ({ ...entry, isRepeated: isRepeated(entry) })),
    references: isManifest ? sections.flatMap(({ node }) => node.items ?? node).filter((node) => node.isString) : [],
  };
}
