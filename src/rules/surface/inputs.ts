import { wordSet, wordsOf } from '../../base/name-words.js';
import type { Action } from './action.js';
import * as execution from './execution.js';
import type { Parameter } from './parameters.js';
import type { Candidate, Purpose, Use } from './purpose.js';

export interface Input {
  parameter: Parameter;
  use: Use;
}

type Confirm = (candidate: Candidate) => Use | undefined;

const FILE_CONTEXT = /file|director|folder|disk|archivo|fichero|carpeta|absolute|文件/;
const NOT_A_FILE =
  /\b(?:api|url|uri|endpoint|route|json ?path|xpath|hierarchy|menu|dot[- ]notation|ids?|base64|contents? of|sort)\b/;
const PATH_WORD = /\b(?:paths?|rutas?)\b/;
const NOT_FILE_OWNERS = wordSet(
  'json x menu node object url api http key field property sort order learning category page',
);
/** Mailboxes have folders too, and routes are for travelling. */
const VAGUE_HEADS = wordSet('folder files carpeta archivos ruta rutas');

function asPath({ head, owner, about, tool }: Candidate): Use | undefined {
  const isAboutFiles = FILE_CONTEXT.test(about);
  if (NOT_FILE_OWNERS.has(owner) && !isAboutFiles) return undefined;
  if (NOT_A_FILE.test(about) && !(isAboutFiles && PATH_WORD.test(about))) return undefined;
  if (!VAGUE_HEADS.has(head)) return 'path';
  const isConfirmed =
    about === '' ? FILE_CONTEXT.test(`${tool.words} ${tool.summary}`) : isAboutFiles && PATH_WORD.test(about);
  return isConfirmed ? 'path' : undefined;
}

function asPlace({ about, tool }: Candidate): Use | undefined {
  if (/^(?:the |an? |la |una )?(?:\w+ )?url\b/.test(about)) return 'url';
  return PATH_WORD.test(about) || (about === '' && tool.words.includes('file')) ? 'path' : undefined;
}

function asUrl({ head, about }: Candidate): Use | undefined {
  return head.startsWith('ur') || about === '' || /url|http|host|server/.test(about) ? 'url' : undefined;
}

const HEADS: [Confirm, string][] = [
  [execution.asCommand, 'command commands cmd cmds cmdline commandline comando comandos bash powershell entrypoint'],
  [execution.asShell, 'shell interpreter interprete'],
  [
    execution.asCode,
    'code pycode jscode sourcecode script scripts javascript js python snippet eval exec program codigo',
  ],
  [execution.asExpression, 'expression expr expresion function'],
  [execution.asArguments, 'args argv arguments flags argumentos'],
  [execution.asSql, 'sql cypher ddl'],
  [execution.asQuery, 'query queries statement statements consulta sentencia where'],
  [asPath, 'path paths filepath filepaths filename filenames file files dir directory directories folder cwd workdir'],
  [asPath, 'ruta rutas archivo archivos fichero ficheros directorio carpeta'],
  [asPlace, 'source destination src dest dst target origen destino'],
  [asUrl, 'url urls uri uris href link links endpoint webhook host hostname enlace'],
];
const CONFIRMERS = new Map(HEADS.flatMap(([confirm, heads]) => [...wordSet(heads)].map((head) => [head, confirm])));

const TRAILERS = wordSet('line text string str content body source block blocks list to run execute raw clause');
/** Spanish puts the head first: `ruta_destino`. */
const SPANISH_HEADS = wordSet('comando codigo consulta sentencia ruta archivo fichero directorio carpeta enlace');
const LABELS = wordSet('id tipo nombre fecha formato');
const LONGEST_ABOUT = 240;

function headOf(words: string[]): [head: string, owner: string] {
  const [first = '', last = ''] = [words[0], words.at(-1)];
  if (words.length === 1) return [first, ''];
  if (last === 'name' && /^(?:file|dir)$/.test(words.at(-2) ?? '')) return ['filename', ''];
  const end = Math.max(
    0,
    words.findLastIndex((word) => !TRAILERS.has(word) && !/^\d/.test(word)),
  );
  const head = words[end] ?? '';
  if (!CONFIRMERS.has(head) && SPANISH_HEADS.has(first) && !LABELS.has(last)) return [first, last];
  // `script_content` is a script, but `file_content` is no path.
  const isContent = CONFIRMERS.get(head) === asPath && /^(?:content|text|body|line|source)$/.test(last);
  return [isContent ? '' : head, words[end - 1] ?? ''];
}

