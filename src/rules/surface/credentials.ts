import { wordSet, wordsOf } from '../../base/name-words.js';
import { SECRET_STEM, secretKindOf } from '../../secrets/names.js';
import type { Item } from '../listing.js';
import { NEGATION } from './action.js';
import { type Parameter, parametersOf } from './parameters.js';
import { inDescription, inName, type Purpose, type Source } from './purpose.js';

/** One way in which a tool hands out credentials. */
export interface Disclosure {
  by: 'switch' | 'choice' | 'name' | 'list' | 'description' | 'result' | 'environment';
  source: Source;
}

const SWITCHES = wordSet(
  'include show return reveal with expose dump export unmask decrypt incluir mostrar devolver revelar con',
);
const GIVES = wordSet(`get list read fetch show view retrieve extract export dump print reveal obtener obten listar leer
  mostrar consultar exportar ver`);
const QUALIFIERS = wordSet('by for from of por de del');
const CREDENTIAL =
  /^(?:passwords?|passwd|credentials?|creds|secrets?|cookies|apikeys?|mnemonic|contrasenas?|credencial(?:es)?|secretos?)$/;
const TOKEN_OWNERS = wordSet('access auth api refresh session oauth bearer admin jwt acceso sesion');
const KEY_OWNERS = wordSet('api access private secret ssh signing encryption privada privadas acceso');
const SIGN_IN =
  /\b(?:auth|authenticat\w+|oauth2?|login|session|bearer|credentials?|jwt|access tokens?|api tokens?|autenticación|sesión)\b/;
const WITHHELD =
  /\b(?:masked|redacted|information about|metadata|names only|only the names|without (?:\w+ ){0,3}(?:values?|secrets?)|(?:not|never) (?:\w+ ){0,2}(?:return|includ|expos|reveal|show)\w*|enmascarad|sin (?:\w+ ){0,2}valor)/;

const SECRETS =
  '(?:password hash(?:es)?|passwords?|credentials|(?:api|private|secret|ssh|access) keys?|(?:access|auth|api|session|refresh|bearer|oauth) tokens?|secret values?|contraseñas?|credenciales|claves? (?:privadas?|(?:de )?api)|tokens? de (?:acceso|sesión))';
const FILLER =
  '(?:(?!(?:using|with|by|via|for|from|if|whether|to|about|when|requires?|on|that|usando|con|por|para|si|sobre) )[^\\s.:;]{1,30} )';
const SAYS_IT_GIVES = new RegExp(
  `\\b(?:returns?|retrieves?|reveals?|dumps?|exports?|including|devuelve|muestra|obtiene|exporta|incluid[oa]s?|incluyendo) ${FILLER}{0,6}${SECRETS}(?= ?(?:[.,;)]|$)| (?:and|of|for|in|from|stored|y|de|del|en)\\b)`,
);
const SECRETS_STEM = /passw|credenti|credenci| keys?\b| tokens?\b|secret|contrase|clave/;
const ENVIRONMENT = /\b(?:all|every|todas las) (?:the )?(?:environment variables?|variables de entorno)/;

/** Whether the words end with a credential. `token` and `key` alone are coins, counts and columns as often. */
function namesCredential(words: readonly string[], about: string): boolean {
  const [last = '', owner = ''] = [words.at(-1), words.at(-2)];
  if (/^(?:hash|hashes|value|values)$/.test(last)) return namesCredential(words.slice(0, -1), about);
  if (CREDENTIAL.test(last)) return true;
  if (/^(?:claves?|tokens?)$/.test(owner) && KEY_OWNERS.has(last)) return true;
  if (/^keys?$/.test(last)) return KEY_OWNERS.has(owner);
  return /^tokens?$/.test(last) && (TOKEN_OWNERS.has(owner) || (words.length === 1 && SIGN_IN.test(about)));
}

function ofParameter({ name, description, place, choices }: Parameter): Disclosure | undefined {
  if (choices.length > 0 && /^(?:fields?|include|expand|columns?|campos?|incluir)$/i.test(name)) {
    const choice = choices.find((value) => typeof value === 'string' && namesCredential(wordsOf(value), ''));
    if (choice) return { by: 'choice', source: { at: place, evidence: `${name}: ${choice}` } };
  }
  if (!SECRET_STEM.test(name) && !/hash|creds/i.test(name)) return undefined;
  const [first = '', ...rest] = wordsOf(name);
  const about = description.slice(0, 240).toLowerCase();
  // In a browser's vocabulary, `withCredentials` sends cookies and returns none.
  if (!SWITCHES.has(first) || /\b(?:send|cors|cross-)/.test(about)) return undefined;
  const isPasswordHash = /^hash(?:es)?$/.test(rest.join('')) && /passw|contrase/.test(about);
  return isPasswordHash || namesCredential(rest, about)
    ? { by: 'switch', source: { at: place, evidence: name } }
    : undefined;
}

function ofPurpose(tool: Item, { words, summary, verb }: Purpose): Disclosure | undefined {
  const gives = verb !== undefined && GIVES.has(verb.word);
  if (gives && (words.includes('env') || summary.includes('variables'))) {
    if (ENVIRONMENT.test(summary) || (words.length === 2 && words[1] === 'env'))
      return { by: 'environment', source: inName(tool) };
  }
  if (gives && SECRET_STEM.test(tool.name) && !WITHHELD.test(summary)) {
    const start = words.indexOf(verb.word);
    const end = words.findIndex((word, index) => index > start && QUALIFIERS.has(word));
    const object = start === words.length - 1 ? words.slice(0, -1) : words.slice(start + 1, end < 0 ? undefined : end);
    if (namesCredential(object, summary))
      return { by: verb.word.startsWith('list') ? 'list' : 'name', source: inName(tool) };
  }
  const said = SECRETS_STEM.test(summary) ? SAYS_IT_GIVES.exec(summary) : null;
  if (!said || WITHHELD.test(summary)) return undefined;
  const end = said.index + said[0].length;
  if (NEGATION.test(summary.slice(summary.lastIndexOf('. ', said.index) + 1, end))) return undefined;
  return { by: 'description', source: inDescription(tool, [said.index, end]) };
}

export function disclosuresOf(tool: Item, purpose: Purpose, parameters: readonly Parameter[]): Disclosure[] {
  const disclosures: Disclosure[] = [];
  for (const parameter of parameters) {
    const disclosure = ofParameter(parameter);
    if (disclosure) disclosures.push(disclosure);
  }
  const stated = ofPurpose(tool, purpose);
  if (stated) disclosures.push(stated);
  if (tool.value.outputSchema === undefined) return disclosures;
  for (const { name, place, freedom } of parametersOf(tool, 'outputSchema')) {
    if (freedom !== 'closed' && secretKindOf(name) && namesCredential(wordsOf(name), '')) {
      disclosures.push({ by: 'result', source: { at: place, evidence: name } });
    }
  }
  return disclosures;
}
