// Secrets that their place in a command line or a URL gives away, whatever they look like.
import { findSecrets, looksMachineMade, PATH_OR_URL, type Span } from './find.js';
import { AUTH_SCHEME, isPlaceholder, isSecretName } from './names.js';

export interface PlacedSecret {
  span: Span;
  /** Such as "password" or "GitHub token". */
  label: string;
  /** The flag, variable, header or query parameter that it is the value of. */
  holder?: string;
  /** It may well be something else, such as the profile in `-p work`: mask it, but report nothing. */
  isGuess?: boolean;
}

export interface CommandSecret extends PlacedSecret {
  /** The word that the span counts in. */
  index: number;
}

/** In a sentence or a schema these mean many things. As a flag or in a query they let someone in. */
const BARE_NAME = /^(?:key|pw|sig|signature|x-(?:amz|goog)-signature|session|session[_-]?id|sid|ticket|licen[cs]e)$/i;
const USER_FLAG = /^(?:u|U|user|proxy-user|login|basic|basic-auth)$/;
const HEADER_FLAG = /^(?:H|headers?)$/;
const PORT_OR_VERSION = /^(?:\d{1,5}|(?:python|pypy|v)?\d{1,3}(?:\.\d+)+|[\d.:[\]-]*:[\d-]+(?:\/(?:tcp|udp))?)$/;
/** Their `-p` is a package, a project or code, which the user must see before agreeing to run it. */
const OWN_P_FLAG =
  /(?:^|[\\/])(?:npx|npm|pnpx|pnpm|yarn|bunx?|node|deno|uvx?|pipx|poetry|conda|cargo|dotnet|docker|podman|docker-compose|nix-shell|mkdir|bash|sh|perl|ruby)(?:\.\w+)?$/;
const LAUNCHER_SWITCH =
  /^(?:y|yes|q|quiet|silent|i|t|it|d|rm|init|bun|isolated|frozen|offline|A|(?:no|allow|enable|experimental|prefer)-.*)$/;
const SCRIPT_FLAG = /^(?:-[a-z]{0,3}c|\/[ck]|-command)$/i;
const SUBCOMMAND = /^(?:run|exec|dlx|x|tool|compose)$/;

const isSecretHolder = (name: string): boolean =>
  BARE_NAME.test(name) || isSecretName(name.replace(/(?<=[a-z])(?=[A-Z])|-/g, '_').toUpperCase());

/** Long random-looking runs. Some hosted servers put the key in the URL's path, with no name. */
export function opaqueRuns(text: string): { value: string; start: number }[] {
  return [...text.matchAll(/[\w+=-]{20,}/g)]
    .filter(([run]) => (run.match(/\d[a-z]|[a-z]\d/gi)?.length ?? 0) >= 4)
    .map(({ 0: value, index: start }) => ({ value, start }));
}

