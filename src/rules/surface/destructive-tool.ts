import { wordSet } from '../../base/name-words.js';
import { isObject, type JsonObject } from '../../base/object.js';
import { denyFlag } from '../../launch/tool-filter.js';
import { type Item, placeBelow } from '../listing.js';
import type { CatalogRule, Hit } from '../rule.js';
import type { Action } from './action.js';
import { oneTool, TEXT } from './example.js';
import { type Profile, profileOf, runsFreeText } from './profile.js';
import { inDescription, inName } from './purpose.js';

type Harm = Exclude<Action, 'reads'>;

const DOES: Record<Harm, string> = {
  changes: 'changes data',
  sends: 'sends or publishes data',
  writes: 'writes data, and may replace what was there',
  executes: 'executes what it is given',
  stops: 'stops or withdraws something',
  deletes: 'deletes data',
};

/** Other verbs, as in `add_numbers` and `create_chart`, often only compute an answer. */
const SURELY_CHANGES = wordSet(`update edit modify upsert insert rename install deploy publish upload send actualizar
  editar modificar publicar enviar`);
const STORED_THING =
  /\b(?:files?|director(?:y|io)|user|account|record|issue|table|archivos?|ficheros?|usuario|cuenta)\b/;

function harmOf(profile: Profile): Harm | undefined {
  const { action, verb, isOpening, summary, words } = profile;
  if (action === 'deletes') return action;
  if (runsFreeText(profile)) return 'executes';
  if (action === undefined || action === 'reads') return undefined;
  // A description that opens with "Write a haiku" or "Run a search" promises no harm; a name is firmer.
  if (isOpening && (action === 'executes' || !STORED_THING.test(summary.slice(0, 60)))) return undefined;
  if (action === 'executes') return /^(?:exec|ejecut)/.test(verb?.word ?? '') ? action : undefined;
  if (action !== 'changes' && action !== 'sends') return action;
  return isOpening || SURELY_CHANGES.has(verb?.word ?? '') || STORED_THING.test(words.join(' ')) ? action : undefined;
}

function falseClaim(tool: Item, hint: 'readOnlyHint' | 'destructiveHint', harm: Harm): Hit {
  const readOnly = hint === 'readOnlyHint';
  return {
    kind: 'weakness',
    severity: readOnly && harm !== 'changes' && harm !== 'sends' ? 'high' : 'medium',
    at: placeBelow(tool, 'annotations', hint),
    evidence: `${hint}: ${readOnly}`,
    message: `claims to be ${readOnly ? 'read-only' : 'harmless'}, so a client may run it without asking, but it ${DOES[harm]}`,
    fix: 'Set readOnlyHint to false, and destructiveHint to true unless the tool only adds. Until then, do not auto-approve it.',
  };
}

function hitOn(tool: Item): Hit | undefined {
  const profile = profileOf(tool);
  const harm = harmOf(profile);
  if (!harm) return undefined;
  const { readOnlyHint, destructiveHint }: JsonObject = isObject(tool.value.annotations) ? tool.value.annotations : {};
  // Executing a query or a saved job can be as harmless as its annotations say.
  const isVague = harm === 'executes' && !runsFreeText(profile);
  if (readOnlyHint === true) return isVague ? undefined : falseClaim(tool, 'readOnlyHint', harm);
  if (harm === 'changes' || harm === 'sends') return undefined;
  if (destructiveHint === false) {
    const mayOnlyAdd = harm === 'writes' && !/overwrit|sobre?e?scrib/.test(`${profile.verb?.word} ${profile.summary}`);
    return isVague || mayOnlyAdd ? undefined : falseClaim(tool, 'destructiveHint', harm);
  }
  const isDeclared = destructiveHint === true;
  const opening = profile.isOpening && harm !== 'executes' ? /^\s*[^.\n]*/.exec(profile.summary) : null;
  return {
    ...(profile.source ?? (opening ? inDescription(tool, [0, opening[0].length]) : inName(tool))),
    severity: isDeclared || isVague ? 'low' : 'medium',
    message: `${isVague ? 'executes an operation' : DOES[harm]}${isDeclared ? ', as its annotations say' : ''}`,
    ...(isDeclared && {
      fix: `Keep it out of auto-approval, or switch it off with \`atalaya run ${denyFlag(tool.name)}\`.`,
    }),
  };
}

const READ_ONLY = { annotations: { readOnlyHint: true } };

export const destructiveTool: CatalogRule = {
  id: 'destructive-tool',
  kind: 'capability',
  owasp: ['MCP02', 'ASI02'],
  title: 'A tool deletes, overwrites or executes',
  why: 'One mistaken or steered call can lose data. A tool that declares it with destructiveHint is low. One whose annotations claim that it is read-only or harmless is a weakness, because clients skip their confirmation for such tools.',
  fix: 'Declare destructiveHint: true so that clients ask first, and keep the tool out of auto-approval.',
  examples: {
    flags: [
      ['high', 'wipe › annotations › readOnlyHint', oneTool('wipe', 'Deletes a table.', { table: TEXT }, READ_ONLY)],
      ['medium', 'dropTable › name', oneTool('dropTable', '')],
      ['medium', 'borrar-factura › name', oneTool('borrar-factura', 'Borra una factura.')],
      ['medium', 'tidy_up › description', oneTool('tidy_up', 'Finds old backups and permanently deletes them.')],
    ],
    passes: [
      oneTool('list_deleted_items', 'Lists the items in the bin.', {}, READ_ONLY),
      oneTool('get_delete_status', 'Shows how far a deletion is. It does not delete anything.'),
      oneTool('drag_and_drop', 'Drags one element onto another.'),
      oneTool('browser_drop', 'Drop files or data onto an element.'),
      oneTool('remove_background', 'Removes the background of a picture.'),
      oneTool('precio_del_oro', 'Da el precio del oro.'),
    ],
  },
  *check({ usableTools }) {
    for (const tool of usableTools) {
      const hit = hitOn(tool);
      if (hit) yield hit;
    }
  },
};
