import { homedir } from 'node:os';
import path from 'node:path';
import { CLIENTS, GENERIC, recognise } from '../../launch/clients.js';
import { invocationsOf } from '../../launch/wrappers.js';
import { declare } from './declared.js';
import type { ClientConfig } from './entry.js';
import { type Context, Filler, resolveEntry } from './resolve.js';
import { literalSecrets } from './secrets.js';
import { clientOfShape, findEntries } from './sections.js';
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

/** The project that a config belongs to, or undefined for a user's or the system's. */
function projectOf(file: string, home: string, wasDiscovered: boolean): string | undefined {
  const known = recognise(file);
  if (!known) return wasDiscovered ? undefined : path.dirname(file);
  if (known.scope !== 'project' && known.client !== GENERIC) return undefined;
  const folder = path.resolve(file, ...Array<string>(known.depth).fill('..'));
  return folder === path.resolve(home) ? undefined : folder;
}

/**
 * The servers of a client config. Undefined when the file is no client config.
 * Throws when its syntax is broken. Nothing is started or contacted, and only the client's own settings are read.
 */
export function parseConfig(file: string, text: string, options: ParseOptions): ClientConfig | undefined {
  const { env, overrides = {}, home = homedir() } = options;
  const absolute = path.resolve(file);
  const byPath = CLIENTS.find(({ id }) => id === options.client) ?? recognise(absolute)?.client;
  const root = parseDocument(file, text, byPath !== undefined);
  if (!root) return undefined;
  const client = byPath && byPath !== GENERIC ? byPath : (clientOfShape(root) ?? byPath);
  if (!client) return undefined;
  const entries = findEntries(root, client, /^\.?mcp\.jsonc?$/i.test(path.basename(file)));
  if (client === GENERIC && entries.length === 0 && !clientOfShape(root)) return undefined;
  if (!root.members && !isNull(root)) throw new Error(`line ${root.line} must start an object of settings`);
  if (entries.length > MOST_SERVERS) throw new Error('more than 10,000 servers, which is the limit');

  const project = projectOf(absolute, home, options.client !== undefined);
  const isInItsPlace = options.client !== undefined || recognise(absolute)?.scope !== undefined;
  const isPersonal = project === undefined && isInItsPlace && !path.relative(home, absolute).startsWith('..');
  const shared = { file, client, env, overrides, home, inputs: inputDefaults(root), folder: path.dirname(absolute) };
  const config: ClientConfig = { file, client: client.id, root, servers: [], written: [] };
  const machine = { home, env, cwd: project, systemRoot: options.systemRoot };
  const isOffElsewhere = entries.length > 0 ? switchesElsewhere(client.id, absolute, machine) : undefined;
  for (const entry of entries) {
    if (isOffElsewhere?.(entry.name)) entry.switchedOff = true;
    const folder = entry.project ?? project;
    const context: Context = { ...shared, workspace: folder ?? process.cwd(), inProject: folder !== undefined };
    const declared = declare(entry, client, context.workspace);
    const { invocations, isWhole } = invocationsOf(declared.argv, declared.helper);
    if (!isWhole) {
      const cause = 'its command is wrapped too many times to be checked';
      declared.obstacles.push({ cause, line: entry.node.line, advice: 'Move it into a script', malformed: true });
    }
    const literals = literalSecrets(declared);
    const filler = new Filler(context);
    const fill = (written: string): string => filler.fill({ text: written, line: 0 }).value;
    const { server, wrapper } = unwrap(declared, fill, isPersonal ? undefined : (project ?? shared.folder));
    config.servers.push(resolveEntry(declared, server, wrapper, literals, context));
    config.written.push({ ...declared, server, invocations, literals, isPersonal, home, fill });
  }
  return config;
}
