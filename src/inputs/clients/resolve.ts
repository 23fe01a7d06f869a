import { existsSync } from 'node:fs';
import path from 'node:path';
import { clip } from '../../base/reveal.js';
import { type Protection, protectionOf } from '../../launch/protection.js';
import type { RunWrapper } from '../../launch/run-wrapper.js';
import {
  CONTAINER_ENGINE,
  isShell,
  joinWords,
  programOf,
  RUNTIME,
  type Setting,
  type Word,
} from '../../launch/shell.js';
import type { LiveTarget } from '../../model/target.js';
import { commandSecrets, describeTarget, maskCommand, maskUrl } from '../../secrets/describe-target.js';
import { createMask, maskJson } from '../../secrets/mask.js';
import type { Declared, Obstacle } from './declared.js';
import type { ServerEntry } from './entry.js';
import { flagOf, isPlainValue, type LiteralSecret, secretsOfValue } from './secrets.js';
import { expand, type IsForProgram, type Surroundings } from './variables.js';

export interface Context extends Surroundings {
  file: string;
  /** The config belongs to a project, whose folder its servers start in. */
  inProject: boolean;
}

export interface Filled {
  /** What the server is given. */
  value: string;
  /** What people see: a placeholder stays wherever its value could be a secret. */
  shown: string;
}

/** Fills one entry's placeholders, and keeps track of what that took. */
export class Filler {
  readonly variables = new Set<string>();
  readonly secrets = new Set<string>();
  readonly missing = new Map<string, { line: number; isInput: boolean }>();
  readonly obstacles: Obstacle[] = [];

  constructor(private readonly around: Surroundings) {}

  fill({ text, line }: Word, holder?: string, isForProgram: IsForProgram = () => false): Filled {
    const filled = { value: '', shown: '' };
    for (const part of expand(text, this.around, isForProgram)) {
      let shown = part.is === 'text' ? part.value : part.written;
      if ('name' in part) this.variables.add(part.name);
      if (part.is === 'variable') {
        const secrets = secretsOfValue(part.value, part.name, holder);
        for (const secret of secrets) this.secrets.add(secret);
        if (secrets.length === 0 && isPlainValue(part.value)) shown = part.value;
      } else if (part.is === 'refused') {
        const cause = `it needs ${clip(part.written, 80)}, which is never evaluated`;
        this.obstacles.push({ cause, line, advice: 'Use an environment variable there' });
      } else if (part.is !== 'text' && !this.missing.has(part.name)) {
        this.missing.set(part.name, { line, isInput: part.is === 'input' });
      }
      filled.value += 'value' in part ? part.value : part.written;
      filled.shown += shown;
    }
    return filled;
  }

  fillAll(settings: Setting[]): Record<string, string> {
    return Object.fromEntries(settings.map((setting) => [setting.name, this.fill(setting, setting.name).value]));
  }
}

function whatIsMissing(missing: Filler['missing']): Obstacle[] {
  const [first] = missing.values();
  if (!first) return [];
  const names = [...missing.keys()].slice(0, 10);
  const listed = names.map((name) => (missing.get(name)?.isInput ? `the input ${name}` : name));
  const flags = names.map((name) => `--env ${name}=...`).join(' ');
  const [verb, pronoun] = names.length > 1 ? ['are', 'them'] : ['is', 'it'];
  const canBeSet = [...missing.values()].every(({ isInput }) => !isInput);
  const advice = canBeSet ? `Set ${pronoun}, or pass ${flags}` : `Pass ${flags}`;
  return [{ cause: `${listed.join(', ')} ${verb} not set`, line: first.line, advice }];
}

function fromHome(text: string, home: string): string {
  return /^~([\\/]|$)/.test(text) ? home + text.slice(1) : text;
}

/** Only a shell expands `$HOME` or `%APPDATA%`, and clients start their servers without one. */
function unexpanded(word: Word | undefined, what: string, value = ''): Obstacle[] {
  const [written, name] = /(?<=^|[\\/])(?:\$(?:env:)?|%)([A-Z_]\w*)%?(?=[\\/]|$)/i.exec(value) ?? [];
  if (!word || !written || !word.text.includes(written) || existsSync(value.replace(/^[\\/]+/, '/'))) return [];
  const advice = `Write the full path, or \${${name}} or \${env:${name}} if the client fills those`;
  return [{ cause: `${written} in its ${what} is not expanded: no shell reads it`, line: word.line, advice }];
}

interface Launch extends Pick<ServerEntry, 'envFile'> {
  target: LiveTarget;
  shown: string[];
}

function launchCommand(declared: Declared, context: Context, filler: Filler): Launch {
  const given = new Set(declared.env.map(({ name }) => name));
  const hasShell = declared.argv.some(({ text }) => isShell(programOf(text)));
  // As in `mcp-remote --header 'Authorization:${AUTH}'` or `sh -c '...'`, which expand these themselves.
  const isForProgram: IsForProgram = (name, isBare) => {
    const isSet = Object.hasOwn(context.overrides, name) || Object.hasOwn(context.env, name);
    if (given.has(name)) return !(isSet && context.client.expands);
    return hasShell && !isSet && (isBare || !context.client.expands);
  };
  const words = declared.argv.map((word, index) => filler.fill(word, flagOf(declared.argv, index), isForProgram));
  const [command = '', ...args] = words.map(({ value }) => value);
  const placeOf = (word: Word | undefined): string | undefined =>
    word && path.resolve(context.workspace, fromHome(filler.fill(word).value, context.home));
  const cwd = placeOf(declared.cwd) ?? (context.inProject ? context.workspace : undefined);
  const env = filler.fillAll(declared.env);
  filler.obstacles.push(
    ...unexpanded(declared.argv[0], 'command', command),
    ...(RUNTIME.test(programOf(command)) ? unexpanded(declared.argv[1], 'script', args[0]) : []),
    ...unexpanded(declared.cwd, 'folder', cwd),
  );
  return {
    // Leaving out the current folder lets a project's server and a user's be seen as the same.
    target: { command: fromHome(command, context.home), args, env, ...(cwd && cwd !== process.cwd() && { cwd }) },
    shown: words.map(({ shown }) => shown),
    envFile: placeOf(declared.envFile),
  };
}

