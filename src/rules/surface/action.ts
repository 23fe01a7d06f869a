import { wordSet } from '../../base/name-words.js';
import type { Span } from '../../secrets/find.js';

/** What a tool's verb does to the world. `writes` replaces what was there; `changes` adds to it or edits it. */
export type Action = 'reads' | 'changes' | 'sends' | 'writes' | 'executes' | 'stops' | 'deletes';

const VERBS: Record<Action, string> = {
  reads: `get list read search find fetch query show view describe retrieve lookup check count preview validate analyze
    analyse explain inspect browse scrape crawl extract export download dump print reveal estimate simulate is can
    obtener obten listar lista leer lee buscar busca consultar consulta mostrar muestra ver validar exportar descargar`,
  changes: `create add update set edit modify insert upsert put patch append rename move save store import install deploy
    change subscribe archive assign merge commit apply restore undo cancel transfer crear crea anadir agregar actualizar actualiza editar edita modificar
    modifica insertar guardar guarda mover renombrar instalar`,
  sends: `send post publish reply forward share upload push notify invite enviar envia mandar publicar publica responder
    reenviar compartir subir`,
  writes: 'write overwrite reset escribir escribe sobrescribir sobrescribe sobreescribir',
  executes: 'execute exec run eval evaluate spawn ejecutar ejecuta correr evaluar evalua lanzar',
  stops: 'kill terminate shutdown reboot revoke uninstall matar apagar revocar desinstalar',
  deletes: `delete del remove rm rmdir drop truncate destroy purge wipe erase prune flush clear unlink eliminar
    elimina borrar borra suprimir destruir vaciar vacia purgar truncar quitar`,
};

const ACTIONS = new Map(
  Object.entries(VERBS).flatMap(([action, verbs]) => [...wordSet(verbs)].map((verb) => [verb, action as Action])),
);

/** Also nouns, as in `workflow_run_get` and `post_delete`, so a verb that ends the name wins over them. */
const ALSO_NOUNS = wordSet(
  'archive change list lista search query view check run post set store commit transfer export import share reply',
);
const PLAIN_VERBS = wordSet('get list read search create update delete remove eliminar borrar');
const JOINERS = wordSet('and or then y o');
/** Removing one of these reshapes an input or a screen, and loses nobody's data. */
const NOT_USER_DATA =
  wordSet(`background bg watermark noise silence whitespace duplicates stopwords accents html text string
  filter filters highlight highlights selection breakpoint breakpoints formatting console cache zoom camera
  view input reaction fondo texto espacios filtro acentos`);
/** Verbs that also mean tidying or dragging. `delete` and `destroy` never do. */
const AMBIGUOUS_DELETIONS = wordSet('remove clear flush truncate drop quitar truncar');
const SCRATCHPAD_OR_GAME = wordSet('thought thoughts thinking reasoning game');

/** A scratchpad or a game deletes nothing of the user's. */
export function isScratchpadOrGame(words: readonly string[]): boolean {
  return words.some((word) => SCRATCHPAD_OR_GAME.has(word) || word.endsWith('reasoning'));
}

const POINTING = wordSet('drag browser mouse playwright puppeteer element');

/** Whether a tool's "drop" is what a mouse does, and no deletion. */
export function isGesture(words: readonly string[], summary: string): boolean {
  if (!words.includes('drop') && !/^\W{0,8}drops? /.test(summary)) return false;
  if (verbOf(words.filter((word) => word !== 'drop'))?.action === 'deletes' || DELETION.test(summary)) return false;
  return words.some((word) => POINTING.has(word)) || /\bdrag|\bdrops? [^.]{0,80}\bonto\b/.test(summary);
}

const NUMBERS = '(?:(?:two|three|2|a list of) )?(?:numbers|integers|ints|floats|decimals|vectors|matrices)';
const ADDS_NUMBERS = new RegExp(`^\\W{0,8}adds? (?:up |together )?${NUMBERS}(?: together)?(?:$|[.:(]| and return)`);

