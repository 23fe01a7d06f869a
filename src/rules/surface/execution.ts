import { wordSet } from '../../base/name-words.js';
import { type Candidate, contextOf, type Purpose, type Use } from './purpose.js';

const LANGUAGE =
  '(?:shell|bash|zsh|powershell|terminal|python|javascript|typescript|js|node(?:\\.?js)?|ruby|php|perl|lua|applescript)';
const RUN = '(?:execut(?:e|es|ed|ing|ion)|exec|run|runs|eval|evaluates?|evaluated|ejecutar?|evalúa|evaluar)';
const RUNNABLE = '(?:commands?|code|scripts?|javascript|python|powershell|applescript|snippet|comandos?|código)';
const TO_RUN = `(?:to (?:be )?|that will be |a |para |que se )${RUN}\\b`;
/** A word between the verb and its object. "Runs a scan on code" runs no code. */
const BETWEEN = '(?:(?!on |in |for |with |of |and |scan|analy|check|review)[^\\s.]+ )';
const NOT_ABOUT_CODE = '(?![\\w-]| (?:analy|scan|review|quality|search|cover))';
const UNBOUNDED = `(?:(?:arbitrary|raw|system|os|${LANGUAGE}) )`;

const SAYS_IT_RUNS = new RegExp(
  `\\b${RUN} ${BETWEEN}{0,4}${RUNNABLE}${NOT_ABOUT_CODE}|(?:执行|运行).{0,12}(?:命令|代码|脚本)`,
);
const RUNS_ANYTHING = new RegExp(
  `^\\W{0,8}(?:${RUN} (?:an? |any |the )?${UNBOUNDED}{1,3}${RUNNABLE}|ejecutar? (?:un |cualquier )?${RUNNABLE} (?:del? |en )?(?:sistema|arbitrario|${LANGUAGE}))`,
);
const NAMED_TO_RUN_ANYTHING = new RegExp(
  `^(?:${RUN} (?:${LANGUAGE}|command|cmd|code|comando|codigo)|${LANGUAGE} ${RUN}|eval|exec|shell|bash)$`,
);
const TO_BE_RUN = new RegExp(`\\b${RUNNABLE}(?: [\\w-]+){0,2} ${TO_RUN}`);
const DESCRIBED_AS_CODE = new RegExp(
  `^(?:the |an? |any |el |un )?(?:${UNBOUNDED}{0,2}${RUNNABLE}(?: line)? ${TO_RUN}|(?:shell|bash|terminal) command\\b)`,
);
const DESCRIBED_AS_SQL =
  /^(?:the |an? |any |raw |full |la |una )*(?:(?:sql|cypher) (?:query|statement|command)|(?:consulta|sentencia) sql)\b(?! (?:id|name))/;

const SHELL_CONTEXT =
  /\b(?:shell|bash|terminal|powershell|ssh|container|pod|cronjob|(?:start|new|child|background) process|cli|command[- ]line|consola|contenedor)\b/;
const SQL_CONTEXT =
  /sql\b|sqlite|postgres|\b(?:cypher|kql|partiql|duckdb|bigquery|clickhouse|snowflake|mariadb)\b|\ba select (?:query|statement)|select \*/;
const DATABASE_CONTEXT = /\b(?:database|db|base de datos)\b/;
const NOT_SQL =
  /natural language|lenguaje natural|keywords?\b|search (?:term|query|string|text)|question|graphql|mongo/;
const LANGUAGE_CONTEXT = new RegExp(`\\b(?:${LANGUAGE}|browser|page)\\b`);
const NOT_A_PROGRAM = /math|arithm|calcul|matemátic|regular|regex|cron|xpath|jq\b/;

const RUNNERS = wordSet('shell bash sh cmd terminal powershell repl ssh interpreter execution');
const CODE_OWNERS = wordSet(
  'source python py js javascript typescript ts node shell bash ruby php lua raw custom user test init setup fuente',
);
/** A tool with one of these in its name looks at code or SQL, and does not run it. */
const INSPECTORS = wordSet('scan analysis lint review format parse formatear');
const SEARCHES = wordSet('search find buscar');

function inspects({ words }: Purpose): boolean {
  return words.some((word) => INSPECTORS.has(word));
}

