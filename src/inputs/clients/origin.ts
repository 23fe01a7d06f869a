import { existsSync, realpathSync } from 'node:fs';
import path from 'node:path';
import { GENERIC } from '../../launch/clients.js';
import { recognise } from '../../launch/place-patterns.js';
import { isManifest, pluginFolderOf } from './plugins.js';
import type { Node } from './syntax/node.js';

/** What a config's place on the disk says about it. */
export interface Origin {
  /** The project or plugin that it belongs to, where its servers start. Undefined for a user's or the system's. */
  project: string | undefined;
  /** Its plugin's folder, or else its own. */
  folder: string;
  /** It is one of the user's own files in the home folder, which nobody else wrote and nobody commits. */
  isPersonal: boolean;
  /** Its servers may stand at the top, as in a plugin's .mcp.json. */
  mayBeFlat: boolean;
}

export function isInside(file: string, folder: string): boolean {
  return path.join(file, path.sep).startsWith(path.join(folder, path.sep));
}

/** Also once links are followed. */
export function staysInside(file: string, folder: string): boolean {
  return isInside(file, folder) && (!existsSync(file) || isInside(realpathSync(file), realpathSync(folder)));
}

/** `file` is absolute. It `wasDiscovered` when a client's place or another config led to it. */
export function originOf(file: string, home: string, wasDiscovered: boolean): Origin {
  const known = recognise(file);
  const isMcpJson = /^\.?mcp\.jsonc?$/i.test(path.basename(file));
  const plugin = !known?.scope || isMcpJson || isManifest(file) ? pluginFolderOf(file) : undefined;
  const isOfProject = known
    ? known.scope === 'project' || (known.client === GENERIC && !plugin)
    : !wasDiscovered && !plugin;
  const owner = isOfProject ? path.resolve(file, '../'.repeat(known?.depth ?? 1)) : known?.scope ? undefined : plugin;
  const project = owner === path.resolve(home) ? undefined : owner;
  return {
    project,
    folder: plugin ?? path.dirname(file),
    isPersonal: !project && (wasDiscovered || known?.scope !== undefined) && isInside(file, home),
    mayBeFlat: isMcpJson || (wasDiscovered && plugin !== undefined && !isManifest(file) && !/\.md$/i.test(file)),
  };
}

/** The file that a plugin's manifest names. A plugin may not have us read one outside its folder. */
export function includedFile({ text = '', line }: Node, plugin: string): string {
  if (/^https?:/i.test(text))
    throw new Error(`line ${line} names a bundle by its URL. Download it, and audit that file`);
  const file = path.resolve(plugin, text.replace(/^\$\{CLAUDE_PLUGIN_ROOT\}/, '.'));
  if (staysInside(file, plugin)) return file;
  throw new Error(`line ${line} names a file outside the plugin`);
}