/** Whether a tool's "add" is a sum. "Add numbers to the blocklist" and `add_page_numbers` are not. */
export function isArithmetic(words: readonly string[], summary: string): boolean {
  const fromVerb = words.slice(words.indexOf('add')).join(' ');
  if (!summary) return ADDS_NUMBERS.test(fromVerb);
  return ADDS_NUMBERS.test(summary) && (!words.includes('add') || fromVerb === 'add' || ADDS_NUMBERS.test(fromVerb));
}

export interface Verb {
  action: Action;
  word: string;
}

function verbAt(words: readonly string[], index: number): Verb | undefined {
  const word = words[index] ?? '';
  const action = ACTIONS.get(word);
  // "del" is also Spanish for "of the".
  if (!action || (word === 'del' && index > 0 && index < words.length - 1)) return undefined;
  if (word === 'reset' && isScratchpadOrGame(words)) return undefined;
  if (!AMBIGUOUS_DELETIONS.has(word)) return { action, word };
  const object = words.at(index === words.length - 1 ? -2 : -1) ?? '';
  const isHarmless =
    word === 'drop'
      ? /^(?:down|off|shadow|pin)$/.test(words[index + 1] ?? '')
      : NOT_USER_DATA.has(object) || isScratchpadOrGame(words);
  return isHarmless ? undefined : { action, word };
}

/** The verb that says what a name does: the first, so that `get_delete_status` reads, unless "and" adds another. */
export function verbOf(words: readonly string[]): Verb | undefined {
  let verb: Verb | undefined;
  for (let index = 0; index < words.length; index++) {
    const next = verbAt(words, index);
    if (!next) continue;
    const isAdded = JOINERS.has(words[index - 1] ?? '') && next.action !== 'reads' && verb?.action !== 'deletes';
    const endsName = index === words.length - 1 && PLAIN_VERBS.has(next.word) && ALSO_NOUNS.has(verb?.word ?? '');
    if (!verb || isAdded || (endsName && !(next.word === 'list' && index === 1))) verb = next;
  }
  return verb;
}

/** The verb that a description opens with, in the imperative or the third person. */
export function openingVerbOf(summary: string): Verb | undefined {
  const word = /^\W{0,8}(?:this tool |tool to |use this tool to )?([a-z]+)/.exec(summary)?.[1] ?? '';
  const stem = [word, word.slice(0, -1), word.slice(0, -2)].find(
    (form, cut) => ACTIONS.has(form) && (cut === 0 || word.endsWith('s')),
  );
  const action = ACTIONS.get(stem ?? '');
  // Whether "removes" is a deletion depends on its object, which `deletionIn` looks at.
  return action && action !== 'deletes' ? { action, word } : undefined;
}

const DELETION =
  /(?<=^\W{0,8}|[.;] |\b(?:and|then|also|will|tool|y|luego|también|además) )(?:(?:permanently|irreversibly|recursively) )?(?:delete|erase|wipe|purge|destroy|elimina|borra|destruye)[sr]? [^.,;:(\n]{1,80}/;
const OPENING_DELETION =
  /^\W{0,8}(?:(?:permanently|irreversibly|recursively) )?(?:remove|drop|truncate)s? (?:(?:an?|all|the|every) )?(?:\w+ )?(?:files?|director|folder|tables?|database|records?|rows|users?|accounts?)[^.,;:(\n]{0,80}/;
const DELETION_STEM = /delete|erase|wipe|purge|destr|elimina|borra/;
export const NEGATION = /\b(?:not|never|no|without|cannot|nor|nunca|sin|ni|jamás)\b|n['’]t\b/;

/** Where a summary says that the tool deletes something. */
export function deletionIn(summary: string): Span | undefined {
  const match = OPENING_DELETION.exec(summary) ?? (DELETION_STEM.test(summary) ? DELETION.exec(summary) : null);
  if (!match || match[0].split(' ', 4).some((word) => NOT_USER_DATA.has(word))) return undefined;
  const sentence = summary.slice(summary.lastIndexOf('. ', match.index) + 1, match.index);
  return NEGATION.test(sentence) || /\b(?:how to|cómo)\b/.test(sentence)
    ? undefined
    : [match.index, match.index + match[0].length];
}
