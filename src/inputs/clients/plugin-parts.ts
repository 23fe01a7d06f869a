import { existsSync, statSync } from 'node:fs';
import path from 'node:path';
import { includedFile, staysInside } from './origin.js';
import { pathsAt } from './places.js';
import { isManifest, PLUGIN_PARTS } from './plugins.js';
import { member, membersAt, type Node } from './syntax/node.js';

/** What describes a plugin: its manifest, or its entry in a marketplace. */
export interface Manifest {
  node: Node;
  /** Undefined for a plugin that a marketplace fetches from elsewhere. */
  folder?: string;
}

/** What a client also loads from a plugin and we do not read, by its usual place and by its key in a manifest. */
const UNREAD_PLACES = [
  'bin',
  'output-styles',
  'monitors',
  'rules',
  'policies',
  '.lsp.json',
  'settings.json',
  'GEMINI.md',
];
const UNREAD_KEYS = ['lspServers', 'outputStyles', 'monitors', 'rules', 'contextFileName'];

/** Other programs have a `plugin.json` or a `manifest.json` too, so a bare one counts only where a client led to it. */
export function manifestsIn(file: string, root: Node, folder: string, wasDiscovered: boolean): Manifest[] {
  if (/-plugin[\\/]marketplace\.json$/i.test(file)) {
    const market = path.resolve(file, '../..');
    return (member(root, 'plugins')?.items ?? []).map((node) => {
      const source = member(node, 'source')?.text;
      const own = source === undefined ? undefined : path.resolve(market, source);
      return { node, folder: own && staysInside(own, market) ? own : undefined };
    });
  }
  const isBare = path.dirname(file) === folder && !/^gemini-/.test(path.basename(file));
  return isManifest(file) && (wasDiscovered || !isBare) ? [{ node: root, folder }] : [];
}

/** The paths in a setting that is one, a list of them, or commands by name. */
function pathsIn(node: Node): Node[] {
  const sources = node.members?.flatMap(([, command]) => member(command, 'source') ?? []);
  return (sources ?? node.items ?? [node]).filter(({ isString }) => isString);
}

/** A plugin's files of hooks, commands and agents, and the names of its parts that stay unread. */
export function partsOf({ node, folder }: Manifest): { files: string[]; unread: string[] } {
  if (!folder) return { files: [], unread: [] };
  const below = (parent: string, place: string): string[] => pathsAt(parent, place.split('/')).filter(existsSync);
  const unread = [
    ...UNREAD_PLACES.filter((name) => existsSync(path.join(folder, name))),
    ...UNREAD_KEYS.filter((key) => member(node, key)),
  ];
  const files = PLUGIN_PARTS.flatMap((place) => below(folder, place));
  for (const named of ['hooks', 'commands', 'agents'].flatMap((key) => membersAt(node, [key])).flatMap(pathsIn)) {
    try {
      const found = includedFile(named, folder);
      files.push(...(statSync(found).isDirectory() ? below(found, '**/*.md') : [found]));
    } catch {
      // It is missing or outside the plugin, and the rest is still worth reading.
      unread.push(named.text ?? '');
    }
  }
  const outside = new Set(files.filter((file) => !staysInside(file, folder)));
  return {
    files: files.filter((file) => !outside.has(file) && !/[\\/]skill\.md$/i.test(file)),
    unread: [...unread, ...[...outside].map((file) => path.relative(folder, file))],
  };
}
