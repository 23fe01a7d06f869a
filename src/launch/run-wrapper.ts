import { fileURLToPath } from 'node:url';
import { packageLaunchOf } from './launchers.js';
import { programOf } from './shell.js';

/** A command line that starts `atalaya run`. */
export interface RunWrapper {
  /** The words before `run`: `atalaya`, `npx mcp-atalaya`, or node and our script. */
  starter: string[];
  /** Each flag's values in order, by its name without dashes. A switch has none. */
  flags: Map<string, string[]>;
  name: string | undefined;
  /** What follows `--`. Empty for a remote server. */
  command: string[];
  url: string | undefined;
}

export const OWN_SCRIPT = fileURLToPath(new URL('../../dist/cli/main.js', import.meta.url));

const OUR_NAME = /^(mcp-)?atalaya$/;
const SWITCH = /^(no-.*|allow-changes|require-.*|login)$/;

/** How many of the words it takes to start Atalaya; 0 when they start something else. */
function starterLength([command = '', ...args]: readonly string[]): number {
  if (OUR_NAME.test(programOf(command))) return 1;
  const launch = packageLaunchOf({ command, args });
  if (launch)
    return launch.packages.some(({ name }) => name === 'mcp-atalaya') ? args.length - launch.rest.length + 1 : 0;
  const isOurScript = (file = ''): boolean =>
    file === OWN_SCRIPT ||
    OUR_NAME.test(programOf(file)) ||
    /atalaya[^\\/]*[\\/]dist[\\/]cli[\\/]main\.js$/i.test(file);
  return isOurScript(command)
    ? 1
    : /^(node|nodejs|bun)[\d.]*$/.test(programOf(command)) && isOurScript(args[0])
      ? 2
      : 0;
}

/** Goes by the words alone, so it cannot tell Atalaya from a program that only takes its name. */
export function runWrapperOf(words: readonly string[]): RunWrapper | undefined {
  const start = starterLength(words);
  if (start === 0 || words[start] !== 'run') return undefined;
  const flags = new Map<string, string[]>();
  let url: string | undefined;
  let at = start + 1;
  for (let word = words[at]; word !== undefined && word !== '--'; word = words[++at]) {
    const [, flag, joined] = /^--([^=]+)(?:=(.*))?$/s.exec(word) ?? [];
    if (flag === undefined) url ??= word;
    else {
      const value = joined ?? (SWITCH.test(flag) || words[at + 1] === '--' ? undefined : words[++at]);
      flags.set(flag, (flags.get(flag) ?? []).concat(value ?? []));
    }
  }
  return { starter: words.slice(0, start), flags, name: flags.get('name')?.at(-1), command: words.slice(at + 1), url };
}

/** The values of a flag that takes a list with commas, such as `--only-env A,B`. */
export function listedIn({ flags }: RunWrapper, flag: string): string[] {
  return flags.get(flag)?.flatMap((value) => value.split(',').filter(Boolean)) ?? [];
}