function placed(start: number, value: string, label: string, holder?: string, isGuess = false): PlacedSecret[] {
  const isStandIn = isPlaceholder(value);
  // A real password can hold a stand-in's word, as "Example2024!" does.
  if (PATH_OR_URL.test(value) || (isStandIn && !/^(?=.*\d)(?=.*[a-z])(?!.*(?:\*{3}|[{(]))[^$<%]/.test(value)))
    return [];
  const span: Span = [start, start + value.length];
  return [{ span, label, ...(holder && { holder }), ...((isGuess || isStandIn) && { isGuess: true }) }];
}

function shifted(secrets: PlacedSecret[], by: number): PlacedSecret[] {
  return secrets.map((secret) => ({ ...secret, span: [secret.span[0] + by, secret.span[1] + by] }));
}

/** In order. Of two that overlap, the surer one names both. */
function merged(found: PlacedSecret[]): PlacedSecret[] {
  const secrets: PlacedSecret[] = [];
  for (const secret of found.toSorted((a, b) => a.span[0] - b.span[0])) {
    const last = secrets.at(-1);
    if (!last || secret.span[0] >= last.span[1]) secrets.push(secret);
    else {
      const span: Span = [last.span[0], Math.max(last.span[1], secret.span[1])];
      secrets[secrets.length - 1] = { holder: last.holder ?? secret.holder, ...(last.isGuess ? secret : last), span };
    }
  }
  return secrets;
}

function byShape(text: string): PlacedSecret[] {
  return findSecrets(text).map(({ span, label }) => ({ span, label }));
}

function inUrl(url: string): PlacedSecret[] {
  const [start = '', scheme = '', userInfo = ''] = /^([^/]*\/\/)(?:([^/?#]*)@)?[^/?#]*/.exec(url) ?? [];
  const colon = userInfo.indexOf(':');
  const [user, password] = colon < 0 ? [userInfo, ''] : [userInfo.slice(0, colon), userInfo.slice(colon + 1)];
  const parameters = [...url.matchAll(/(?<=[?&#;])([\w.%-]{1,128})=([^&#]*)/g)];
  return [
    ...placed(scheme.length + colon + 1, password, 'password in a URL'),
    ...(!password && /^http/i.test(scheme) ? placed(scheme.length, user, 'token in a URL', undefined, true) : []),
    ...parameters.flatMap(({ 1: name = '', 2: value = '', index }) =>
      isSecretHolder(name) || /^(?:code|k)$/i.test(name)
        ? placed(index + name.length + 1, value, 'key in a URL', name, !/\d/.test(value))
        : [],
    ),
    ...opaqueRuns(url.slice(start.length).replace(/=(?=\w)/g, '/')).flatMap(({ value, start: at }) =>
      placed(start.length + at, value, 'token in a URL', undefined, true),
    ),
  ];
}

/** A URL's password, keys in its query or fragment, and random-looking steps of its path. */
export function secretsInUrl(url: string): PlacedSecret[] {
  return merged([...byShape(url), ...inUrl(url)]);
}

/** The value of a variable or a header. A header's long value is a token whatever the header is called. */
function inSetting(name: string, text: string, isHeader = false): PlacedSecret[] {
  const value = text.trim().replace(AUTH_SCHEME, '');
  const isNamed = isSecretHolder(name);
  if (!isNamed && !(isHeader && /^[\w.~+=-]{16,}$/.test(value))) return [];
  const isGuess = !isNamed || value.length < 4 || (BARE_NAME.test(name) && !looksMachineMade(value));
  return placed(text.lastIndexOf(value), value, /pass|pw/i.test(name) ? 'password' : 'secret value', name, isGuess);
}

function inFlagValue(flag: string, value: string, isLaunchers: boolean): PlacedSecret[] {
  const [pair, name = ''] = /^([^:=\s]*)[:=]/.exec(value) ?? [];
  const rest = value.slice(pair?.length);
  if (pair && HEADER_FLAG.test(flag)) return shifted(inSetting(name, rest, true), pair.length);
  if (USER_FLAG.test(flag)) {
    // A container's `-u 1000:1000` is a user and a group.
    const isLogin = pair?.endsWith(':') && !rest.startsWith('//') && !isLaunchers && !/^\d+:\d+$/.test(value);
    return isLogin ? placed(name.length + 1, rest, 'password', flag) : [];
  }
  if (flag.length > 1) return inSetting(flag, value);
  if (isLaunchers || PORT_OR_VERSION.test(value) || !/^[pPk]$/.test(flag)) return [];
  return placed(0, value, flag === 'k' ? 'secret value' : 'password', flag, !looksMachineMade(value));
}

const SCRIPT_WORD = /(?:"[^"`$\n]*"|'[^'\n]*'|(?!\$\()[^\s"'`;|&()<>]|&(?=\w+=))+|[`;|&(\n]/g;
const OPERATOR = /^[`;|&(\n]$/;

/** A word that is itself a command line, as after `sh -c`. */
function inScript(script: string): PlacedSecret[] {
  const words = [...script.matchAll(SCRIPT_WORD)].map(({ 0: word, index }) => ({ word, index }));
  const bare = words.map(({ word }) => (/^(["']).*\1$/s.test(word) ? word.slice(1, -1) : word));
  // An operator ends a command, so that what follows it is never taken for a flag's value and hidden.
  const commands = bare.map((word) => (OPERATOR.test(word) ? '--' : word));
  return inWords(commands, false).flatMap(({ index, ...secret }) => {
    const { word = '', index: start = 0 } = words[index] ?? {};
    return shifted([secret], start + Number(word !== bare[index]));
  });
}

function inWord(word: string, isScript: boolean): PlacedSecret[] {
  const [assignment, name = ''] = /^(?:--?[\w-]+=(?=\w+=))?([A-Za-z_][\w.-]*)=(?!.*\s-)/s.exec(word) ?? [];
  const [, user = '', password = ''] = /^([\w.-]+:)([^@\s/]+)@(?:tcp\(|[\w.-]+:\d{2,5}(?:\/|$))/.exec(word) ?? [];
  const members = word.includes('{') ? [...word.matchAll(/"([\w-]{1,64})"\s*:\s*"((?:[^"\\]|\\.){1,4096})"/g)] : [];
  return [
    ...byShape(word),
    ...(assignment && !isScript ? shifted(inSetting(name, word.slice(assignment.length)), assignment.length) : []),
    ...[...word.matchAll(/\b[a-z][\w+]{0,30}:\/\/[^\s"`]+/gi)].flatMap(({ 0: url, index }) =>
      shifted(inUrl(url.replace(/'$/, '')), index),
    ),
    ...placed(user.length, password, 'password'),
    ...members.flatMap(({ 0: whole, 1: key = '', 2: value = '', index }) =>
      shifted(inSetting(key, value), index + whole.length - 1 - value.length),
    ),
  ];
}

function inWords(words: readonly string[], readsScripts: boolean): CommandSecret[] {
  let isLaunchers = false;
  return words.flatMap((word, index) => {
    const flagBefore = word.startsWith('--') ? undefined : /^--?([\w.-]+)$/.exec(words[index - 1] ?? '')?.[1];
    const [lead, joinedFlag = ''] = /^--?([\w.-]+)=/.exec(word) ?? /^-(u(?=\w+:)|p(?=.*[^a-z-]))/.exec(word) ?? [];
    const isFlag = /^-[a-zA-Z][a-z-]*$/.test(word);
    const isLoneToken = !isLaunchers && (flagBefore?.length ?? 1) === 1 && opaqueRuns(word)[0]?.value === word;
    const isScript = readsScripts && (SCRIPT_FLAG.test(words[index - 1] ?? '') || /[;|&]\s/.test(word));
    const found = [
      ...inWord(word, isScript),
      ...(lead ? shifted(inFlagValue(joinedFlag, word.slice(lead.length), isLaunchers), lead.length) : []),
      ...(flagBefore && !isFlag ? inFlagValue(flagBefore, word, isLaunchers) : []),
      ...(isLoneToken && index > 0 && !word.startsWith('-') ? placed(0, word, 'secret value', flagBefore, true) : []),
      ...(readsScripts && (isScript || /\s/.test(word)) ? inScript(word) : []),
    ];
    const isLaunchersValue = isLaunchers && flagBefore !== undefined && !LAUNCHER_SWITCH.test(flagBefore);
    const isOption = word.startsWith('-') || isLaunchersValue || SUBCOMMAND.test(word) || /=|:\/\//.test(word);
    if (!isOption) isLaunchers = OWN_P_FLAG.test(word);
    return merged(found).map((secret) => ({ ...secret, index }));
  });
}

/**
 * Values of secret flags (`--key X`, `-p X`, `-u user:X`, `-H 'Name: X'`), of assignments and of JSON members, the
 * secrets of each URL, and whatever has a key's shape. `words` starts with the program.
 */
export function secretsInCommand(words: readonly string[]): CommandSecret[] {
  return inWords(words, true);
}
