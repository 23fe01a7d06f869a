import { wordSet, wordsOf } from '../base/name-words.js';

/** Every secret's name has one of these in it, which is far cheaper to see than its words. */
export const SECRET_STEM =
  /key|token|secret|pass|pwd|auth(?:orization)?|credential|credencial|cookie|bearer|jwt|mnemonic|clave|contrase(?:ñ|n\u0303?)a|pat(?![a-z])/i;

const PASSWORD = /(?:password|passwd|passphrase|contrasena)s?$|^(?:pass|pwd|passcode|mnemonic)$/;
const SECRET =
  /(?:secret[os]?|(?:api|access|private|secret)keys?|(?:api|auth|access|bot|refresh|session)tokens?)$|^(?:credentials?|credencial(?:es)?|authorization|auth|cookies?|bearer|jwt|pat)$/;

const SUFFIXES = wordSet('value header hash prod production dev test staging live base b v');
const KEY_OWNERS = wordSet(`api access secret private auth license licence encryption signing master admin service role
  app application subscription account client consumer session ssh deploy developer functions shared privada acceso`);
/** What stands before `key` or `token` when it is a cursor, a count, a coin or a column. */
const HARMLESS_OWNERS = wordSet(`public publishable primary foreign sort partition cache project issue space idempotency
  object row hash range group lookup host page next prev previous continuation pagination cursor sync resume start stop
  end eos pad max min num total input output from to base quote buy sell source target native cancellation per`);
const SWITCHES = wordSet('use enable disable no skip require requires allow has is include with show ask ignore');
const SPANISH_HEADS = wordSet('clave token contrasena secreto');
const SPANISH_OWNERS = wordSet('api acceso secreta privada bd db usuario admin cliente sesion maestra');

const LONGEST_NAME = 128;

export type SecretKind = 'password' | 'key';

/** People choose passwords, so any word can be one. A key is long and made by a machine. */
export function secretKindOf(name: string): SecretKind | undefined {
  if (name.length > LONGEST_NAME || !SECRET_STEM.test(name) || name === 'PWD') return undefined;
  const words = wordsOf(name).filter((word) => !/^\d/.test(word));
  while (words.length > 1 && SUFFIXES.has(words.at(-1) ?? '')) words.pop();
  const [first = '', last = '', owner = ''] = [words[0], words.at(-1), words.at(-2)];
  if (SWITCHES.has(first)) return undefined;
  if (PASSWORD.test(last)) return 'password';
  if (SECRET.test(last)) return 'key';
  if (SPANISH_HEADS.has(first) && SPANISH_OWNERS.has(last)) return first === 'contrasena' ? 'password' : 'key';
  if (HARMLESS_OWNERS.has(owner)) return undefined;
  if (last === 'token') return 'key';
  if (last !== 'key' && last !== 'keys' && last !== 'tokens' && last !== 'clave') return undefined;
  const isVariable = last !== 'tokens' && owner !== '' && name === name.toUpperCase();
  return isVariable || KEY_OWNERS.has(owner) ? 'key' : undefined;
}

/** Whether a variable, header, flag or parameter of this name holds a secret: `DB_PASSWORD`, not `TOKEN_URL`. */
export function isSecretName(name: string): boolean {
  return secretKindOf(name) !== undefined;
}

export const AUTH_SCHEME = /^(?:bearer|basic|token|bot|api-?key) +/i;

const REFERENCE =
  /^\$(?:[A-Z_][A-Z\d_]*|[a-z_]+|env:\w+)$|^%\w+%$|\$\{|^\$\(|\{\{|^\{[\w:./~ -]*\}$|^<|^\[[\w -]*\]$|^(?:op|vault|keychain):\/\/|^(?:env|file|secrets?):|^(?:process\.env|os\.environ|os\.getenv)/;
const FILLER = /\*{3}|[xX]{5}|\.{3}|…|•|0{12}|^[*xX._-]*$/;
const STAND_IN =
  /your|YOUR|Your|example|EXAMPLE|Example|[Pp]laceholder|PLACEHOLDER|redacted|REDACTED|ejemplo|EJEMPLO|(?:change|replace|CHANGE|REPLACE)[_ -]?(?:me|this|with|ME|THIS|WITH)|[_ -](?:here|HERE|aqu[ií]|AQU[IÍ])$|^(?:tu|TU|su|SU|insert|INSERT|enter|ENTER|paste|PASTE)[_ -]/;
const GENERIC_WORDS = wordSet(`my the a an some api key apikey token secret password passwd pass pwd access auth bearer
  personal client private value string str test dummy sample fake demo todo tbd none null nil undefined true false yes no
  empty unset required optional default foo bar abc xyz xxx sk ghp user username mypassword mysecret mytoken mi de clave
  contrasena secreto`);

/** A machine-made key of this length could spell a stand-in's word by chance. */
const LONGEST_STAND_IN = 120;

/** Whether a value only stands for a secret: empty, `${TOKEN}`, `<your key>`, `sk-xxxxx`, or masked already. */
export function isPlaceholder(value: string): boolean {
  const bare = value.trim().replace(AUTH_SCHEME, '').slice(0, LONGEST_STAND_IN);
  if (REFERENCE.test(bare) || FILLER.test(bare) || STAND_IN.test(bare)) return true;
  if (!/^[A-Za-zñÑ_ -]+$/.test(bare)) return false;
  return wordsOf(bare).every((word) => GENERIC_WORDS.has(word)) || (/^[A-Z_]+$/.test(bare) && isSecretName(bare));
}
