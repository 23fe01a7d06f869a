import { clip } from '../../base/reveal.js';
import type { Client } from '../../launch/clients.js';
import { isAssignment, type Setting, toSetting, type Word } from '../../launch/shell.js';
import { splitCommand } from '../../launch/split-command.js';
import { COMMAND_KEYS, COMMENT_KEY, type RawEntry, URL_KEYS } from './sections.js';
import { isNull, member, type Node, repeatedKey, says, sizeOf, textsOf } from './syntax/node.js';

/** Why an entry cannot be started. `cause` follows the word "because". */
export interface Obstacle {
  cause: string;
  line: number;
  advice: string;
  malformed?: boolean;
}

/** An entry in one shape for all clients, with its placeholders as written. */
export interface Declared extends RawEntry {
  transport: 'stdio' | 'http' | 'sse';
  /** The config says which transport it is, so that it need not be found out by trying. */
  isTyped: boolean;
  /** The program, then its arguments. Empty for a remote server. */
  argv: Word[];
  url?: Word;
  env: Setting[];
  headers: Setting[];
  cwd?: Word;
  envFile?: Word;
  /** A shell command with which the client makes headers. */
  helper?: Word;
  disabled: boolean;
  obstacles: Obstacle[];
}

const TRANSPORTS = new Map<string, Declared['transport'] | undefined>([
  ['stdio', 'stdio'],
  ['local', 'stdio'],
  ['http', 'http'],
  ['streamablehttp', 'http'],
  ['streamable', 'http'],
  ['sse', 'sse'],
  ['remote', undefined],
]);

/** Each of an entry's secrets is masked in each of its words, which only a limit keeps quick. */
const LARGEST_ENTRY = 64 * 1024;

const DIRECTLY = 'Audit the server by its own command or URL';

/** Reads the values of one entry, and notes each that has the wrong type. */
class Reader {
  readonly obstacles: Obstacle[] = [];

  refuse(line: number, cause: string): undefined {
    this.obstacles.push({ cause, line, advice: 'Correct the entry', malformed: true });
  }

  word(node: Node | undefined, what: string): Word | undefined {
    if (!node) return undefined;
    if (node.text === undefined) return this.refuse(node.line, `${what} is not text`);
    if (node.text.includes('\0')) return this.refuse(node.line, `${what} holds a NUL character`);
    return { text: node.text, line: node.line };
  }

  /** Editors leave empty strings in the fields that do not apply. */
  string(owner: Node, ...keys: string[]): Word | undefined {
    const key = keys.find((name) => member(owner, name) && member(owner, name)?.text?.trim() !== '');
    const node = key === undefined ? undefined : member(owner, key);
    return node && !node.isString ? this.refuse(node.line, `"${key}" is not text`) : this.word(node, `"${key}"`);
  }

  list(node: Node | undefined, what: string): Word[] {
    if (node && !node.items) this.refuse(node.line, `"${what}" is not a list`);
    return node?.items?.flatMap((item) => this.word(item, `an item of "${what}"`) ?? []) ?? [];
  }

  settings(owner: Node | undefined, ...keys: string[]): Setting[] {
    return keys.flatMap((key) => {
      const node = member(owner, key);
      if (node && !node.members && node.items?.length !== 0)
        this.refuse(node.line, `"${key}" is not names with values`);
      return (node?.members ?? []).flatMap(([name, value]) => {
        const word = isNull(value) ? undefined : this.word(value, `a value of "${key}"`);
        return word ? [{ name, ...word }] : [];
      });
    });
  }
}

function commandOf(node: Node, read: Reader, folder: string): Pick<Declared, 'argv' | 'env'> {
  const nested = member(node, 'command');
  const owner = nested?.members ? nested : node;
  const args = read.list(member(owner, 'args'), 'args');
  const env = read.settings(owner, 'env', 'envs', 'environment');
  if (nested?.items) return { argv: [...read.list(nested, 'command'), ...args], env };
  const command = owner === node ? read.string(node, ...COMMAND_KEYS) : read.string(owner, 'path');
  if (!command) return { argv: [], env };

  const { line } = command;
  const parts = splitCommand(command.text, folder);
  if (!parts) {
    const advice = 'Write it as the command "sh" with the arguments "-c" and that line';
    read.obstacles.push({ cause: 'its command is a line for a shell', line, advice });
    return { argv: [{ text: 'sh', line }, { text: '-c', line }, command, ...args], env };
  }
  const start = parts.findIndex((part) => !isAssignment(part));
  env.push(...parts.slice(0, Math.max(start, 0)).map((text) => toSetting({ text, line })));
  return { argv: [...parts.slice(Math.max(start, 0)).map((text) => ({ text, line })), ...args], env };
}

