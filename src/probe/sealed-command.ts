import { writeFileSync } from 'node:fs';
import path from 'node:path';
import { type CommandLine, findProgram } from '../launch/programs.js';
import { minimalEnvironment } from '../launch/server-process.js';
import type { CommandTarget } from '../model/target.js';
import type { Sealed } from '../sandbox/network/index.js';
import { download, launcherOf } from '../sandbox/prefetch.js';

const CA_VARIABLES = [
  ...['NODE_EXTRA_CA_CERTS', 'SSL_CERT_FILE', 'REQUESTS_CA_BUNDLE', 'CURL_CA_BUNDLE'],
  ...['HTTPLIB2_CA_CERTS', 'AWS_CA_BUNDLE', 'GIT_SSL_CAINFO', 'DENO_CERT'],
];

/** These say where a download was cached and under which key, so the sealed start needs them too. */
const CACHE_SETTINGS =
  /^(npm_config_(cache|registry|userconfig|prefix)|XDG_(CACHE|CONFIG|DATA)_HOME|UV_(\w+_DIR|(DEFAULT_|EXTRA_)?INDEX(_URL)?|FIND_LINKS|NO_INDEX|PYTHON|CONFIG_FILE|EXCLUDE_NEWER))$/i;

const NETWORK_SETTINGS =
  /^((npm_config_)?((https?|all|no)_?)?proxy|npm_config_cafile|NODE_EXTRA_CA_CERTS|SSL_CERT_(FILE|DIR)|UV_NATIVE_TLS)$/i;

/** The command behind `atalaya run … --`, which cannot download it from inside our namespace. */
function wrappedCommand({ args }: CommandLine): CommandLine {
  const dashes = args.indexOf('--', args.indexOf('run'));
  const [command = '', ...rest] = args.includes('run') && dashes !== -1 ? args.slice(dashes + 1) : [];
  return { command, args: rest };
}

export interface SealedCommand {
  target: CommandTarget;
  /** Why its package could not be fetched. It may be in the cache all the same. */
  downloadProblem?: string | undefined;
}

/** Fetches the package of an `npx` or `uvx` command, and gives the target that starts it inside, trusting our authority. */
export async function sealedCommand(
  target: CommandTarget,
  sealed: Sealed,
  certificate: string,
  options: { signal: AbortSignal; onDownload(): void },
): Promise<SealedCommand> {
  const { command, args = [], cwd, env = {} } = target;
  if (!findProgram(command, env.PATH ?? process.env.PATH, cwd)) {
    throw new Error(`the command ${command} was not found, or is not executable. Check its name and PATH`);
  }
  const own = launcherOf({ command, args });
  const launcher = own ?? launcherOf(wrappedCommand({ command, args }));
  let downloadProblem: string | undefined;
  if (launcher) {
    options.onDownload();
    const settings = {
      env: {
        ...minimalEnvironment(),
        ...Object.fromEntries(
          Object.entries(process.env).filter(([name]) => CACHE_SETTINGS.test(name) || NETWORK_SETTINGS.test(name)),
        ),
        ...env,
      },
      cwd,
      signal: options.signal,
      within: sealed.folder,
    };
    downloadProblem = await download(launcher, settings);
  }

  const authority = path.join(sealed.folder, 'authority.pem');
  writeFileSync(authority, certificate);
  const added = Object.fromEntries([
    ...Object.entries(process.env).filter(([name]) => launcher && CACHE_SETTINGS.test(name)),
    ...Object.entries({ npm_config_offline: 'true', UV_OFFLINE: '1', ...env }),
    ...CA_VARIABLES.map((name) => [name, authority]),
  ]);
  return { target: { ...sealed.enter(own?.offline ?? { command, args }), env: added, cwd }, downloadProblem };
}
