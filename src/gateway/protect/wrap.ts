// The edit that puts `run` before one entry's server.
import { loadTarget } from '../../inputs/clients/load.js';
import { COMMAND_KEYS, URL_KEYS } from '../../inputs/clients/sections.js';
import { member, says } from '../../inputs/clients/syntax/node.js';
import { OWN_SCRIPT, runWrapperOf } from '../../launch/run-wrapper.js';
import { isShell, programOf, type Setting, startsElsewhere } from '../../launch/shell.js';
import { secretsInUrl } from '../../secrets/position.js';
import type { Entry } from './configs.js';
import { dialectOf, ENV_KEYS, TYPE_KEYS } from './dialects.js';
import { CannotEdit, type Data, type Editor, UNUSUAL } from './editor.js';
import { type NamedValue, namedArguments, routesNamedBy } from './routes.js';

/** Homebrew deletes a version's own folder with each upgrade. */
const NODE = process.execPath.replace(/\/Cellar\/(node[^/]*)\/[^/]+\//, '/opt/$1/');
const URL_VARIABLE = 'ATALAYA_URL';
const HEADER_KEYS = ['headers', 'http_headers', 'env_http_headers', 'bearer_token_env_var', 'requestOptions'];
/** With these, the client does something for the connection that `run` would not know of. */
const CLIENTS_OWN_SIGN_IN = ['oauth', 'auth', 'authProviderType', 'oauth_resource', 'scopes', 'apiKey'];
/** A shell or the minimal environment has these, and naming one would grant its folder. */
const SET_ANYWAY = /^(?:HOME|PATH|PWD|OLDPWD|USER|LOGNAME|SHELL|TMPDIR)$/;

export function whyNotWrapped({ id, server, written }: Entry, all: readonly Entry[]): string | undefined {
  const [obstacle] = written.obstacles;
  if (obstacle) return server.problem?.replace(/^not \w+, because /, '').replace(/ \([^()]*:\d+\)\..*/s, '') ?? UNUSUAL;
  if (all.some((other) => other.id === id && other.server !== server)) return 'its name is in the file twice';
  if (runWrapperOf(written.argv.map(({ text }) => text))) return 'it starts a copy of Atalaya that may not be this one';
  if (
    written.env.some(
      ({ name, text }) => name === 'NODE_OPTIONS' && /(?:^|\s)-(?:r\b|-require|-import|-[\w-]*loader)/.test(text),
    )
  ) {
    return 'its NODE_OPTIONS would load code into the gateway, outside the sandbox. Move that to its arguments';
  }
  if (server.transport === 'stdio') return undefined;
  if (/^(?:unix|pipe|wss?):/i.test(written.url?.text ?? '')) return 'only http and https URLs can be relayed';
  const signIn = CLIENTS_OWN_SIGN_IN.find(
    (key) => member(written.node, key) && !says(member(written.node, key), 'false'),
  );
  if (signIn) return `its "${signIn}" is set up for the client. Wrap it by hand, with run --client-id`;
  const option = member(written.node, 'requestOptions')?.members?.find(([key]) => key !== 'headers');
  return option && 'its "requestOptions" hold more than headers';
}

/** Variables that the command line passes on by name: `docker run -e TOKEN`, or `$TOKEN` for a shell. */
function inheritedBy(words: string[]): string[] {
  const forEngine = startsElsewhere(words[0] ?? '')
    ? namedArguments(words).flatMap(([flag, value]) =>
        /^(?:-e|--env)$/.test(flag) && /^\w+$/.test(value) ? [value] : [],
      )
    : [];
  const script = words.some((word) => isShell(programOf(word))) ? words.join(' ') : '';
  const forShell = [...script.matchAll(/\$\{?([A-Z_][A-Z\d_]*)\b/g)].flatMap(([, name]) => name ?? []);
  return [...forEngine, ...forShell].filter((name) => !SET_ANYWAY.test(name));
}

async function flagsForCommand({ server, written }: Entry, lookUpNames: boolean): Promise<string[]> {
  // An empty command, because the entry's own may lack a value that only its client has.
  const { target } = await loadTarget({ ...server, target: { command: '' } }).catch(() => {
    throw new CannotEdit('its envFile cannot be read, so its variables are not known');
  });
  const fromFile = ('env' in target && target.env) || {};
  const words = written.argv.map(({ text }) => text);
  const env: NamedValue[] = [
    ...Object.entries(fromFile),
    ...written.env.map(({ name, text }): NamedValue => [name, written.fill(text)]),
  ];
  const names = [...new Set([...env.map(([name]) => name), ...inheritedBy(words)])];
  const flags = names.length > 0 ? ['--only-env', names.join(',')] : ['--only-env='];
  if (startsElsewhere(words[0] ?? '')) return flags;
  const routes = await routesNamedBy([...env, ...namedArguments(words.slice(1).map(written.fill))], lookUpNames);
  const proxy = URL.parse(env.find(([name, value]) => /^https?_proxy$/i.test(name) && value)?.[1] ?? '');
  const isPlainProxy = proxy && /^https?:$/.test(proxy.protocol) && !proxy.username && !proxy.password;
  return [
    ...flags,
    ...routes.flatMap((route) => ['--forward', route]),
    ...(isPlainProxy ? ['--proxy-url', proxy.origin] : []),
  ];
}

function wrapCommand(editor: Editor, own: string[], [node = '', ...wrapper]: string[]): void {
  const command = editor.find(...COMMAND_KEYS, 'path');
  if (!command) throw new CannotEdit(UNUSUAL);
  const [args] = editor.all('args');
  const listed = args?.list?.items.length ?? 0;
  if (command.list) editor.spliceList(command, 0, [node, ...wrapper]);
  else if (args && listed > 0) {
    editor.setValue(command, node);
    editor.spliceList(args, 0, [...wrapper, ...own.slice(0, -listed)]);
  } else editor.replace(command, { [command.key]: node, args: [...wrapper, ...own] }, editor.all('args'));
}

/** Headers, and a URL with a secret or a placeholder, move into variables: any user can read a process's arguments. */
function wrapUrl(editor: Editor, { server, written }: Entry, start: string[]): string[] {
  const dialect = dialectOf(server.client);
  const url = written.url?.text.trim() ?? '';
  const isInherited = ({ text }: Setting): boolean => Boolean(dialect.leavesPlaceholders) && /^\$\{env:/.test(text);
  const env = Object.fromEntries(written.env.filter((one) => !isInherited(one)).map(({ name, text }) => [name, text]));
  const inherited = written.env.filter(isInherited).map(({ name }) => name);
  const words = [...start, ...(server.transport === 'sse' ? ['--transport', 'sse'] : [])];
  for (const { name, text } of written.headers) {
    const template = dialect.leavesPlaceholders && text.replace(/\$\{?(?:env:)?(\w+)\}?/g, '$${$1}');
    const [, variable] = /^(?:\w+ )?\$\{(\w+)\}$/.exec(template || '') ?? [];
    if (variable) {
      words.push('--header', `${name}: ${template}`);
      inherited.push(variable);
    } else {
      let holder = `ATALAYA_HEADER_${name.toUpperCase().replace(/\W/g, '_')}`;
      while (holder in env) holder += '_';
      words.push('--header-env', `${name}=${holder}`);
      env[holder] = text;
    }
  }
  const isPlainUrl = !/[${]/.test(url) && secretsInUrl(url).length === 0;
  if (!isPlainUrl) env[URL_VARIABLE] = url;
  words.push(...(isPlainUrl ? [url] : ['--url-env', URL_VARIABLE]));

  const [node = '', ...args] = words;
  const members: Record<string, Data> = dialect.hasOneList ? { command: words } : { [dialect.command]: node, args };
  if (Object.keys(env).length > 0) members[dialect.env] = env;
  if (dialect.inherits && inherited.length > 0) members[dialect.inherits] = inherited;
  const [anchor, type] = [editor.find(...URL_KEYS), editor.find(...TYPE_KEYS)];
  if (!anchor) throw new CannotEdit(UNUSUAL);
  const replaced = [...URL_KEYS, ...COMMAND_KEYS, ...HEADER_KEYS, ...ENV_KEYS, 'args', 'oauth', 'env_vars'];
  editor.replace(anchor, members, editor.all(...replaced));
  if (type) editor.setValue(type, dialect.types.stdio);
  return words;
}

/** Gives the command line that the entry must then have. Both paths are absolute, since desktop clients lack the shell's PATH. */
export async function wrapEntry(editor: Editor, entry: Entry, name: string, lookUpNames: boolean): Promise<string[]> {
  const start = [NODE, OWN_SCRIPT, 'run', '--name', name];
  if (entry.server.transport !== 'stdio') return wrapUrl(editor, entry, start);
  const own = entry.written.argv.map(({ text }) => text);
  const wrapper = [...start, ...(await flagsForCommand(entry, lookUpNames)), '--'];
  wrapCommand(editor, own, wrapper);
  return [...wrapper, ...own];
}