/** Codex and Goose name variables where others write placeholders. */
function byName(node: Node, read: Reader): Pick<Declared, 'env' | 'headers'> {
  const placeholder = (name: string): string => `\${env:${name}}`;
  const forwarded = (key: string, fallback: string): Setting[] => {
    const list = member(node, key);
    return textsOf(list).map((name) => ({ name, text: placeholder(name + fallback), line: list?.line ?? node.line }));
  };
  const bearer = read.string(node, 'bearer_token_env_var');
  return {
    env: [...forwarded('env_vars', ':-'), ...forwarded('env_keys', '')],
    headers: [
      ...read.settings(node, 'env_http_headers').map((header) => ({ ...header, text: placeholder(header.text) })),
      ...(bearer ? [{ name: 'Authorization', text: `Bearer ${placeholder(bearer.text)}`, line: bearer.line }] : []),
    ],
  };
}

/** Clients differ on which of two values counts, so the one that we checked may not be the one that runs. */
function refuseAmbiguity(node: Node, read: Reader): void {
  const spelling = (key: string): string =>
    [COMMAND_KEYS, URL_KEYS].find((keys) => keys.some((one) => one.toLowerCase() === key.toLowerCase()))?.[0] ??
    key.toLowerCase();
  // Editors leave empty strings in the fields that do not apply.
  const members = node.members?.filter(([key, value]) => value.text !== '' && !isNull(value) && !COMMENT_KEY.test(key));
  const repeated = repeatedKey({ ...node, members }, spelling);
  if (repeated)
    read.refuse(repeated.line, `"${clip(repeated.key, 80)}" gives a second, different value for one setting`);
}

function whyEmpty(node: Node, client: Client): Obstacle {
  const { line } = node;
  if (member(node, 'uses')) return { cause: "it is a block from Continue's hub", line, advice: DIRECTLY };
  if (client.id === 'zed' && member(node, 'settings', 'source')) {
    return { cause: 'an extension of Zed provides its command', line, advice: DIRECTLY };
  }
  const cause = node.members ? 'it has neither a command nor a URL' : 'its entry is not an object';
  return { cause, line, advice: 'Correct the entry', malformed: true };
}

export function declare(entry: RawEntry, client: Client, folder: string): Declared {
  if (sizeOf(entry.node) > LARGEST_ENTRY) {
    const { line } = entry.node;
    const obstacle = { cause: 'its entry is larger than 64 KiB', line, advice: 'Shorten it', malformed: true };
    return { ...declare({ ...entry, node: { line } }, client, folder), obstacles: [obstacle] };
  }
  const read = new Reader();
  const inner = member(entry.node, 'transport');
  const node = inner?.members
    ? { ...entry.node, members: [...(entry.node.members ?? []), ...inner.members] }
    : entry.node;
  refuseAmbiguity(node, read);
  const { argv, env } = commandOf(node, read, folder);
  const url = read.string(node, ...URL_KEYS);
  const named = byName(node, read);
  const helper = read.string(node, 'headersHelper');

  const type = read.string(node, 'type', 'transportType', ...(inner?.members ? [] : ['transport']));
  const typeName = type?.text.toLowerCase().replace(/[-_ ]/g, '') ?? '';
  const typed = TRANSPORTS.get(typeName) ?? (member(node, 'httpUrl') && 'http');
  const isRemote = url !== undefined && (argv.length === 0 || typeName === 'remote' || (typed ?? 'stdio') !== 'stdio');
  const stated = typed === 'stdio' ? undefined : (typed ?? client.untypedUrl);
  const guessed = /\/sse\/?([?#]|$)/i.test(url?.text ?? '') ? 'sse' : 'http';

  if (type && !TRANSPORTS.has(typeName)) {
    read.obstacles.push({ cause: 'its type is not stdio, http or sse', line: type.line, advice: DIRECTLY });
  } else if (argv.length === 0 && !url && read.obstacles.length === 0) read.obstacles.push(whyEmpty(node, client));
  if (helper && isRemote) {
    const advice = "Audit its URL with --header 'Name: value'";
    read.obstacles.push({
      cause: 'its headers come from a helper command, which is never run',
      line: helper.line,
      advice,
    });
  }
  const isOff = says(member(node, 'disabled'), 'true') || says(member(node, 'enabled'), 'false');
  return {
    ...entry,
    transport: isRemote ? (stated ?? guessed) : argv.length === 0 && typed ? typed : 'stdio',
    isTyped: stated !== undefined,
    argv,
    url,
    env: [...named.env, ...env],
    headers: [
      ...read.settings(node, 'headers', 'http_headers'),
      ...read.settings(member(node, 'requestOptions'), 'headers'),
      ...named.headers,
    ],
    cwd: read.string(node, 'cwd'),
    envFile: read.string(node, 'envFile'),
    helper,
    disabled: isOff || entry.switchedOff,
    obstacles: read.obstacles,
  };
}
