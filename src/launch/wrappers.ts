import { packageLaunchOf } from './launchers.js';
import {
  CONTAINER_ENGINE,
  isAssignment,
  isShell,
  programOf,
  type Setting,
  tokenise,
  toSetting,
  type Word,
} from './shell.js';

/** One program that a command starts, directly or through wrappers. */
export interface Invocation {
  /** In lower case, with no folder or `.exe`. */
  program: string;
  /** The program as written. */
  command: Word;
  args: Word[];
  /** The variables that are set before it, or by it. */
  assignments: Setting[];
  /** The shell script that it is part of. */
  script?: Word;
  /** The operator before it in that script. */
  after?: string;
}

const MOST_WRAPPERS = 24;

/** Programs that run the rest of their arguments, with their flags that take a value. */
const PREFIXES = new Map<string, RegExp>([
  ['env', /^(-[uC]|--unset|--chdir)$/],
  ['sudo', /^(-[ugDh]|--user|--group)$/],
  ['wsl', /^(-[du]|--distribution|--user|--cd)$/],
  ['nice', /^-n$/],
  ['timeout', /^-[sk]$/],
  ...'exec command nohup time call start stdbuf cross-env doas then do else'
    .split(' ')
    .map((name): [string, RegExp] => [name, /^$/]),
]);

/** Programs that run what follows `--`. Through a package runner, it is the package that is named. */
const RUNS_AFTER_DASHES =
  /^(mcp-atalaya|atalaya|op|doppler|infisical|dotenvx?|dotenv-cli|mise|aws-vault|envmcp|mcp-proxy|nix|direnv)(@|$)/;

/** The position of the first argument that is neither a flag nor a flag's value. */
export function firstOperand(args: readonly Word[], takesValue: RegExp, from = 0): number {
  let index = from;
  for (let text = args[index]?.text; text?.startsWith('-'); text = args[index]?.text) {
    index += takesValue.test(text) ? 2 : 1;
  }
  return index;
}

/** The values of a flag, written as `--flag value` or `--flag=value`. */
export function valuesOf(args: readonly Word[], flag: RegExp): Word[] {
  return args.flatMap(({ text, line }, index) => {
    const equals = text.indexOf('=');
    if (equals > 0 && flag.test(text.slice(0, equals))) return [{ text: text.slice(equals + 1), line }];
    return flag.test(text) ? args.slice(index + 1, index + 2) : [];
  });
}

function scriptOf({ program, args }: Invocation): Word | undefined {
  const launch = packageLaunchOf({ command: program, args: args.map(({ text }) => text) });
  if (launch?.ecosystem === 'npm')
    return valuesOf(args.slice(0, launch.lead.length + launch.options.length), /^(-c|--call)$/)[0];
  if (program === 'eval') return args[0] && { line: args[0].line, text: args.map(({ text }) => text).join(' ') };
  if (!isShell(program)) return undefined;
  const isWindows = /^(cmd|powershell|pwsh)$/.test(program);
  const flag = args.findIndex(({ text }) =>
    (isWindows ? /^(\/[ck]|-c(ommand)?)$/i : /^-[a-z]{0,5}c[a-z]{0,5}$/).test(text),
  );
  if (flag < 0 && program !== 'powershell') return undefined;
  const start = flag < 0 ? firstOperand(args, /^-(ex\w*|ep|w\w*)$/i) : flag + 1;
  const words = args.slice(start, isWindows ? undefined : start + 1);
  return words[0] && { line: words[0].line, text: words.map(({ text }) => text).join(' ') };
}

/** PowerShell also takes its script as Base64 of UTF-16. */
function encodedScriptOf({ program, args }: Invocation): Word | undefined {
  const [encoded] = /^(powershell|pwsh)$/.test(program) ? valuesOf(args, /^-e(c|nc\w*)?$/i) : [];
  return encoded && { line: encoded.line, text: Buffer.from(encoded.text, 'base64').toString('utf16le') };
}

function wrappedBy({ program, args }: Invocation): Word[] {
  const takesValue = PREFIXES.get(program);
  if (takesValue) return args.slice(firstOperand(args, takesValue) + (program === 'timeout' ? 1 : 0));
  if (CONTAINER_ENGINE.test(program)) {
    const inside = args.findIndex(({ text }) => /^((\/bin\/)?(ba)?sh|npx|uvx)$/.test(text));
    return inside < 0 ? [] : args.slice(inside);
  }
  const dashes = args.findIndex(({ text }) => text === '--');
  const before = [program, ...args.slice(0, Math.max(dashes, 0)).map(({ text }) => programOf(text))];
  const wraps = before.some((name) => RUNS_AFTER_DASHES.test(name)) || (program === 'node' && before.includes('run'));
  return dashes >= 0 && wraps ? args.slice(dashes + 1) : [];
}

/** Every program that a command and a helper's script start, outermost first. `isWhole` is false past the limit. */
export function invocationsOf(argv: Word[], helper?: Word): { invocations: Invocation[]; isWhole: boolean } {
  const invocations: Invocation[] = [];
  let isWhole = true;

  function visit(words: Word[], depth: number, within: Pick<Invocation, 'script' | 'after'>): void {
    const start = words.findIndex(({ text }) => !isAssignment(text));
    const command = words[start];
    if (!command) return;
    if (depth > MOST_WRAPPERS) {
      isWhole = false;
      return;
    }
    const [program, args] = [programOf(command.text), words.slice(start + 1)];
    const exported = /^(export|set)$/.test(program) ? args.filter(({ text }) => isAssignment(text)) : [];
    const assignments = [...words.slice(0, start), ...exported].map(toSetting);
    const invocation = { program, command, args, assignments, ...within };
    invocations.push(invocation);
    const script = encodedScriptOf(invocation) ?? scriptOf(invocation);
    if (script) visitScript(script, depth + 1);
    else visit(wrappedBy(invocation), depth + 1, within);
  }

  function visitScript(script: Word, depth: number): void {
    let words: Word[] = [];
    let after: string | undefined;
    for (const { text, isOperator } of [...tokenise(script.text), { text: '', isOperator: true }]) {
      if (!isOperator) words.push({ text, line: script.line });
      else {
        visit(words, depth, { script, after });
        [words, after] = [[], text];
      }
    }
  }

  visit(argv, 0, {});
  if (helper) visitScript(helper, 0);
  return { invocations, isWhole };
}
