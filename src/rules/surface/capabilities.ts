import { wordSet } from '../../base/name-words.js';
import type { Capability } from '../../model/report.js';
import type { Item } from '../listing.js';
import { mayRequest, requests } from './inputs.js';
import { type Profile, profileOf } from './profile.js';
import type { Use } from './purpose.js';

const MAIL = 'email emails mail gmail inbox message messages dm dms sms correo correos mensaje mensajes';
const PRIVATE = wordSet(`${MAIL} contacts contact calendar notes note drive clipboard vault customer customers patient
  patients employee employees invoice invoices payroll salary memories private contactos calendario agenda notas nota
  cliente clientes paciente pacientes empleados factura facturas nominas`);
const WRITTEN_BY_OTHERS =
  wordSet(`${MAIL} issue issues comment comments tweet tweets posts mentions reviews feed rss web
  webpage website scrape crawl news reddit comentarios incidencia incidencias noticias`);
const SEEN_BY_OTHERS = wordSet('issue comment gist tweet post pull webhook message comentario incidencia mensaje');
/** Sent to a device or a browser's history, not to a person or a site. */
const STAYS_INSIDE = wordSet(
  'key keys keystroke keystrokes control signal input command character prompt go navigate browser',
);
/** A tool that ends in one of these tells about the content, and does not return it. */
const NOT_THE_CONTENT = wordSet('status count stats settings schema templates template domains domain types');
const FILES = wordSet('file files archivo archivos fichero ficheros');
const SAYS_PRIVATE =
  /(?:private|confidential|personal) (?:\w+ )?(?:data|files?|notes|repo|documents?|messages|records)|(?:datos|documentos|archivos) (?:privados|personales|confidenciales)/;
const SAYS_WEB = /web search|search(?:es)? the (?:web|internet)|busca en (?:la web|internet)/;
const HELP_DESK = /support|jira|zendesk|help ?desk|customer|soporte/;

function mentions({ words }: Profile, nouns: ReadonlySet<string>): boolean {
  return words.some((word) => nouns.has(word));
}

function sendsToOthers(profile: Profile): boolean {
  const { action, verb, words } = profile;
  if (action === 'sends') return !mentions(profile, STAYS_INSIDE);
  const creates = verb?.word === 'create' || verb?.word === 'add' || verb?.word === 'crear';
  return creates && SEEN_BY_OTHERS.has(words.at(words.at(-1) === 'request' ? -2 : -1) ?? '');
}

function readsOthers(profile: Profile): boolean {
  const { words, summary } = profile;
  const readsTickets = (words.includes('ticket') || words.includes('tickets')) && HELP_DESK.test(summary);
  return readsTickets || mentions(profile, WRITTEN_BY_OTHERS);
}

/** What a tool could do, going by what it says of itself. */
export function capabilitiesOf(tool: Item): Capability[] {
  const profile = profileOf(tool);
  const { action, inputs, disclosures, summary, words } = profile;
  const takes = (wanted: Use): boolean => inputs.length > 0 && inputs.some(({ use }) => use === wanted);
  const reads = action === 'reads' && !NOT_THE_CONTENT.has(words.at(-1) ?? '');
  const fetches = inputs.some((input) => requests(input, profile));
  const searchesWeb = (reads || action === undefined) && SAYS_WEB.test(summary);
  const sends = sendsToOthers(profile);
  const readsFiles = reads && takes('path') && mentions(profile, FILES);
  const queries = takes('sql') && (reads || action === 'executes' || action === undefined);
  const readsPrivate = readsFiles || queries || (reads && (mentions(profile, PRIVATE) || SAYS_PRIVATE.test(summary)));

  const found: Capability[] = [];
  if (takes('command') || takes('code') || takes('shell')) found.push('executes');
  if (action === 'writes' || action === 'changes' || action === 'stops') found.push('writes');
  if (action === 'deletes') found.push('deletes');
  if (takes('path')) found.push('files');
  if (searchesWeb || sends || inputs.some((input) => mayRequest(input, profile))) found.push('network');
  if (disclosures.length > 0) found.push('credentials');
  if (readsPrivate || disclosures.length > 0 || takes('command')) found.push('private-data');
  if ((fetches && action !== 'changes') || searchesWeb || (reads && readsOthers(profile)))
    found.push('untrusted-content');
  // A request carries data out in its URL.
  if (sends || fetches || takes('command')) found.push('sends-out');
  return found;
}
