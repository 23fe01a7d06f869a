import { AUTH_SCHEME, isPlaceholder, isSecretName, SECRET_STEM, type SecretKind, secretKindOf } from './names.js';
import * as shapes from './shapes.js';

export { isPlaceholder, isSecretName } from './names.js';

export type Span = [start: number, end: number];

export interface Secret {
  span: Span;
  /** What it looks like, such as "GitHub token". */
  label: string;
  /** Its own shape gives it away, not only the name beside it. */
  certain: boolean;
}

const LABELS: Record<SecretKind, string> = { password: 'password', key: 'secret value' };
const SHORTEST: Record<SecretKind, number> = { password: 4, key: 6 };

export const PATH_OR_URL =
  /^(?:~|\.{1,2})[/\\]|^[A-Za-z]:[/\\]|^\/(?:[a-z._-]+|Users)(?:\/|$)|^[a-z+]{2,20}:\/\/|^[\w.-]+\.(?:json|pem|key|txt|p12|ya?ml)$/;
const COIN_ADDRESS = /^0x[\da-fA-F]{40}$/;
const COUNTING = /12345|abc123|abcde|xyz|SflKxwRJSMeK/i;
const EXAMPLE_CUE = /(?:^|[\s(])(?:e\.g\.|examples?[:,\s]|such as|like |ejemplos?[:,\s]|p\. ?ej)/i;
const LOOK_BEHIND = 64;

/** Letters mixed with digits, or with their own case, as no word or identifier is. */
export function looksMachineMade(value: string): boolean {
  const start = value.slice(0, 256);
  const mixes = start.match(/\d[A-Za-z]|[A-Za-z]\d/g)?.length ?? 0;
  const caseChanges = start.match(/[a-z][A-Z](?![a-z]{2})/g)?.length ?? 0;
  return mixes + caseChanges >= 2 || /[a-zA-Z][_-]?\d{5}/.test(start);
}

function couldBe(kind: SecretKind, value: string): boolean {
  return value.length >= SHORTEST[kind] && !PATH_OR_URL.test(value) && !COIN_ADDRESS.test(value);
}

/** In a sentence, what follows "password:" is mostly its explanation. */
function standsOutFromProse(kind: SecretKind, value: string): boolean {
  if (/\s|[^ -ÿ]/.test(value)) return false;
  if (kind === 'key') return value.length >= 12 && looksMachineMade(value);
  return value.length >= 6 && /[A-Za-z]/.test(value) && /[\d!@#$%^]/.test(value);
}

type Add = (start: number, value: string, label: string, certain?: boolean) => void;

function eachMatch(pattern: RegExp, text: string, visit: (match: RegExpExecArray) => void): void {
  pattern.lastIndex = 0;
  for (let match = pattern.exec(text); match; match = pattern.exec(text)) visit(match);
}

function findInContext(text: string, hasRun: boolean, add: Add): void {
  const find = (pattern: RegExp, label: string, certain: boolean, accepts?: (value: string) => boolean): void =>
    eachMatch(pattern, text, ({ 0: whole, 1: value = '', index }) => {
      if (!accepts || accepts(value)) add(index + whole.length - value.length, value, label, certain);
    });
  if (text.includes('-----')) find(shapes.PRIVATE_KEY, 'private key', true, (body) => /[A-Za-z\d+/]{32}/.test(body));
  if (text.includes('://')) {
    if (text.includes('@')) find(shapes.URL_PASSWORD, 'password in a URL', false);
    find(shapes.URL_TOKEN, 'token in a URL', false, looksMachineMade);
    find(shapes.URL_STEP, 'token in a URL', false, looksMachineMade);
    find(shapes.URL_QUERY, 'key in a URL', false, looksMachineMade);
    find(shapes.WEBHOOK, 'webhook secret', true);
  }
  if (hasRun) find(shapes.STATED_KEY, LABELS.key, false, (value) => couldBe('key', value) && looksMachineMade(value));
  if (text.includes('word is') || text.includes('ña es')) {
    find(shapes.STATED_PASSWORD, LABELS.password, false, (value) => standsOutFromProse('password', value));
  }
  if (text.includes('curl ')) find(shapes.USER_FLAG, 'password', false);
  if (text.includes('earer ') || text.includes('Basic ')) {
    find(shapes.BEARER, 'authorization token', false, looksMachineMade);
  }
}

/** The end of a name that may be a secret's, and what ties a value to it. */
const NAME_END = new RegExp(
  `(?:${SECRET_STEM.source})[\\w-]{0,12}(?=(\\\\?["']?[ \\t]{0,3}[:=][ \\t]{0,3}| {1,3}))`,
  'gi',
);
const NAME_CHARACTER = /[\w.-]/;
const VALUE = /(\\?["'`]|)((?:bearer|basic|token|bot) +|)/iy;
const BARE_VALUE = /[^\s"'`;&]*/y;
const MEMBER_VALUE = /[^\s"'`;&,]*/y;
const QUERY_VALUE = /[^\s"'`&#)>]*/y;
const QUOTED_VALUES: Record<string, RegExp> = { '"': /[^"\n]*/y, "'": /[^'\n]*/y, '`': /[^`\n]*/y };
const WORD_AFTER_FLAG =
  /^(?:-|(?:flag|option|argument|parameter|switch|instead|when|with|that|will|must|from|para|como)s?[,.]?$)/;

function matchAt(pattern: RegExp, text: string, index: number): string[] {
  pattern.lastIndex = index;
  return pattern.exec(text) ?? [];
}

/** `NAME=value`, `"name": "value"`, `Name: value` and `--name value`. */
function findAssigned(text: string, add: Add): void {
  eachMatch(NAME_END, text, ({ 0: ending, 1: tie = '', index }) => {
    let nameStart = index;
    while (index - nameStart < LOOK_BEHIND && NAME_CHARACTER.test(text[nameStart - 1] ?? '')) nameStart--;
    const name = text.slice(nameStart, index + ending.length);
    const isFlag = tie.trim() === '';
    const kind = isFlag && !name.startsWith('-') ? undefined : secretKindOf(name);
    if (!kind) return;
    const afterTie = index + ending.length + tie.length;
    const [opening = '', quote = '', scheme = ''] = matchAt(VALUE, text, afterTie);
    const start = afterTie + opening.length;
    const unquoted = /[?&]/.test(text[nameStart - 1] ?? '')
      ? QUERY_VALUE
      : tie.includes(':')
        ? MEMBER_VALUE
        : BARE_VALUE;
    const [raw = ''] = matchAt(QUOTED_VALUES[quote.slice(-1)] ?? unquoted, text, start);
    const isSetting = tie === '=' || (isFlag && !WORD_AFTER_FLAG.test(raw));
    const value = quote.length === 1 || isPlaceholder(raw) ? raw : raw.replace(/[.,)\]}\\]{1,4}$/, '');
    const isLiteral = isSetting || scheme !== '' || (quote !== '' && kind === 'password' && !value.includes(' '));
    const isProse = kind === 'key' && (scheme === '' ? /^[a-z]{1,11}$/ : /^[a-z]+$/).test(value);
    if (couldBe(kind, value) && !isProse && (isLiteral || standsOutFromProse(kind, value)))
      add(start, value, LABELS[kind]);
    // Reading on from the value's end keeps "token=token=token=…" linear.
    NAME_END.lastIndex = start + raw.length;
  });
}

const VARIABLE_OR_HEADER = /^[^a-z]+$|^(?:[A-Z]\w*|x|)-|^(?:[Aa]uthorization|[Cc]ookie)$/;

function findHeld(text: string, holder: string, add: Add): void {
  const kind = secretKindOf(holder);
  if (!kind) return;
  const value = text.trim().replace(AUTH_SCHEME, '');
  // A variable or a header holds nothing but its value. Under other names, a catalog also keeps prose and choices.
  const holdsOnlyValues = VARIABLE_OR_HEADER.test(holder) || value !== text.trim();
  const isLikely =
    holdsOnlyValues ||
    (!/\s|[^ -ÿ]/.test(value) && (kind === 'password' || /^(?=.{8}).*(?:\d|[A-Za-z]{14})/.test(value.slice(0, 64))));
  if (isLikely && couldBe(kind, value)) add(text.lastIndexOf(value), value, LABELS[kind]);
}

/** Of two that overlap, the one whose shape is known names both. */
function merged(found: Secret[]): Secret[] {
  const secrets: Secret[] = [];
  for (const secret of found.sort((a, b) => a.span[0] - b.span[0])) {
    const last = secrets.at(-1);
    if (!last || secret.span[0] >= last.span[1]) secrets.push(secret);
    else {
      const span: Span = [last.span[0], Math.max(last.span[1], secret.span[1])];
      secrets[secrets.length - 1] = { ...(secret.certain && !last.certain ? secret : last), span };
    }
  }
  return secrets;
}

function search(text: string, holder: string | undefined, hasRun: boolean): Secret[] {
  const found: Secret[] = [];
  const add: Add = (start, value, label, certain = false) => {
    const before = text.slice(Math.max(0, start - LOOK_BEHIND), start);
    const isCutShort = text.startsWith('...', start + value.length) || text.startsWith('***', start + value.length);
    if (isPlaceholder(value) || (isCutShort && value.length < 32)) return;
    if (COUNTING.test(value) && EXAMPLE_CUE.test(before)) return;
    found.push({ span: [start, start + value.length], label, certain });
  };
  if (hasRun) {
    eachMatch(shapes.KEY_SHAPE, text, (match) => {
      // "sk-learn-hyperparameteroptimisation" is a name.
      if (!/^sk-[a-z]+-[a-z_-]+$/.test(match[0])) add(match.index, match[0], shapes.labelOfShape(match), true);
    });
  }
  findInContext(text, hasRun, add);
  findAssigned(text, add);
  if (holder !== undefined) findHeld(text, holder, add);
  return found.length > 1 ? merged(found) : found;
}

const NONE: readonly Secret[] = [];
/** Without a long run, a secret needs something that ties it to a name. Ordinary text has neither. */
const TIE = /[=:]|--|earer |word is|ña es/;
const SHORTEST_WITH_CONTEXT = 'pwd=1234'.length;

/** Real-looking secrets, in order. `holder` is the name that the text is the value of: a variable, header or parameter. */
export function findSecrets(text: string, holder?: string): readonly Secret[] {
  const isHeld = holder !== undefined && holder !== 'description' && isSecretName(holder);
  if (!isHeld && text.length < SHORTEST_WITH_CONTEXT) return NONE;
  const hasRun = shapes.hasKeyLikeRun(text);
  return isHeld || hasRun || TIE.test(text) ? search(text, isHeld ? holder : undefined, hasRun) : NONE;
}

/** Keeps the length, so that a span in the raw text holds in the masked one. */
export function maskValue(secret: string): string {
  const shown = secret.length >= 20 ? 4 : 0;
  return secret.slice(0, shown).padEnd(secret.length, '*');
}

/** The spans are in order and do not overlap. */
export function maskSpans(text: string, secrets: readonly { span: Span }[]): string {
  let masked = '';
  for (const { span } of secrets) masked += text.slice(masked.length, span[0]) + maskValue(text.slice(...span));
  return masked + text.slice(masked.length);
}

export function maskSecrets(text: string, holder?: string): string {
  return maskSpans(text, findSecrets(text, holder));
}