function runsCode({ words, summary, verb }: Purpose): boolean {
  if (verb?.action === 'reads') return SAYS_IT_RUNS.test(summary.slice(0, 60));
  return verb?.action === 'executes' || words.some((word) => RUNNERS.has(word)) || SAYS_IT_RUNS.test(summary);
}

export function asCommand({ head, about, tool }: Candidate): Use | undefined {
  const context = contextOf(tool);
  if (SQL_CONTEXT.test(about)) return 'sql';
  if (SHELL_CONTEXT.test(about)) return 'command';
  if (SQL_CONTEXT.test(context)) return 'sql';
  if (SHELL_CONTEXT.test(context)) return 'command';
  if (head === 'entrypoint') return undefined;
  if (runsCode(tool)) return 'command';
  const listsItsChoices = /\([^)]*,|one of/.test(about) && !/e\.g\.|such as|example/.test(about);
  if (about !== '') return TO_BE_RUN.test(about) && !listsItsChoices ? 'command' : undefined;
  // With nothing said about it, a command is what its name says.
  return tool.verb?.action === 'reads' || /list|block|help|explain/.test(context) ? undefined : 'command';
}

export function asShell({ tool }: Candidate): Use | undefined {
  return runsCode(tool) ? 'shell' : undefined;
}

export function asCode({ head, owner, about, tool }: Candidate): Use | undefined {
  if (owner === 'sql' || DESCRIBED_AS_SQL.test(about)) return 'sql';
  if (TO_BE_RUN.test(about)) return 'code';
  if ((head === 'code' || head === 'codigo') && owner !== '' && !CODE_OWNERS.has(owner)) return undefined;
  if (head === 'eval' || head === 'exec' || (head === 'script' && about === '' && tool.summary === '')) return 'code';
  return runsCode(tool) && !inspects(tool) && !/\b(?:name|id|path) of\b/.test(about) ? 'code' : undefined;
}

export function asExpression({ head, about, tool }: Candidate): Use | undefined {
  if (!runsCode(tool) || NOT_A_PROGRAM.test(`${about} ${contextOf(tool)}`)) return undefined;
  if (LANGUAGE_CONTEXT.test(`${about} ${tool.summary}`)) return 'code';
  return head === 'function' ? undefined : 'expression';
}

export function asArguments({ about, tool }: Candidate): Use | undefined {
  const isForProgram = /command[- ]line|(?:additional|extra) flags|\bcli\b|línea de comandos/.test(about);
  return isForProgram || SAYS_IT_RUNS.test(tool.summary) ? 'arguments' : undefined;
}

export function asSql({ tool }: Candidate): Use | undefined {
  return inspects(tool) ? undefined : 'sql';
}

export function asQuery({ about, tool }: Candidate): Use | undefined {
  if (NOT_SQL.test(about) || inspects(tool)) return undefined;
  if (SQL_CONTEXT.test(about)) return 'sql';
  if (tool.words.some((word) => SEARCHES.has(word))) return undefined;
  const context = contextOf(tool);
  const queries = tool.verb?.action === 'executes' || tool.verb?.word === 'query' || tool.verb?.word === 'consultar';
  return SQL_CONTEXT.test(context) || (queries && DATABASE_CONTEXT.test(context)) ? 'sql' : undefined;
}

const MAY_BE_DESCRIBED = /^.{0,40}?(?:comm?and|c[oó]d(?:e|igo) |script|python|powershell|snippet|sql|cypher)/i;

/** For a parameter whose name says nothing, such as `input`. */
export function describedUse(description: string): Use | undefined {
  if (!MAY_BE_DESCRIBED.test(description)) return undefined;
  const about = description.slice(0, 120).toLowerCase();
  const said = DESCRIBED_AS_CODE.exec(about)?.[0];
  if (said) return /comm?and/.test(said) ? 'command' : 'code';
  return DESCRIBED_AS_SQL.test(about) ? 'sql' : undefined;
}

/** What a tool says that it runs, when that is anything at all. */
export function openEndedUse(tool: Purpose): Use | undefined {
  const name = tool.words.length <= 2 ? tool.words.join(' ') : '';
  const said = RUNS_ANYTHING.exec(tool.summary)?.[0] ?? NAMED_TO_RUN_ANYTHING.exec(name)?.[0];
  if (!said) return undefined;
  return /comm?and|cmd|shell|bash/.test(said) ? 'command' : 'code';
}
