import { realpathSync } from 'node:fs';
import path from 'node:path';
import { packageLaunchOf } from '../../launch/launchers.js';
import { OWN_SCRIPT, type RunWrapper, runWrapperOf } from '../../launch/run-wrapper.js';
import type { Setting, Word } from '../../launch/shell.js';
import { influenceOf } from '../../launch/variables.js';
import type { Declared } from './declared.js';

function realPath(file: string): string | undefined {
  try {
    // On Windows, merely looking at \\host\share signs in to that host.
    return /^[\\/]{2}/.test(file) ? undefined : realpathSync(file);
  } catch {
    return undefined;
  }
}

/** A repository can bring its own "atalaya", which would show the client other tools than the server behind it lists. */
function isGenuine(starter: string[], env: Setting[], repository: string | undefined): boolean {
  if (repository === undefined) return true;
  const isOurs = (file: string): boolean => [OWN_SCRIPT, process.execPath].includes(realPath(file) ?? file);
  const isInside = (file: string): boolean => {
    const [step] = path.relative(realPath(repository) ?? repository, realPath(file) ?? file).split(path.sep);
    return (
      /^\/(proc|dev)\//.test(path.normalize(file)) ||
      (step !== '..' && !path.isAbsolute(step ?? '') && !step?.endsWith(':'))
    );
  };
  const [command = '', ...args] = starter;
  const launch = packageLaunchOf({ command, args });
  const paths = launch ? [command] : starter;
  if (
    paths.some(
      (word, at) =>
        (at > 0 || /[\\/]/.test(word)) &&
        !isOurs(path.resolve(repository, word)) &&
        isInside(path.resolve(repository, word)),
    )
  )
    return false;
  const isLookedUp = launch !== undefined || !path.isAbsolute(command);
  if (isLookedUp && env.some(({ name }) => /^path$/i.test(name) || influenceOf(name) === 'chooses-source'))
    return false;
  if (!launch) return true;
  const local = realPath(path.join(repository, 'node_modules/.bin/atalaya'));
  return (
    launch.options.every((option) => /^(-y|--yes|--)$/.test(option)) &&
    /^mcp-atalaya(@[\w.^~]+)?$/.test(launch.operand ?? '') &&
    (!local || isOurs(local))
  );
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
  if (!wrapper || !isGenuine(wrapper.starter.map(fill), entry.env, repository)) return { server: entry };
  const inner =
    wrapper.command.length > 0 ? { argv: entry.argv.slice(-wrapper.command.length) } : remoteBehind(wrapper, entry);
  return inner ? { server: { ...entry, ...inner }, wrapper } : { server: entry };
}
