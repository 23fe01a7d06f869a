import { wordSet, wordsOf } from '../../text/name-words.js';
import type { Verb } from './action.js';
import type { Parameter } from './parameters.js';

/** What a tool takes a parameter's text for. */
export type Use = 'command' | 'shell' | 'code' | 'expression' | 'arguments' | 'sql' | 'path' | 'url';

export interface Input {
  parameter: Parameter;
  use: Use;
}

/** What is known of a tool before its parameters are judged. */
export interface Purpose {
  words: readonly string[];
  /** The start of its description, in lower case. */
  summary: string;
  verb: Verb | undefined;
}

/** What a name's last word suggests. The tool's purpose then confirms it or not. */
const HEADS: Record<string, string> = {
  command: 'command commands cmd cmds cmdline commandline comando comandos bash powershell entrypoint',
  shell: 'shell interpreter interprete',
  code: 'code script scripts javascript js python snippet eval exec program codigo',
  expression: 'expression expr expresion function',
  arguments: 'args argv arguments flags argumentos',
  sql: 'sql cypher ddl',
  query: 'query queries statement statements consulta sentencia where',
  path: `path paths filepath filepaths filename filenames file files dir directory directories folder cwd workdir ruta rutas
    archivo archivos fichero ficheros directorio carpeta`,
  place: 'source destination src dest dst target origen destino',
  url: 'url urls uri uris href link links endpoint webhook host hostname enlace',
};
const SUGGESTIONS = new Map(
  Object.entries(HEADS).flatMap(([use, heads]) => [...wordSet(heads)].map((head) => [head, use])),
);
const TRAILERS = wordSet('line text string str content body source block blocks list to run execute raw clause');
const SPANISH_FIRST = wordSet('comando codigo consulta sentencia ruta archivo fichero directorio carpeta enlace url');

const LANGUAGES =
  'shell|bash|zsh|powershell|terminal|python|javascript|typescript|js|node(?:\\.?js)?|ruby|php|perl|lua|applescript|c#';
const RUN = '(?:execut(?:e|es|ed|ing|ion)|exec|run|runs|eval|evaluates?|evaluated|ejecutar?|evalúa|evaluar)';
const RUNNABLE = '(?:commands?|code|scripts?|javascript|python|powershell|applescript|snippet|comandos?|código)';
const SAYS_IT_RUNS = new RegExp(
  `\\b${RUN} (?:(?!on |in |for |with |of |and |scan|analy|check|review)[^\\s.]+ ){0,4}${RUNNABLE}(?![\\w-]| (?:analy|scan|review|quality|search|cover))|(?:执行|运行).{0,12}(?:命令|代码|脚本)`,
);
const RUNS_ANYTHING = new RegExp(
  `^\\W{0,8}${RUN} (?:an? |any |the |un |el |cualquier )?(?:(?:arbitrary|raw|system|os|${LANGUAGES}) ){1,3}${RUNNABLE}|^ejecutar? (?:un |cualquier )?(?:comando|código)s? (?:del sistema|de shell|arbitrario|python)`,
);
const TO_BE_RUN = new RegExp(
  `\\b${RUNNABLE}(?: [\\w-]+){0,2} (?:to (?:be )?|that will be |a |para |que se )${RUN}\\b`,
  'i',
);
const IS_CODE = new RegExp(
  `^(?:the |an? |any |el |un )?(?:(?:raw|full|arbitrary|${LANGUAGES}) ){0,2}(?:(command|comando)|code|script|código|expression|javascript)(?: line)? (?:to (?:be )?|a |para |que se )${RUN}\\b|^(?:the |an? )?(shell|bash|terminal) command\\b`,
  'i',
);
const IS_SQL =
  /^(?:the |an? |any |raw |full |la |una )*(?:(?:sql|cypher) (?:query|statement|command)|(?:consulta|sentencia) sql)\b(?! (?:id|name))/i;
const SHELL_CONTEXT =
  /\b(?:shell|bash|terminal|powershell|ssh|container|pod|cronjob|process|cli|command[- ]line|consola|contenedor)\b/i;
