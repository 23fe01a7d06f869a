import { wordSet } from '../../base/name-words.js';
import { requests } from './inputs.js';
import type { Profile } from './profile.js';
import type { Use } from './purpose.js';

/** The three parts of a leak. */
export const ROLES = ['private-data', 'untrusted-content', 'sends-out'] as const;
export type Role = (typeof ROLES)[number];

/** A role is `stated` when it is the tool's very job, and `inferred` when one of its words only suggests it. */
export type Confidence = 'stated' | 'inferred';

const MAIL = 'email emails mail gmail inbox message messages dms sms correo correos mensaje mensajes';
const SURELY_PRIVATE =
  wordSet(`${MAIL} contacts notes note clipboard vault customers patient patients employees invoices
  salary contactos notas nota clientes paciente pacientes empleados facturas nominas`);
const MAYBE_PRIVATE = wordSet(
  'contact calendar drive customer employee invoice payroll memories private calendario agenda cliente factura',
);
const SURELY_BY_OTHERS =
  wordSet(`${MAIL} issue issues comment comments tweet tweets mentions webpage scrape crawl reddit
  comentarios incidencia incidencias`);
const MAYBE_BY_OTHERS = wordSet('posts reviews feed rss web website news noticias');
const ADDRESSED = wordSet(`${MAIL} tweet whatsapp slack telegram discord comment comentario`);
const SEEN_BY_OTHERS = wordSet('issue comment gist tweet post pull webhook message comentario incidencia mensaje');
/** Sent to a device or a browser's history, not to a person or a site. */
const STAYS_INSIDE = wordSet(
  'key keys keystroke keystrokes control signal input command character prompt go navigate browser port',
);
/** A tool that ends in one of these tells about the content, and does not return it. */
const NOT_THE_CONTENT =
  wordSet(`status count stats settings schema templates template domains domain types categories rule
  rules customization customizations metadata size`);
const FILES = wordSet('file files archivo archivos fichero ficheros');
const ABOUT_FILES = wordSet('info list listar lista stat exists');
const OPENS = wordSet('read view get leer lee ver');
const FETCHING = /^(?:fetch|http|request|curl|navigate|browse|visit|scrape|crawl|download|descargar|navegar)$/;
const SAYS_PRIVATE =
  /(?:private|confidential|personal) (?:\w+ )?(?:data|files?|notes|repo|documents?|messages|records)|(?:datos|documentos|archivos) (?:privados|personales|confidenciales)/;
const SAYS_PUBLIC =
  /\b(?:public(?:ly)?|earnings|ipo|economic|holidays?|lunar|formula|race|github|gitlab|repo(?:sitory)?)\b/;
const SAYS_WEB = /web search|search(?:es)? the (?:web|internet)|busca en (?:la web|internet)/;
const HELP_DESK = /support|jira|zendesk|help ?desk|customer|soporte/;

const mentions = ({ words }: Profile, nouns: ReadonlySet<string>): boolean => words.some((word) => nouns.has(word));
const readsContent = ({ action, words }: Profile): boolean =>
  action === 'reads' && !NOT_THE_CONTENT.has(words.at(-1) ?? '');
const fetches = (profile: Profile): boolean => profile.inputs.some((input) => requests(input, profile));
const isFetcher = (profile: Profile): boolean => fetches(profile) && profile.words.some((word) => FETCHING.test(word));

export const takes = ({ inputs }: Profile, wanted: Use): boolean => inputs.some(({ use }) => use === wanted);

export function searchesWeb(profile: Profile): boolean {
  return (readsContent(profile) || profile.action === undefined) && SAYS_WEB.test(profile.summary);
}

export function sendsToOthers(profile: Profile): boolean {
  const { action, verb, words } = profile;
  if (action === 'sends') return !mentions(profile, STAYS_INSIDE);
  const creates = verb?.word === 'create' || verb?.word === 'add' || verb?.word === 'crear';
  return creates && SEEN_BY_OTHERS.has(words.at(words.at(-1) === 'request' ? -2 : -1) ?? '');
}

function privateData(profile: Profile): Confidence | undefined {
  const { action, verb, summary, disclosures } = profile;
  const reads = readsContent(profile);
  if (disclosures.length > 0 || (reads && SAYS_PRIVATE.test(summary))) return 'stated';
  const readsFiles = reads && takes(profile, 'path') && mentions(profile, FILES) && !mentions(profile, ABOUT_FILES);
  if ((readsFiles && OPENS.has(verb?.word ?? '')) || (reads && mentions(profile, SURELY_PRIVATE))) {
    return SAYS_PUBLIC.test(summary) || fetches(profile) ? 'inferred' : 'stated';
  }
  const queries = takes(profile, 'sql') && (reads || action === 'executes' || action === undefined);
  const isSuggested = reads && mentions(profile, MAYBE_PRIVATE) && !SAYS_PUBLIC.test(summary);
  if (queries) return /\bsql|database|base de datos/.test(summary) ? 'stated' : 'inferred';
  return readsFiles || isSuggested || takes(profile, 'command') ? 'inferred' : undefined;
}

function untrustedContent(profile: Profile): Confidence | undefined {
  const { action, words, summary } = profile;
  const reads = readsContent(profile);
  const readsTickets = (words.includes('ticket') || words.includes('tickets')) && HELP_DESK.test(summary);
  if (searchesWeb(profile) || (reads && (readsTickets || mentions(profile, SURELY_BY_OTHERS)))) return 'stated';
  if (action !== 'changes' && fetches(profile)) return isFetcher(profile) ? 'stated' : 'inferred';
  return reads && mentions(profile, MAYBE_BY_OTHERS) ? 'inferred' : undefined;
}

function wayOut(profile: Profile): Confidence | undefined {
  const sends = sendsToOthers(profile);
  // A request carries data out in its URL.
  if ((sends && mentions(profile, ADDRESSED)) || isFetcher(profile)) return 'stated';
  return sends || fetches(profile) || takes(profile, 'command') ? 'inferred' : undefined;
}

/** How sure it is that a tool can play each part. */
export const CONFIDENCE_IN: Record<Role, (profile: Profile) => Confidence | undefined> = {
  'private-data': privateData,
  'untrusted-content': untrustedContent,
  'sends-out': wayOut,
};
