import { accessSync, constants, existsSync, statSync } from 'node:fs';
import path from 'node:path';

export interface CommandLine {
  command: string;
  args: string[];
}

function isProgram(file: string): boolean {
  try {
    accessSync(file, constants.X_OK);
    return statSync(file).isFile();
  } catch {
    return false;
  }
}

/** The file that a POSIX system would run for a command. */
export function findProgram(command: string, searchPath = '', cwd = '.'): string | undefined {
  const folders = command.includes('/') ? [''] : searchPath.split(path.delimiter);
  return folders.map((folder) => path.resolve(cwd, folder, command)).find(isProgram);
}

/** Why a command cannot be started in a folder, if it cannot. On Windows, only starting it tells. */
export function whyNotStartable({
  command,
  env,
  cwd,
}: {
  command: string;
  env: NodeJS.ProcessEnv;
  cwd: string;
}): string | undefined {
  if (!existsSync(cwd)) return `its working folder ${cwd} does not exist`;
  if (process.platform === 'win32' || findProgram(command, env.PATH ?? '/usr/bin:/bin', cwd)) return undefined;
  return command.includes('/') && existsSync(path.resolve(cwd, command))
    ? `${command} is not an executable file`
    : notFound(command);
}

export function notFound(command: string): string {
  const advice = /\s/.test(command)
    ? 'Give the command and its arguments as separate words'
    : 'Check its name and PATH';
  return `the command ${command} was not found. ${advice}`;
}

/** What MCP clients hand to a server. Anything more could be a secret that was not meant for it. */
const INHERITED =
  process.platform === 'win32'
    ? `APPDATA COMSPEC HOMEDRIVE HOMEPATH LOCALAPPDATA PATH PATHEXT PROCESSOR_ARCHITECTURE PROGRAMDATA PROGRAMFILES
       SYSTEMDRIVE SYSTEMROOT TEMP USERNAME USERPROFILE WINDIR`.split(/\s+/)
    : ['HOME', 'LANG', 'LOGNAME', 'PATH', 'SHELL', 'TERM', 'TMPDIR', 'USER'];

/** That minimum of our own environment, and the variables named. */
export function minimalEnvironment(more: readonly string[] = []): Record<string, string> {
  return Object.fromEntries(
    [...INHERITED, ...more].flatMap((name) => (process.env[name] === undefined ? [] : [[name, process.env[name]]])),
  );
}
