// The manifest.json of an extension for Claude Desktop, installed or in a .mcpb bundle.
import path from 'node:path';
import type { RawEntry } from './sections.js';
import { settingsIn } from './settings.js';
import { member, memberAt, type Node, repeatedKey, says, sizeOf } from './syntax/node.js';

/** Platforms and settings multiply it. */
const LARGEST_SERVER = 16 * 1024;
const LONGEST_SETTING = 4 * 1024;
const USER_SETTING = /\$\{user_config\.([^{}]{1,200})\}/g;
const STARTERS: Record<string, string[]> = { node: ['node'], python: ['python3'], uv: ['uv', 'run'] };

export function isExtensionManifest(root: Node): boolean {
  const server = member(root, 'server');
  const hasVersion = member(root, 'manifest_version', 'dxt_version', 'mcpb_version');
  return Boolean(member(server, 'mcp_config') ?? (hasVersion && member(server, 'entry_point')));
}

/** A manifest may name only its entry point, and leave the command to the client. */
function defaultConfig(server: Node): Node {
  const { line, text = '' } = member(server, 'entry_point') ?? server;
  const type = member(server, 'type')?.text ?? '';
  const words = [...(Object.hasOwn(STARTERS, type) ? (STARTERS[type] ?? []) : []), `\${__dirname}/${text}`];
  return { line, members: [['command', { line, items: words.map((word) => ({ line, text: word, isString: true })) }]] };
}

/** A platform's command and arguments replace the usual ones, and its variables are added. */
function overridden(base: Node, override: Node | undefined): Node {
  const without = (node: Node | undefined, other: Node | undefined): [string, Node][] =>
    node?.members?.filter(([key]) => key !== 'platform_overrides' && !member(other, key)) ?? [];
  const own = (override?.members ?? []).map(([key, value]): [string, Node] =>
    key === 'env'
      ? [key, { ...value, members: [...without(member(base, key), value), ...(value.members ?? [])] }]
      : [key, value],
  );
  return { ...base, members: [...without(base, override), ...own] };
}

/** Puts in the user's settings. A list that stands alone in `args` gives one argument for each of its items. */
function withSettings(node: Node, valuesOf: (setting: string) => string[] | undefined): Node {
  const fill = (child: Node): Node => withSettings(child, valuesOf);
  if (node.members) return { ...node, members: node.members.map(([key, value]) => [key, fill(value)]) };
  if (node.items) {
    const items = node.items.flatMap((item) => {
      const [match] = item.text?.matchAll(USER_SETTING) ?? [];
      const values = match && match[0] === item.text ? valuesOf(match[1] ?? '') : undefined;
      return values?.map((text) => ({ ...item, text })) ?? fill(item);
    });
    return { ...node, items };
  }
  if (!node.isString) return node;
  return { ...node, text: node.text?.replace(USER_SETTING, (written, name) => valuesOf(name)?.join(',') ?? written) };
}

/** The server for this platform, then those for the others, which are checked and never started. */
export function extensionEntries(root: Node, folder: string, overrides: Record<string, string>): RawEntry[] {
  const server = member(root, 'server') ?? root;
  if (sizeOf(server) > LARGEST_SERVER)
    throw new Error(`"server" at line ${server.line} is larger than the limit of 16 KiB`);
  const repeated = repeatedKey(root);
  if (repeated) throw new Error(`line ${repeated.line} gives a second, different value for one setting`);
  const base = member(server, 'mcp_config') ?? defaultConfig(server);
  const name = member(root, 'name')?.text ?? path.basename(folder);
  const isInstalled = path.basename(path.dirname(folder)) === 'Claude Extensions';
  const saved = isInstalled ? settingsIn(`${path.dirname(folder)} Settings/${path.basename(folder)}.json`) : undefined;

  function valuesOf(setting: string): string[] | undefined {
    const option = memberAt(root, ['user_config', setting]);
    if (!option || Object.hasOwn(overrides, `user_config.${setting}`)) return undefined;
    // The client encrypts a sensitive value, so it can only come from --env.
    const chosen = says(member(option, 'sensitive'), 'true') ? undefined : memberAt(saved, ['userConfig', setting]);
    const value = chosen ?? member(option, 'default');
    if (!value) return says(member(option, 'required'), 'true') ? undefined : [];
    return sizeOf(value) > LONGEST_SETTING ? undefined : (value.items ?? [value]).map(({ text = '' }) => text);
  }

  const platforms = member(base, 'platform_overrides');
  const entry = (label: string, override: Node | undefined, switchedOff: boolean): RawEntry => {
    const node = withSettings(overridden(base, override), valuesOf);
    return { name: label, node, keys: ['server', 'mcp_config'], switchedOff };
  };
  return [
    entry(name, member(platforms, process.platform), says(member(saved, 'isEnabled'), 'false')),
    ...['darwin', 'linux', 'win32']
      .filter((platform) => platform !== process.platform && member(platforms, platform))
      .map((platform) => entry(`${name} (${platform})`, member(platforms, platform), true)),
  ];
}
