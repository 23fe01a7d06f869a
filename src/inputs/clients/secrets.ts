import type { Word } from '../../launch/shell.js';
import { findSecrets, isSecretName } from '../../secrets/find.js';
import { opaqueRuns, type PlacedSecret, secretsInCommand, secretsInUrl } from '../../secrets/position.js';
import type { Declared } from './declared.js';
import type { Node } from './syntax/node.js';
import { withoutPlaceholders } from './variables.js';

export interface Credential {
  value: string;
  /** Such as "GitHub token". */
  label: string;
  /** The variable, header, flag or parameter that it is the value of. */
  holder?: string;
}

export interface LiteralSecret extends Credential, Word {
  /** The keys that lead to it within the entry. */
  keys: string[];
}

const IS_PLACE = /^([/~]|\.\.?[\\/]|[a-z]:[\\/]|[a-z][\w+]{0,30}:\/\/)/i;
/** Their values are prose or the names of variables. */
const NAMING_KEYS = /^(bearer_token_env_var|env_http_headers|env_vars|env_keys|description)$/;

/** A config holds values and no prose, so every name in it is judged as a variable's would be. */
function credentialsIn(text: string, holder?: string): Credential[] {
  const asVariable = holder?.replace(/(?<=[a-z])(?=[A-Z])/g, '_').toUpperCase();
  return findSecrets(text, asVariable).map(({ span, label }) => ({ value: text.slice(...span), label, holder }));
}

/** The flag that an argument is the value of, written before it or with `=`. */
export function flagOf(argv: readonly Word[], index: number): string | undefined {
  const text = argv[index]?.text ?? '';
  return (text.startsWith('-') ? /^--?([\w.-]+)=/.exec(text) : /^--?([\w.-]+)$/.exec(argv[index - 1]?.text ?? ''))?.[1];
}

function* inNode(node: Node, keys: string[]): Generator<LiteralSecret> {
  const { text, line } = node;
  if (text !== undefined) {
    for (const found of credentialsIn(withoutPlaceholders(text), keys.at(-1))) yield { ...found, text, line, keys };
  }
  for (const item of node.items ?? []) yield* inNode(item, keys);
  for (const [key, value] of node.members ?? []) if (!NAMING_KEYS.test(key)) yield* inNode(value, [...keys, key]);
}

/** The secrets that are written out in an entry, in whatever field. */
export function literalSecrets({ argv, url, env, node }: Declared): LiteralSecret[] {
  const placed = (word: Word, key: string, { span, label, holder, isGuess }: PlacedSecret): LiteralSecret[] =>
    isGuess ? [] : [{ ...word, value: withoutPlaceholders(word.text).slice(...span), label, holder, keys: [key] }];
  const inArguments = secretsInCommand(argv.map(({ text }) => withoutPlaceholders(text)));
  const byPosition = [
    ...inArguments.flatMap((secret) => placed(argv[secret.index] as Word, 'args', secret)),
    ...(url ? secretsInUrl(withoutPlaceholders(url.text)).flatMap((secret) => placed(url, 'url', secret)) : []),
  ];
  const inEnv = env.flatMap(({ name, text, line }) => [...inNode({ text, line }, ['env', name])]);
  const seen = new Set([...byPosition, ...inEnv].map(({ value }) => value));
  return [...byPosition, ...inEnv, ...[...inNode(node, [])].filter(({ value }) => !seen.has(value))];
}

/** The parts of a variable's value that must stay out of every output, whatever the variable is called. */
export function secretsOfValue(value: string, ...holders: (string | undefined)[]): string[] {
  const named = holders.flatMap((holder) => credentialsIn(value, holder)).map((found) => found.value);
  const isNamedSecret = !IS_PLACE.test(value) && holders.some((holder) => holder && isSecretName(holder));
  const looksRandom = /^\S{8,}$/.test(value) && /\d/.test(value) && /[a-z]/i.test(value) && !IS_PLACE.test(value);
  const isPath = IS_PLACE.test(value) && !value.includes('://');
  return [
    ...named,
    ...(isPath ? [] : opaqueRuns(value).map((run) => run.value)),
    ...(looksRandom || isNamedSecret ? [value] : []),
  ];
}

/** A path, a port or a URL with nothing to hide: the user should see these in what they approve. */
export function isPlainValue(value: string): boolean {
  return /^\d{1,5}$/.test(value) || (IS_PLACE.test(value) && !/[?#]|:\/\/[^/]*@/.test(value));
}
