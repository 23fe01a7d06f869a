import { accessSync, constants, statSync } from 'node:fs';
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

/** Says why a command's server would not be our descendant, so that neither a namespace nor a proxy setting reaches it. */
export function startsElsewhere(command: string): string | undefined {
  const program = path.parse(command).name.toLowerCase();
  return /^(docker|docker-compose|podman|nerdctl|kubectl|ssh)$/.test(program)
    ? `${program} starts the server in another network, out of Atalaya's reach`
    : undefined;
}