/** Servers repeat a few names over and over. Bounded, because the names are theirs to choose. */
const heads = new Map<string, [head: string, owner: string]>();
const MOST_HEADS = 10_000;

function classify({ name, description, format }: Parameter, tool: Purpose): Use | undefined {
  let known = heads.get(name);
  if (!known) {
    known = headOf(wordsOf(name));
    if (heads.size < MOST_HEADS && name.length < 64) heads.set(name, known);
  }
  const confirm = CONFIRMERS.get(known[0]);
  const use = confirm?.({
    head: known[0],
    owner: known[1],
    about: description.slice(0, LONGEST_ABOUT).toLowerCase(),
    tool,
  });
  return (
    use ??
    (format === 'uri' || format === 'url'
      ? 'url'
      : confirm === execution.asCommand
        ? undefined
        : execution.describedUse(description))
  );
}

const PAYLOADS = wordSet('input text content source body payload data query line entrada texto contenido orden');

/** The parameters whose text the tool runs, opens or requests. */
export function inputsOf(parameters: readonly Parameter[], tool: Purpose): Input[] {
  const inputs: Input[] = [];
  for (const parameter of parameters) {
    const use = parameter.freedom === 'closed' ? undefined : classify(parameter, tool);
    if (use) inputs.push({ parameter, use });
  }
  // A bland name does not hide the parameter of a tool that says what it runs.
  const use = tool.verb?.action === 'reads' ? undefined : execution.openEndedUse(tool);
  if (!use || inputs.some((input) => input.use === 'command' || input.use === 'code')) return inputs;
  const open = parameters.filter(({ freedom, name }) => freedom === 'free' && !/name|id$/i.test(name));
  const only =
    open.length === 1 && inputs.length === 0 && parameters.every(({ choices }) => choices.length === 0)
      ? open[0]
      : undefined;
  const payload = open.find(({ name }) => PAYLOADS.has(name.toLowerCase())) ?? only;
  return payload ? [...inputs.filter(({ parameter }) => parameter !== payload), { parameter: payload, use }] : inputs;
}

const REQUESTING =
  /crawl|\b(?:fetch|request|curl|wget|download|scrap|ingest|navigat|brows|visit|open|go ?to|screenshot|ping|descarga|petici|navega|abr[ei])/;
const CALLED_BACK = /web ?hook|callback/;
const ONE_SITE =
  /youtube|linkedin|twitter|tweet|facebook|github|gitlab|figma|notion|spotify|reddit|instagram|tiktok|bilibili|amazon|arxiv|jira|sentry/;

/** Whether the server itself requests any address given here, and does not just store it or take an ID from it. */
export function requests({ parameter, use }: Input, { words, summary, verb }: Purpose): boolean {
  if (use !== 'url' || parameter.freedom !== 'free') return false;
  const own = `${parameter.name} ${parameter.description.slice(0, 80)}`.toLowerCase();
  const name = words.join(' ');
  if (ONE_SITE.test(own) || ONE_SITE.test(name)) return false;
  if (
    CALLED_BACK.test(parameter.name.toLowerCase()) ||
    CALLED_BACK.test(name) ||
    REQUESTING.test(name) ||
    /\b(?:http|url)/.test(name)
  )
    return true;
  if (verb?.action === 'changes' || verb?.action === 'writes')
    return /\b(?:from (?:an? )?url|to (?:fetch|download))/.test(`${own} ${summary}`);
  const isTheSubject =
    /^(?:urls?|enlace)$/i.test(parameter.name) && (verb?.action === 'reads' || /\burl|\bweb|página/.test(summary));
  return isTheSubject || REQUESTING.test(own) || REQUESTING.test(summary);
}

/** Whether the server may request an address given here. A URI, and a link in a record that is edited, seldom is. */
export function mayRequest(input: Input, purpose: Purpose & { action: Action | undefined }): boolean {
  const { name, freedom } = input.parameter;
  if (input.use !== 'url' || freedom !== 'free') return false;
  if (requests(input, purpose)) return true;
  if (purpose.action === 'changes') return /^(?:urls?|links?|enlace)$/i.test(name);
  return purpose.action !== 'deletes' && !/uris?$/i.test(name);
}