function launchUrl(declared: Declared, written: Word, filler: Filler): Launch {
  const { value, shown } = filler.fill(written);
  const url = value.trim();
  const isComplete = filler.missing.size === 0 && filler.obstacles.length === 0;
  if (isComplete && !(/^https?:\/\//i.test(url) && URL.canParse(url))) {
    const isSocket = /^(unix|pipe|wss?):/i.test(url);
    const cause = isSocket ? 'only http and https URLs can be audited' : 'its URL is not a valid http or https URL';
    const advice = isSocket ? 'Audit a saved catalog of it' : 'Correct the entry';
    filler.obstacles.push({ cause, line: written.line, advice, malformed: !isSocket });
  }
  const transport = declared.transport === 'sse' ? 'sse' : 'http';
  const headers = filler.fillAll(declared.headers);
  return { target: { url, headers, ...(declared.isTyped && { transport }) }, shown: [shown] };
}

/** Code written to look like a password would be masked, and so approved unseen. */
function hiddenCode(argv: Word[], plain: string[], masked: string[]): Obstacle[] {
  const signs = (text = ''): number => text.replace(/[^(`|]/g, '').length;
  const isContainer = CONTAINER_ENGINE.test(programOf(argv[0]?.text ?? ''));
  const scriptFlag = isContainer ? /^-l?c$/ : /^(-[a-z]{0,3}[ce]|\/[ck]|--eval|-command)$/i;
  const script = argv.find(
    (_, index) => scriptFlag.test(argv[index - 1]?.text ?? '') && signs(plain[index]) !== signs(masked[index]),
  );
  const cause = 'masking a secret in its script would hide what may be code';
  return script ? [{ cause, line: script.line, advice: 'Move the secret into "env"' }] : [];
}

const textsOf = (words: Word[]): string[] => words.map(({ text }) => text);

/** `whole` is the entry as written, and `declared` the server itself, which differ when there is a `wrapper`. */
export function resolveEntry(
  whole: Declared,
  declared: Declared,
  wrapper: RunWrapper | undefined,
  literals: LiteralSecret[],
  context: Context,
): ServerEntry {
  const filler = new Filler(context);
  const url = declared.transport === 'stdio' ? undefined : declared.url;
  const launch = url ? launchUrl(declared, url, filler) : launchCommand(declared, context, filler);
  const written = url ? [url] : declared.argv;

  const byPosition = [
    ...(url ? describeTarget({ url: url.text }).secrets : []),
    ...commandSecrets(textsOf(whole.argv)),
  ];
  const secrets = [...new Set([...literals.map(({ value }) => value), ...byPosition, ...filler.secrets])];
  // A config must not hide its script from the prompt by also declaring it as a password.
  const oneWordSecrets = secrets.filter((secret) => !/\s/.test(secret));
  const mask = createMask(oneWordSecrets);
  const shown = url
    ? launch.shown.map((word) => maskUrl(word, oneWordSecrets))
    : maskCommand(launch.shown, oneWordSecrets);
  const [command = '', ...args] = maskCommand(textsOf(whole.argv), oneWordSecrets);
  const env = Object.fromEntries(whole.env.map(({ name, text }) => [name, mask(text, name)]));

  const obstacles = [
    ...declared.obstacles,
    ...filler.obstacles,
    ...whatIsMissing(filler.missing),
    ...hiddenCode(written, launch.shown, shown),
  ];
  const obstacle = obstacles.find(({ malformed }) => malformed) ?? obstacles[0];
  const verb = declared.transport === 'stdio' ? 'started' : 'contacted';
  const name = createMask()(declared.name);
  return {
    name,
    client: context.client.id,
    location: { file: context.file, line: declared.node.line },
    ...(declared.project && { project: declared.project }),
    transport: declared.transport,
    ...(obstacle
      ? {
          problem: `not ${verb}, because ${mask(obstacle.cause)} (${context.file}:${obstacle.line}). ${obstacle.advice}`,
        }
      : { target: { ...launch.target, name } }),
    ...(obstacle?.malformed && { malformed: true }),
    ...(launch.envFile && { envFile: launch.envFile }),
    disabled: declared.disabled,
    source: url ? shown.join('') : joinWords(shown),
    launch:
      url && !wrapper
        ? { url: maskUrl(url.text, oneWordSecrets), env: {} }
        : { command, args, ...(whole.cwd && { cwd: mask(whole.cwd.text) }), env },
    ...(wrapper && { protection: maskJson(protectionOf(wrapper), mask) as Protection }),
    keys: declared.keys,
    variables: [...new Set([...(url ? [] : declared.env.map((setting) => setting.name)), ...filler.variables])],
    files: launch.envFile ? [mask(launch.envFile)] : [],
    headers: url ? declared.headers.map((header) => header.name) : [],
    secrets,
  };
}
