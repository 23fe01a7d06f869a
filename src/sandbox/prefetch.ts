import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { messageOf } from '../base/errors.js';
import type { CommandLine } from '../launch/programs.js';

/** A command that downloads its package when it starts, which a sealed one cannot do. */
export interface Launcher {
  /** Fills the cache and does not start the server. It may write into `folder`. */
  download(folder: string): CommandLine;
  /** Starts the server from the cache. */
  offline: CommandLine;
}

export interface DownloadOptions {
  env: NodeJS.ProcessEnv;
  cwd?: string | undefined;
  /** A folder for temporary files that is removed even if we are killed. */
  within?: string | undefined;
  signal?: AbortSignal | undefined;
}

/** npm runs install scripts and then the program through one shell. This one runs only the former. */
const INSTALL_ONLY_SHELL = `#!/bin/sh
unset npm_config_script_shell
case $npm_lifecycle_event in preinstall|install|postinstall|prepare) exec /bin/sh "$@";; esac
`;

const UV_OPTIONS_WITH_VALUE = new Set(
  `-w -c -b -i -f -P -C -p --from --with --with-editable --with-requirements --constraints --build-constraints --overrides
   --env-file --python --python-platform --python-preference --torch-backend --index --default-index --index-url
   --extra-index-url --find-links --index-strategy --keyring-provider --upgrade-package --resolution --prerelease
   --fork-strategy --exclude-newer --exclude-newer-package --reinstall-package --refresh-package --link-mode
   --config-setting --no-build-package --no-binary-package --no-build-isolation-package --cache-dir --color
   --allow-insecure-host --directory --project --config-file`.split(/\s+/),
);

function npmLauncher(command: string, lead: string[], rest: string[]): Launcher | undefined {
  // A shell of the user's own would replace ours and run the server, and Windows cannot run ours.
  if (process.platform === 'win32' || rest.some((word) => /^--(script-)?shell(=|$)/.test(word))) return undefined;
  return {
    download(folder) {
      const shell = path.join(folder, 'install-only');
      writeFileSync(shell, INSTALL_ONLY_SHELL, { mode: 0o700 });
      return { command, args: [...lead, `--script-shell=${shell}`, ...rest] };
    },
    offline: { command, args: [...lead, '--offline', ...rest] },
  };
}

function uvLauncher(command: string, lead: string[], rest: string[]): Launcher | undefined {
  let at = 0;
  while (rest[at]?.startsWith('-')) at += UV_OPTIONS_WITH_VALUE.has(rest[at] ?? '') ? 2 : 1;
  const options = rest.slice(0, at).filter((word) => word !== '--');
  const tool = rest[at];
  if (tool === undefined) return undefined;
  const from = options.some((word) => /^--from(=|$)/.test(word)) ? [] : ['--from', tool];
  const repeatable = options.filter((word) => !/^(--offline|--refresh|--reinstall|--upgrade|-U)$/.test(word));
  return {
    // -S keeps the package's own start-up hooks from running.
    download: () => ({ command, args: [...lead, ...options, ...from, 'python', '-I', '-S', '-c', ''] }),
    offline: { command, args: [...lead, '--offline', ...repeatable, ...rest.slice(at)] },
  };
}

export function launcherOf({ command, args }: CommandLine): Launcher | undefined {
  const program = path.basename(command);
  if (program === 'npx') return npmLauncher(command, [], args);
  if (program === 'npm' && /^(exec|x)$/.test(args[0] ?? '')) return npmLauncher(command, ['exec'], args.slice(1));
  if (program === 'uvx') return uvLauncher(command, [], args);
  const isToolRun = program === 'uv' && args[0] === 'tool' && args[1] === 'run';
  return isToolRun ? uvLauncher(command, ['tool', 'run'], args.slice(2)) : undefined;
}

/** Runs a launcher's download outside the namespace. Gives the start of its errors if it failed: the cache may still do. */
export async function download(launcher: Launcher, options: DownloadOptions): Promise<string | undefined> {
  const folder = mkdtempSync(path.join(options.within ?? path.resolve(tmpdir()), 'atalaya-'));
  try {
    const { command, args } = launcher.download(folder);
    const { env, cwd, signal } = options;
    const child = spawn(command, args, { env, cwd, signal, stdio: ['ignore', 'ignore', 'pipe'] });
    let stderr = '';
    child.stderr.setEncoding('utf8').on('data', (text: string) => {
      stderr = (stderr + text).slice(-2_000);
    });
    const [code] = await once(child, 'close');
    return code === 0
      ? undefined
      : stderr
          .trim()
          .split(/\s*\n\s*/, 3)
          .join(' | ') || `${command} failed`;
  } catch (error) {
    options.signal?.throwIfAborted();
    return messageOf(error);
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}
