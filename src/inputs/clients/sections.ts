import type { Segment } from '../../base/pointer.js';
import { CLIENTS, type Client, GENERIC } from '../../launch/clients.js';
import { type IsOff, switchesIn } from './switches.js';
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
  keys: string[];
  node: Node;
  isOff: IsOff;
  project?: string;
}

export const COMMAND_KEYS = ['command', 'cmd'];
export const URL_KEYS = ['httpUrl', 'url', 'serverUrl', 'uri'];
/** JSON has no comments, so people write them as members. */
export const COMMENT_KEY = /^(\/\/|[_$#])/;

/** Goose lists its own built-in tools among the servers. */
const BUILT_IN = ['builtin', 'platform', 'frontend'];

function sectionsAt(owner: Node, keys: readonly string[], above: string[] = [], project?: string): Section[] {
  const [key = '', ...rest] = keys;
  const isOff = switchesIn(owner);
  return (owner.members ?? [])
    .filter(([name, node]) => (key === '*' || name.toLowerCase() === key.toLowerCase()) && !isNull(node))
    .flatMap(([name, node]) =>
      rest.length > 0
        ? sectionsAt(node, rest, [...above, name], key === '*' ? name : project)
        : [{ key, keys: [...above, name], node, isOff, project }],
    );
}

function isLaunchable(node: Node): boolean {
  const command = member(node, ...COMMAND_KEYS);
  return Boolean(command?.text ?? command?.items ?? member(command, 'path') ?? member(node, ...URL_KEYS)?.text);
}

/** Other programs use `servers` and `extensions` too, so such a key alone says nothing. */
function holdsServers({ key, node }: Section): boolean {
  return /^(mcp|context).+/.test(key) || Boolean(node.members?.some(([, entry]) => isLaunchable(entry)));
}

export function clientOfShape(root: Node): Client | undefined {
  const has = (keys: string[]): boolean => sectionsAt(root, keys).some(holdsServers);
  if (member(root, 'mcpServers')?.items) return CLIENTS.find(({ id }) => id === 'continue');
  const distinctive = CLIENTS.find(({ sections }) => sections.some((keys) => keys[0] !== 'mcpServers' && has(keys)));
  return distinctive ?? (has(['mcpServers']) ? GENERIC : undefined);
}

function entriesIn({ key, keys, node, isOff, project }: Section): RawEntry[] {
  if (!node.members && !node.items) throw new Error(`"${key}" at line ${node.line} must hold servers by name`);
  const children: [Segment, Node][] = node.members ?? [...(node.items ?? []).entries()];
  return children
    .map(([step, entry]) => {
      const name = typeof step === 'string' ? step : (member(entry, 'name', 'uses')?.text ?? `#${step}`);
      return { name, node: entry, keys: [...keys, step], project, switchedOff: isOff(name) };
    })
    .filter(({ name, node: entry }) => !(entry.isString && COMMENT_KEY.test(name)))
    .filter(({ node: entry }) => isLaunchable(entry) || !says(member(entry, 'type'), ...BUILT_IN));
}

/** Also under other clients' keys, since one file often serves several clients. */
export function findEntries(root: Node, client: Client, mayBeFlat: boolean): RawEntry[] {
  const own = new Set(client.sections.map(String));
  const paths = new Map(CLIENTS.flatMap(({ sections }) => sections).map((keys) => [String(keys), keys]));
  const sections = [...paths].flatMap(([id, keys]) =>
    sectionsAt(root, keys).filter((section) => own.has(id) || holdsServers(section)),
  );
  // A plugin's .mcp.json has its servers at the top.
  const flat = { key: '', keys: [], node: root, isOff: (): boolean => false };
  if (mayBeFlat && sections.length === 0 && holdsServers(flat)) sections.push(flat);

  const entries = sections.flatMap(entriesIn).sort((a, b) => a.node.line - b.node.line);
  const seen = new Set<string>();
  return entries.map((entry) => {
    const id = JSON.stringify([entry.project, entry.name]);
    const isRepeated = seen.has(id);
    seen.add(id);
    return { ...entry, isRepeated };
  });
}
