import { statSync } from 'node:fs';
import path from 'node:path';
import { CONTAINER_ENGINE, isAssignment, isShell, programOf, RUNTIME, tokenise } from './shell.js';

const LAUNCHER = /^(npx|npm|pnpm|yarn|bunx|uvx?|pipx|env)$/;
const STARTS_ARGUMENT = /^([-/~$%@"']|\.\.?[\\/]|\w+:[\\/])/;
const MOST_SPACES_IN_PATH = 16;

function isFile(file: string, folder: string): boolean {
  // On Windows, merely looking at \\host\share signs in to that host.
  if (/^[\\/]{2}|^\\\?/.test(file)) return false;
  try {
    return statSync(path.resolve(folder, file)).isFile();
  } catch {
    return false;
  }
}

/** How many of the space-separated parts belong to the path of the program. */
function partsInPath(parts: string[], folder: string): number {
  const most = Math.min(parts.length, MOST_SPACES_IN_PATH);
  for (let count = most; count > 0; count--) if (isFile(parts.slice(0, count).join(' '), folder)) return count;
  let count = 1;
  for (const [index, part] of parts.slice(0, most).entries()) {
    if (index > 0 && STARTS_ARGUMENT.test(part)) break;
    const program = programOf(part);
    const isKnown = [RUNTIME, LAUNCHER, CONTAINER_ENGINE].some((names) => names.test(program)) || isShell(program);
    if (isKnown || /\.(exe|cmd|bat|sh)$/i.test(part)) return index + 1;
    if (/[\\/]/.test(part)) count = index + 1;
  }
  return count;
}

/** The program and any arguments that were typed into `command`. Undefined when only a shell could run it. */
export function splitCommand(written: string, folder: string): string[] | undefined {
  const command = written.trim();
  if (!/\s/.test(command)) return [command.replace(/^"(.*)"$/, '$1')];
  const parts = command.split(' ');
  const [first = ''] = parts;
  const isPlainPath = /[\\/]/.test(first) && !/["'\s]|\\$/.test(first) && !isAssignment(first);
  const count = isPlainPath ? partsInPath(parts, folder) : 0;
  const tokens = tokenise(parts.slice(count).join(' '));
  if (tokens.some((token) => token.isOperator)) return undefined;
  return [...(count > 0 ? [parts.slice(0, count).join(' ')] : []), ...tokens.map((token) => token.text)];
}