const SQL_CONTEXT =
  /sql\b|sqlite|\bcypher\b|postgres|\b(?:duckdb|bigquery|clickhouse|snowflake|mariadb)\b|\bselect (?:query|statement|\*)/i;
const DATABASE_CONTEXT = /\b(?:database|db|base de datos)\b/;
const NOT_SQL =
  /natural language|lenguaje natural|keywords?\b|search (?:term|query|string|text)|question|graphql|mongo/i;
const LANGUAGE_CONTEXT = new RegExp(`\\b(?:${LANGUAGES}|browser|page)\\b`, 'i');
const FILE_CONTEXT = /file|director|folder|disk|archivo|fichero|carpeta|absolute|文件/i;
const NOT_A_FILE =
  /\b(?:api|url|uri|endpoint|route|json ?path|xpath|hierarchy|menu|dot[- ]notation|ids?|base64|contents? of|sort)\b/i;
const PATH_WORD = /\b(?:paths?|rutas?)\b/i;
const URL_WORD = /^(?:the |an? |la |una )?(?:\w+ )?url\b/i;

const RUNNERS = wordSet('shell bash sh cmd terminal powershell repl ssh interpreter');
const CODE_OWNERS = wordSet(
  'source python js javascript typescript ts node shell bash ruby php lua raw custom user test init setup fuente',
);
const NOT_FILE_OWNERS = wordSet(
  'json x menu node object url api http key field property sort order learning category page',
);
const SHORT = 240;

function headOf(words: string[]): { suggestion: string | undefined; head: string; owner: string } {
  let end = words.length - 1;
  const isTrailer = (word = ''): boolean => TRAILERS.has(word) || /^\d/.test(word);
  while (end > 0 && isTrailer(words[end])) end--;
  // `file_content` is no path, though `script_content` is a script.
  const lostItsSense =
    end < words.length - 1 &&
    SUGGESTIONS.get(words[end] ?? '') === 'path' &&
    !/^(?:list|\d+)$/.test(words.at(-1) ?? '');
  const first = words[0] ?? '';
  if (words.length > 1 && SPANISH_FIRST.has(first) && !SUGGESTIONS.has(words[end] ?? '') && first !== 'url') {
    return { suggestion: SUGGESTIONS.get(first), head: first, owner: words.at(-1) ?? '' };
  }
  const head = words.at(-1) === 'name' && /^(?:file|dir)$/.test(words.at(-2) ?? '') ? 'filename' : (words[end] ?? '');
  return { suggestion: lostItsSense ? undefined : SUGGESTIONS.get(head), head, owner: words[end - 1] ?? '' };
}

function runsCode({ words, summary, verb }: Purpose): boolean {
  if (verb?.action === 'reads' && !SAYS_IT_RUNS.test(summary.slice(0, 60))) return false;
  return (
    verb?.action === 'executes' ||
    words.some((word) => RUNNERS.has(word) || word === 'execution') ||
    SAYS_IT_RUNS.test(summary)
  );
}

