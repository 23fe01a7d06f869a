import { wordSet, wordsOf } from '../../base/name-words.js';
import type { JsonObject } from '../../base/object.js';
import { textOf } from './schema.js';

/** What a parameter holds: a whole URL, a bare host, or a path that the server joins to a base URL. */
export type Shape = 'url' | 'host' | 'path';

const URL_WORDS = wordSet('url urls uri uris href hrefs link links enlace enlaces');
/** These mean a URL only as a name's last word: `webhook`, but not `webhook_secret`. */
const URL_NOUNS = wordSet('webhook webhooks callback website websites webpage homepage sitemap feed feeds rss proxy');
const HOST_NOUNS = wordSet('host hosts hostname hostnames domain domains fqdn ip ips dominio servidor');
const PATH_NOUNS = wordSet('path paths pathname route ruta');
/** These take a URL when they have no description and their tool speaks of one. */
const VAGUE_NAMES = wordSet('source src target address location resource input page site destination origen destino');
/** A name that starts so narrows a search. */
const OTHER_PREFIXES = wordSet('include exclude allowed blocked');
/** A name that ends so is about a URL, or about something else, and holds none. */
const OTHER_NOUNS = wordSet(
  `id ids key name names type text title label pattern patterns regex filter filters count format mode slug selector
   query q search keyword keywords content body message description prompt code script command html markdown token secret`,
);

const SAYS_URL =
  /(?<!\b(?:from|in|into|of|within|not|en|de) (?:(?:the|an?|its|la|una) )?(?:[\w.']+ )?)\b(?:URLs?|URIs?|web address|direcci[oó]n web)\b(?![- ](?:encod|safe|friendly|slug|param|pattern|path|quer))|网址|链接/i;
const SAYS_HOST = /\b(?:host ?names?|IP address(?:es)?|domain names?|direcci[oó]n IP|nombre de host)\b/i;
const SAYS_RELATIVE = /\b(?:relative|relativa|paths?|ruta)\b|(?:^|[\s"'`(])\/\w/i;
const SAYS_WEB = /\b(?:URLs?|API|REST|HTTPS?|endpoints?|web ?sites?|sites?|sitio|upstream)\b/i;
const SAYS_FILE = /\b(?:files?|director(?:y|ies)|dir|folders?|disk|output|repo(?:sitory)?|json|archivos?|carpetas?)\b/i;
const LONGEST_DESCRIPTION = 400;

/** A path may name a file just as well, so the nearest words that tell the two apart decide. */
function isWebPath(words: string[], description: string, toolText: string): boolean {
  for (const text of [words.join(' '), description, toolText.split('\n', 1)[0] ?? '', toolText]) {
    if (SAYS_WEB.test(text) !== SAYS_FILE.test(text)) return SAYS_WEB.test(text);
  }
  return words.length === 1;
}

/** What a string parameter takes, by its format, its name and its description. Empty when it leads nowhere. */
export function shapesOf(name: string, schema: JsonObject, toolText: string): Shape[] {
  if ('enum' in schema || 'const' in schema) return [];
  const format = textOf(schema.format);
  if (/^(uri|url|iri)(-reference)?$/.test(format)) return ['url'];
  if (/^((idn-)?hostname|ipv[46])$/.test(format)) return ['host'];

  const words = wordsOf(name).filter((word) => !/^(\d+|list|array)$/.test(word));
  const last = words.at(-1) ?? '';
  const description = textOf(schema.description).slice(0, LONGEST_DESCRIPTION);
  const opening = description.split(/[.;]\s|\n/, 1)[0] ?? '';
  const samples = [schema.default, schema.examples, schema.pattern].flat();
  const saysUrl = SAYS_URL.test(opening) || samples.some((sample) => /^\^?\(?https?[?:]/.test(textOf(sample)));
  const namesUrl = words.some((word) => URL_WORDS.has(word));

  if (/^(host_?name|domain_name|ip_address(es)?)$/.test(words.slice(-2).join('_'))) return ['host'];
  if (OTHER_NOUNS.has(last)) return saysUrl && /\bor an? URL\b/i.test(opening) ? ['url'] : [];
  if (OTHER_PREFIXES.has(words[0] ?? '') && !namesUrl) return [];
  if (!description && VAGUE_NAMES.has(last) && SAYS_URL.test(toolText)) return ['url'];
  if (/^endpoints?$/.test(last)) return ['url', 'path'];
  if (PATH_NOUNS.has(last)) {
    const isEither = words.includes('or') ? namesUrl : /\bor\b/.test(opening) && saysUrl;
    if (isEither) return ['url'];
    return isWebPath(words, description, toolText) ? ['path'] : [];
  }
  if (namesUrl || URL_NOUNS.has(last)) return SAYS_RELATIVE.test(opening) ? ['url', 'path'] : ['url'];
  if (HOST_NOUNS.has(last)) return saysUrl ? ['url', 'host'] : ['host'];
  if (/\bbase URL\b/i.test(description) && /\b(?:append|join|relative)/i.test(description)) return ['path'];
  return [...(saysUrl ? ['url' as const] : []), ...(SAYS_HOST.test(opening) ? ['host' as const] : [])];
}
