import { homedir } from 'node:os';
import path from 'node:path';
import { CLIENTS, GENERIC } from '../../launch/clients.js';
import { recognise } from '../../launch/place-patterns.js';
import { invocationsOf } from '../../launch/wrappers.js';
import { isBundle } from './bundle.js';
import { declare } from './declared.js';
import { extensionEntries, isExtensionManifest } from './desktop-extension.js';
import type { ClientConfig, ServerEntry, WrittenEntry } from './entry.js';
import { extrasOf } from './extras.js';
import { includedFile, type Origin, originOf } from './origin.js';
import { manifestsIn } from './plugin-parts.js';
import { isManifest, isPluginPrompt } from './plugins.js';
import { type Context, Filler, resolveEntry } from './resolve.js';
import { literalSecrets } from './secrets.js';
import { clientOfShape, findEntries, type RawEntry } from './sections.js';
import { switchesElsewhere } from './switches.js';
import { parseDocument } from './syntax/index.js';
import { isNull, member, memberAt, type Node } from './syntax/node.js';
import { unwrap } from './unwrap.js';

const MOST_SERVERS = 10_000;

export interface ParseOptions {
  /** The client, when the file was found in one of its places. */
  client?: string;
  env: Record<string, string | undefined>;
  /** They fill placeholders, ahead of `env`, and go nowhere else. */
  overrides?: Record<string, string>;
  home?: string;
  /** Stands for `/`. */
  systemRoot?: string;
}

function inputDefaults(root: Node): Map<string, string> {
  const inputs = (member(root, 'inputs') ?? memberAt(root, ['mcp', 'inputs']))?.items ?? [];
  return new Map(
    inputs.flatMap((input) => {
      const [id, fallback] = [member(input, 'id')?.text, member(input, 'default')?.text];
      return id && fallback ? [[id, fallback]] : [];
    }),
  );
}

/** One entry as the audit starts it, and as the rules read it. */
function readEntry(entry: RawEntry, context: Context, origin: Origin): [ServerEntry, WrittenEntry] {
  const { line } = entry.node;
  const declared = declare(entry, context.client, context.workspace);
  const { invocations, isWhole } = invocationsOf(declared.argv, declared.helper);
  if (!isWhole) {
    const cause = 'its command is wrapped too many times to be checked';
    declared.obstacles.push({ cause, line, advice: 'Move it into a script', malformed: true });
  }
  if (isBundle(context.file)) {
    const advice = 'Unpack it with unzip, and audit that folder';
    declared.obstacles.push({ cause: 'it is still packed in its bundle', line, advice });
  }
  const literals = literalSecrets(declared);
  const filler = new Filler(context);
  const fill = (written: string): string => filler.fill({ text: written, line: 0 }).value;
  const { isPersonal, project, folder } = origin;
  const { server, wrapper } = unwrap(declared, fill, isPersonal ? undefined : (project ?? folder));
  return [
    resolveEntry(declared, server, wrapper, literals, context),
    { ...declared, server, invocations, literals, isPersonal, home: context.home, fill },
  ];
}

/**
 * The servers, hooks and prompts of a client config. Undefined when the file is no client config.
 * Throws when its syntax is broken. Nothing is started or contacted, and only the client's own settings are read.
 */
export function parseConfig(file: string, text: string, options: ParseOptions): ClientConfig | undefined {
  const { env, overrides = {}, home = homedir() } = options;
  const absolute = path.resolve(file);
  const byPath = CLIENTS.find(({ id }) => id === options.client) ?? recognise(absolute)?.client;
  const wasDiscovered = options.client !== undefined;
  const isLoaded = wasDiscovered || isPluginPrompt(absolute);
  const root = parseDocument(file, text, isLoaded || byPath !== undefined);
  if (!root) return undefined;
  const known = byPath && byPath !== GENERIC ? byPath : (clientOfShape(root) ?? byPath);
  if (!known && !isLoaded && !isManifest(absolute)) return undefined;
  const client = known ?? GENERIC;
  const origin = originOf(absolute, home, wasDiscovered);
  const manifests = manifestsIn(absolute, root, origin.folder, wasDiscovered);
  if (!known && !isLoaded && manifests.length === 0) return undefined;
  const { entries: listed, references } = findEntries(root, client, path.basename(file), origin.mayBeFlat);
  const entries = isExtensionManifest(root) ? [...extensionEntries(root, origin.folder, overrides), ...listed] : listed;
  if (isBundle(file) && entries.length === 0) throw new Error('its manifest.json names no server');
  const extras = extrasOf(file, text, root, manifests, entries.length > 0);
  const isEmpty = [entries, ...Object.values(extras)].every(({ length }) => length === 0);
  if (client === GENERIC && isEmpty && !clientOfShape(root)) return undefined;
  if (!root.members && !isNull(root)) throw new Error(`line ${root.line} must start an object of settings`);
  if (entries.length + references.length > MOST_SERVERS)
    throw new Error('more than 10,000 servers, which is the limit');

  const includes = [...references.map((reference) => includedFile(reference, origin.folder)), ...extras.includes].map(
    (included) => (path.isAbsolute(file) ? included : path.relative('.', included)),
  );
  const machine = { home, env, cwd: origin.project, systemRoot: options.systemRoot };
  const isOff = entries.length > 0 ? switchesElsewhere(client.id, absolute, machine) : undefined;
  const shared = { file, client, env, overrides, home, inputs: inputDefaults(root), folder: origin.folder };
  const read = entries.map((entry) => {
    const project = entry.project ?? origin.project;
    const context = { ...shared, workspace: project ?? process.cwd(), inProject: project !== undefined };
    return readEntry({ ...entry, switchedOff: entry.switchedOff || Boolean(isOff?.(entry.name)) }, context, origin);
  });
  const [servers, written] = [read.map(([server]) => server), read.map(([, entry]) => entry)];
  return { file, client: client.id, root, servers, written, ...extras, includes };
}