function classify({ name, description, format }: Parameter, tool: Purpose): Use | undefined {
  const { suggestion, head, owner } = headOf(wordsOf(name));
  const about = description.slice(0, SHORT);
  const context = (): string => `${tool.words.join(' ')}. ${tool.summary}`;
  switch (suggestion) {
    case 'command':
      if (SQL_CONTEXT.test(about) || (!SHELL_CONTEXT.test(about) && SQL_CONTEXT.test(context()))) return 'sql';
      if (SHELL_CONTEXT.test(about) || runsCode(tool) || SHELL_CONTEXT.test(context())) return 'command';
      if (/\([^)]*,/.test(about)) return undefined;
      // With nothing said about it, a command is what its name says.
      return TO_BE_RUN.test(about) || (about === '' && tool.verb?.action !== 'reads' && !/list|block/.test(context()))
        ? 'command'
        : undefined;
    case 'shell':
      return runsCode(tool) ? 'shell' : undefined;
    case 'code':
      if (IS_SQL.test(about) || owner === 'sql') return 'sql';
      if (TO_BE_RUN.test(about)) return 'code';
      if (/^(?:code|codigo)$/.test(head) && owner !== '' && !CODE_OWNERS.has(owner)) return undefined;
      if (head === 'eval' || head === 'exec' || (head === 'script' && about === '' && tool.summary === ''))
        return 'code';
      return runsCode(tool) &&
        !/\b(?:name|id|path) of\b/i.test(about) &&
        !/\b(?:scan|analysis|lint|review)/.test(tool.words.join(' '))
        ? 'code'
        : undefined;
    case 'expression':
      if (!runsCode(tool) || (head === 'function' && !LANGUAGE_CONTEXT.test(about))) return undefined;
      if (/math|arithm|calcul|matemátic|regular|regex|cron|xpath|jq\b/i.test(`${about} ${context()}`)) return undefined;
      return LANGUAGE_CONTEXT.test(`${about} ${tool.summary}`) ? 'code' : 'expression';
    case 'arguments':
      return /command[- ]line|\bflags\b|\bcli\b|línea de comandos/i.test(about) || SAYS_IT_RUNS.test(tool.summary)
        ? 'arguments'
        : undefined;
    case 'sql':
      return 'sql';
    case 'query':
      if (NOT_SQL.test(about)) return undefined;
      if (SQL_CONTEXT.test(about)) return 'sql';
      if (tool.words.some((word) => /^(?:search|find|buscar)$/.test(word))) return undefined;
      return SQL_CONTEXT.test(context()) ||
        (/^(?:quer|exec|run|ejecut)/.test(tool.verb?.word ?? '') && DATABASE_CONTEXT.test(context()))
        ? 'sql'
        : undefined;
    case 'path':
      if (NOT_FILE_OWNERS.has(owner) && !FILE_CONTEXT.test(about)) return undefined;
      if (NOT_A_FILE.test(about) && !(PATH_WORD.test(about) && FILE_CONTEXT.test(about))) return undefined;
      if (
        /^(?:folder|carpeta|files?|archivos?)$/.test(head) &&
        about !== '' &&
        !PATH_WORD.test(about) &&
        !/^(?:file|archivo)$/.test(head)
      )
        return undefined;
      return 'path';
    case 'place':
      if (URL_WORD.test(about)) return 'url';
      return PATH_WORD.test(about) || (about === '' && tool.words.includes('file')) ? 'path' : undefined;
    case 'url':
      return head.startsWith('ur') || head === 'href' || about === '' || /url|http|host|server/i.test(about)
        ? 'url'
        : undefined;
  }
  if (format === 'uri' || format === 'url') return 'url';
  const described = IS_CODE.exec(about);
  if (described) return (described[1] ?? described[2]) ? 'command' : 'code';
  return IS_SQL.test(about) ? 'sql' : undefined;
}

const PAYLOADS = wordSet('input text content source body payload data query line entrada texto contenido orden');

/** The parameters whose text the tool runs, opens or requests. */
export function inputsOf(parameters: readonly Parameter[], tool: Purpose): Input[] {
  const inputs: Input[] = [];
  for (const parameter of parameters) {
    const use = parameter.freedom === 'closed' ? undefined : classify(parameter, tool);
    if (use) inputs.push({ parameter, use });
  }
  if (inputs.some(({ use }) => use === 'command' || use === 'code') || !RUNS_ANYTHING.test(tool.summary)) return inputs;
  // A bland name does not hide the parameter of a tool that says what it runs.
  const open = parameters.filter((parameter) => parameter.freedom === 'free');
  const payload =
    open.find(({ name }) => PAYLOADS.has(name.toLowerCase())) ??
    (open.length === 1 && inputs.length === 0 ? open[0] : undefined);
  if (!payload) return inputs;
  const use = /command|comando/.test(tool.summary) ? 'command' : 'code';
  return [...inputs.filter(({ parameter }) => parameter !== payload), { parameter: payload, use }];
}
