import type { Capability } from '../../report/schema.js';
import type { Item } from '../../text/fields.js';
import { wordSet } from '../../text/name-words.js';
import { requests } from './inputs.js';
import { type Profile, profileOf } from './profile.js';

const MAIL = 'email emails mail gmail inbox message messages dm dms sms correo correos mensaje mensajes';
const PRIVATE = wordSet(`${MAIL} contacts contact calendar notes note drive clipboard vault customer customers patient
  patients employee employees invoice invoices payroll salary memories private contactos calendario agenda notas nota
  cliente clientes paciente pacientes empleados factura facturas nominas`);
const WRITTEN_BY_OTHERS =
  wordSet(`${MAIL} issue issues comment comments ticket tickets tweet tweets posts mentions reviews
  feed rss web webpage website scrape crawl browse news reddit comentarios incidencia incidencias noticias`);
const SEEN_BY_OTHERS = wordSet('issue comment gist tweet post pull webhook message comentario incidencia mensaje');
/** Sent to a device or a queue, not to a person or a site. */
const STAYS_INSIDE = wordSet('key keys keystroke keystrokes control signal input command character prompt');
const FILES = wordSet('file files directory folder archivo archivos fichero ficheros directorio carpeta');
const SAYS_PRIVATE =
  /\b(?:private|confidential|personal) (?:\w+ )?(?:data|files?|notes|repo\w*|documents?|messages|records)|(?:datos|documentos|archivos) (?:privados|personales|confidenciales)/;
const SAYS_WEB = /\b(?:web search|search(?:es)? the (?:web|internet)|busca en (?:la web|internet))/;

function mentions({ words }: Profile, nouns: ReadonlySet<string>): boolean {
  return words.some((word) => nouns.has(word));
}

/** What a tool could do, going by what it says of itself. */
export function capabilitiesOf(tool: Item): Capability[] {
  const profile = profileOf(tool);
  const { action, inputs, disclosures, summary, verb, words } = profile;
  const uses = inputs.map(({ use }) => use);
  const reads = action === 'reads' || action === undefined;
  const fetches = inputs.some((input) => requests(input, profile));
  const searchesWeb = reads && SAYS_WEB.test(summary);
  const posts =
    /^(?:create|add|crear)$/.test(verb?.word ?? '') &&
    SEEN_BY_OTHERS.has(words.at(words.at(-1) === 'request' ? -2 : -1) ?? '');
  const sends = (action === 'sends' && !mentions(profile, STAYS_INSIDE)) || posts;
  const readsFiles = action === 'reads' && uses.includes('path') && mentions(profile, FILES);
  const readsPrivate = reads && (mentions(profile, PRIVATE) || SAYS_PRIVATE.test(summary));

  const found: Capability[] = [];
  if (uses.includes('command') || uses.includes('code') || uses.includes('shell')) found.push('executes');
  if (action === 'writes' || action === 'changes' || action === 'stops') found.push('writes');
  if (action === 'deletes') found.push('deletes');
  if (uses.includes('path')) found.push('files');
  if (fetches || searchesWeb || sends) found.push('network');
  if (disclosures.length > 0) found.push('credentials');
  if (
    readsPrivate ||
    readsFiles ||
    disclosures.length > 0 ||
    uses.includes('command') ||
    (uses.includes('sql') && (reads || action === 'executes'))
  ) {
    found.push('private-data');
  }
  if ((fetches && action !== 'changes') || searchesWeb || (reads && mentions(profile, WRITTEN_BY_OTHERS)))
    found.push('untrusted-content');
  // A request carries data out in its URL.
  if (sends || fetches || uses.includes('command')) found.push('sends-out');
  return found;
}
