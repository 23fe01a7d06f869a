// Reads this machine's client configs, and writes one back as it was encoded.
import { accessSync, constants, readFileSync, realpathSync } from 'node:fs';
import path from 'node:path';
import { getBOMEncoding } from '@exodus/bytes/encoding-lite.js';
import { fileProblem, isMissing, readText } from '../../base/read-text.js';
import { writeWhole } from '../../base/write-file.js';
import { isBundle } from '../../inputs/clients/bundle.js';
import { discoverConfigs } from '../../inputs/clients/discover.js';
import type { ServerEntry, WrittenEntry } from '../../inputs/clients/entry.js';
import { parseConfig } from '../../inputs/clients/parse.js';
import { digestOf } from '../store/folder.js';

export interface Entry {
  id: string;
  server: ServerEntry;
  written: WrittenEntry;
}

export interface Config {
  file: string;
  /** Behind any link. */
  realFile: string;
  client: string | undefined;
  text: string;
  entries: Entry[];
  /** Why none of its entries is edited. */
  leftAlone?: string | undefined;
  /** Why none is wrapped, unless the user names the file. */
  notOurs?: string | undefined;
}

const NOT_OURS: Record<string, string> = {
  project: "a project's config is shared, and would get this machine's paths. Name the file to protect it",
  plugin: 'it belongs to a plugin, whose next update would replace it. Name the file to protect it',
  system: "it is the administrator's config. Name the file to protect it",
};

export function entriesOf(
  { file, realFile, client }: Pick<Config, 'file' | 'realFile' | 'client'>,
  text: string,
): Entry[] | undefined {
  const parsed = parseConfig(file, text, { client, env: process.env });
  return parsed?.servers.map((server, index) => ({
    id: digestOf([realFile, server.keys, server.name]).slice(0, 16),
    server,
    written: parsed.written[index] as WrittenEntry,
  }));
}

function whyUneditable(file: string): string | undefined {
  if (/\.md$/i.test(file)) return "servers in an agent's front matter are not edited. Wrap it by hand";
  if (/devcontainer\.json$/i.test(file)) return 'it starts inside a container, where Atalaya is not installed';
  try {
    accessSync(file, constants.W_OK);
    return undefined;
  } catch {
    return 'its file is read-only';
  }
}

async function readConfig(file: string, client?: string, scope?: string): Promise<Config | undefined> {
  if (isBundle(file)) throw new Error('it is a packed bundle, which cannot be edited');
  const text = await readText(file);
  const place = { file, realFile: realpathSync(file), client };
  const entries = entriesOf(place, text);
  if (!entries && !scope) throw new Error('it is no MCP client config');
  // In the home folder, a client's place for a project can be its place for the user too.
  const isUsers = scope === 'project' && entries?.[0]?.written.isPersonal;
  return (
    entries && {
      ...place,
      text,
      entries,
      leftAlone: whyUneditable(file),
      notOurs: isUsers ? undefined : NOT_OURS[scope ?? ''],
    }
  );
}

/** The named files, or else those that are found. Two paths to one file give it once. */
export async function readConfigs(named: readonly string[] = []): Promise<{ configs: Config[]; problems: string[] }> {
  const places: { config: string; client?: string; scope?: string }[] =
    named.length > 0 ? named.map((file) => ({ config: path.resolve(file) })) : await discoverConfigs();
  const configs = new Map<string, Config>();
  const problems: string[] = [];
  for (const { config: file, client, scope } of places) {
    try {
      const config = await readConfig(file, client, scope);
      const earlier = config && configs.get(config.realFile);
      if (config && (!earlier || (earlier.notOurs && !config.notOurs))) configs.set(config.realFile, config);
    } catch (error) {
      if (!scope || !isMissing(error)) problems.push(`${file} could not be read: ${fileProblem(error)}`);
    }
  }
  return { configs: [...configs.values()], problems };
}

/** Whole or not at all, and only over the text that the edit was made for. */
export async function writeConfig({ realFile, text: expected }: Config, text: string): Promise<void> {
  const encoding = getBOMEncoding(readFileSync(realFile));
  const bytes = encoding ? Buffer.from(`\ufeff${text}`, encoding === 'utf-8' ? 'utf8' : 'utf16le') : Buffer.from(text);
  if ((await readText(realFile)) !== expected) throw new Error('its file changed in the meantime. Try again');
  await writeWhole(realFile, encoding === 'utf-16be' ? bytes.swap16() : bytes);
}
