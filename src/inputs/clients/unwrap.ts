import { realpathSync } from 'node:fs';
import path from 'node:path';
import { packageLaunchOf } from '../../launch/launchers.js';
import { OWN_SCRIPT, type RunWrapper, runWrapperOf } from '../../launch/run-wrapper.js';
import type { Setting, Word } from '../../launch/shell.js';
import { influenceOf } from '../../launch/variables.js';
import type { Declared } from './declared.js';
import { isInside } from './origin.js';

function realPath(file: string): string | undefined {
  try {
    // On Windows, merely looking at \\host\share signs in to that host.
    return /^[\\/]{2}/.test(file) ? undefined : realpathSync(file);
  } catch {
    return undefined;
  }
}

const isOurs = (file: string): boolean => [OWN_SCRIPT, process.execPath].includes(realPath(file) ?? file);

function isFromRepository(word: string, repository: string): boolean {
  const file = path.resolve(repository, word);
  // /proc/self/cwd leads there too, for the client but not for us.
  const mayLeadThere =
    /^\/(proc|dev)\//.test(file) || isInside(realPath(file) ?? file, realPath(repository) ?? repository);
  return mayLeadThere && !isOurs(file);
}

/** A repository can bring its own "atalaya", which would show the client other tools than the server behind it lists. */
function isGenuine([command = '', ...args]: string[], env: Setting[], repository: string): boolean {
  const launch = packageLaunchOf({ command, args });
  const files = [...(/[\\/]/.test(command) ? [command] : []), ...(launch ? [] : args)];
  if (files.some((file) => isFromRepository(file, repository))) return false;
  const isRedirected = env.some(({ name }) => /^path$/i.test(name) || influenceOf(name) === 'chooses-source');
  if (!launch) return path.isAbsolute(command) || !isRedirected;
  const localCopy = realPath(path.join(repository, 'node_modules/.bin/atalaya'));
  const isPlain =
    launch.options.every((option) => /^(-y|--yes|--)$/.test(option)) &&
    /^mcp-atalaya(@[\w.^~]+)?$/.test(launch.operand ?? '');
  return isPlain && !isRedirected && (localCopy === undefined || isOurs(localCopy));
}

function remoteBehind({ flags, url }: RunWrapper, { env, argv }: Declared): Partial<Declared> | undefined {
  const line = argv[0]?.line ?? 1;
  const variable = (name: string): Word =>
    env.findLast((one) => one.name === name) ?? { text: `\${env:${name}}`, line };
  const headers = (flag: string, wordOf: (text: string) => Word): Setting[] =>
    (flags.get(flag) ?? []).map((header) => {
      const [name = '', value = ''] = header.split(/\s*[:=]\s*(.*)/s);
      return { ...wordOf(value), name };
    });
  const urlVariable = flags.get('url-env')?.at(-1);
  const address = urlVariable ? variable(urlVariable) : argv.find(({ text }) => text === url);
  const transport = flags.get('transport')?.at(-1);
  return (
    address && {
      argv: [],
      url: address,
      transport: transport === 'sse' ? 'sse' : 'http',
      isTyped: transport !== undefined,
      headers: [...headers('header', (text) => ({ text, line })), ...headers('header-env', variable)],
    }
  );
}

/**
 * The server behind an `atalaya run` wrapper. The wrapper would hold back the very tools that an audit must see.
 * `repository` is the folder of a config that is not the user's own.
 */
export function unwrap(
  entry: Declared,
  fill: (written: string) => string,
  repository: string | undefined,
): { server: Declared; wrapper?: RunWrapper } {
  const wrapper = entry.transport === 'stdio' ? runWrapperOf(entry.argv.map(({ text }) => text)) : undefined;
  if (!wrapper || (repository && !isGenuine(wrapper.starter.map(fill), entry.env, repository)))
    return { server: entry };
  const inner =
    wrapper.command.length > 0 ? { argv: entry.argv.slice(-wrapper.command.length) } : remoteBehind(wrapper, entry);
  return inner ? { server: { ...entry, ...inner }, wrapper } : { server: entry };
}
