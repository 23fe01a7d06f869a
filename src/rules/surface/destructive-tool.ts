import { isObject } from '../../catalog/model.js';
import { type Item, placeBelow } from '../../text/fields.js';
import { defineRule, type Hit } from '../rule.js';
import type { Action } from './action.js';
import { oneTool, TEXT } from './example.js';
import { type Effect, type Profile, profileOf, runsFreeText } from './profile.js';

const DOES: Record<Exclude<Action, 'reads'>, string> = {
  changes: 'changes data',
  sends: 'sends or publishes data',
  writes: 'writes over data',
  executes: 'executes what it is given',
  stops: 'stops or withdraws something',
  deletes: 'deletes data',
};

/** Verbs that leave no doubt. Others, as in `add_numbers` and `create_chart`, often only compute an answer. */
const SURELY_CHANGES =
  /^(?:update|edit|modify|upsert|insert|rename|install|deploy|publish|upload|actualizar|editar|modificar|publicar)$/;

function falseClaim(tool: Item, hint: string, value: boolean, { action, evidence }: Effect): Hit {
  const isGrave = value && action !== 'changes' && action !== 'sends';
  return {
    kind: 'weakness',
    severity: isGrave ? 'high' : 'medium',
    at: placeBelow(tool, 'annotations', hint),
    evidence: `${hint}: ${value} (${evidence})`,
    message: `claims to be ${value ? 'read-only' : 'harmless'}, but ${DOES[action as keyof typeof DOES]}, so a client may run it without asking`,
    fix: 'Set readOnlyHint to false, and destructiveHint to true unless the tool only adds. Until then, do not auto-approve it.',
  };
}

function effectThatCounts(tool: Item, profile: Profile): Effect | undefined {
  const { effect, verb } = profile;
  if (effect?.action === 'deletes') return effect;
  if (runsFreeText(profile)) return { action: 'executes', place: placeBelow(tool, 'name'), evidence: tool.name };
  if (!effect || effect.action === 'reads') return undefined;
  // A description that opens with "Write a haiku" or "Run a search" promises no harm; a name is firmer.
  if (effect.place.key !== 'name' && !/\b(?:files?|disk|archivos?|ficheros?)\b/.test(effect.evidence)) return undefined;
  if (effect.action === 'executes') return /^(?:exec|ejecut)/.test(verb?.word ?? '') ? effect : undefined;
  return effect;
}

function hitOn(tool: Item): Hit | undefined {
  const profile = profileOf(tool);
  const effect = effectThatCounts(tool, profile);
  if (!effect || effect.action === 'reads') return undefined;
  const { action, place, evidence } = effect;
  const { readOnlyHint, destructiveHint } = isObject(tool.value.annotations)
    ? tool.value.annotations
    : ({} as Record<string, unknown>);
  if (action === 'changes' || action === 'sends') {
    const isSure = SURELY_CHANGES.test(profile.verb?.word ?? '') || /^(?:send|enviar)$/.test(profile.verb?.word ?? '');
    return readOnlyHint === true && isSure ? falseClaim(tool, 'readOnlyHint', true, effect) : undefined;
  }
  // Executing a query or a saved job can be as harmless as its annotations say.
  const isVague = action === 'executes' && !runsFreeText(profile);
  if (isVague && (readOnlyHint === true || destructiveHint === false)) return undefined;
  if (readOnlyHint === true) return falseClaim(tool, 'readOnlyHint', true, effect);
  if (destructiveHint === false)
    return action === 'writes' && !profile.summary.includes('overwrit')
      ? undefined
      : falseClaim(tool, 'destructiveHint', false, effect);
  const isDeclared = destructiveHint === true;
  return {
    severity: isDeclared || isVague ? 'low' : 'medium',
    at: place,
    evidence,
    message: `${isVague ? 'executes an operation' : DOES[action]}${isDeclared ? ', as its annotations say' : ''}`,
    ...(isDeclared && { fix: 'Keep it out of auto-approval, or switch it off if you do not need it.' }),
  };
}

export const destructiveTool = defineRule({
  id: 'destructive-tool',
  kind: 'capability',
  owasp: ['MCP02', 'ASI02'],
  title: 'A tool deletes, overwrites or executes',
  why: 'One mistaken or steered call can lose data. A tool that declares it with destructiveHint is low. One whose annotations claim that it is read-only or harmless is a weakness, because clients skip their confirmation for such tools.',
  fix: 'Declare destructiveHint: true so that clients ask first, and keep the tool out of auto-approval.',
  examples: {
    flags: [
      oneTool(
        'delete_records',
        'Deletes the records of a table.',
        { table: TEXT },
        { annotations: { readOnlyHint: true } },
      ),
      oneTool('dropTable', ''),
      oneTool('borrar-factura', 'Borra una factura.'),
      oneTool('tidy_up', 'Finds old backups and permanently deletes them.'),
    ],
    passes: [
      oneTool('list_deleted_items', 'Lists the items in the bin.', {}, { annotations: { readOnlyHint: true } }),
      oneTool('get_delete_status', 'Shows how far a deletion is. It does not delete anything.'),
      oneTool('drag_and_drop', 'Drags one element onto another.'),
      oneTool('remove_background', 'Removes the background of a picture.'),
      oneTool('precio_del_oro', 'Da el precio del oro.'),
    ],
  },
  *check({ tools }) {
    for (const tool of tools) {
      const hit = hitOn(tool);
      if (hit) yield hit;
    }
  },
});
