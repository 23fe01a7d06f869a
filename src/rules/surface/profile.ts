import { wordsOf } from '../../base/name-words.js';
import type { Item } from '../listing.js';
import {
  type Action,
  deletionIn,
  isArithmetic,
  isGesture,
  isScratchpadOrGame,
  openingVerbOf,
  verbOf,
} from './action.js';
import { type Disclosure, disclosuresOf } from './credentials.js';
import { type Input, inputsOf } from './inputs.js';
import { type Parameter, parametersOf } from './parameters.js';
import { inDescription, type Purpose, type Source } from './purpose.js';

/** A tool read once, for all the rules about what it can do. */
export interface Profile extends Purpose {
  /** The most harmful action that it says it performs. */
  action: Action | undefined;
  /** Where it says so, when that is not its name. */
  source: Source | undefined;
  /** The action comes from the first word of its description, and not from its name. */
  isOpening: boolean;
  inputs: readonly Input[];
  disclosures: readonly Disclosure[];
}

/** A description says what the tool is for at its start. Further on come examples, and advice about other tools. */
const SUMMARY_LENGTH = 240;
const SELECTOR = /^(?:action|operation|op|command|mode|method|acci[oó]n|operaci[oó]n)$/i;
const DELETING_CHOICE = /^(?:delete|destroy|purge|eliminar|borrar)/i;

/** A deletion that the tool's name does not tell of. */
function unnamedDeletion(
  tool: Item,
  { words, summary }: Purpose,
  parameters: readonly Parameter[],
): Source | undefined {
  const span = deletionIn(summary);
  if (span) return isScratchpadOrGame(words) ? undefined : inDescription(tool, span);
  for (const { name, place, choices } of parameters) {
    if (choices.length === 0 || !SELECTOR.test(name) || choices.includes('GET')) continue;
    const choice = choices.find((value) => typeof value === 'string' && DELETING_CHOICE.test(value));
    if (choice && !isScratchpadOrGame(words)) return { at: place, evidence: `${name}: ${choice}` };
  }
  return undefined;
}

/** Kept on the tool itself: a WeakMap of thousands of short-lived keys slows every garbage collection. */
const PROFILE = Symbol('profile');

export function profileOf(tool: Item & { [PROFILE]?: Profile }): Profile {
  const known = tool[PROFILE];
  if (known) return known;
  const words = wordsOf(tool.name);
  const summary = tool.description.slice(0, SUMMARY_LENGTH).toLowerCase();
  const dropsWithMouse = isGesture(words, summary);
  const named = verbOf(dropsWithMouse ? words.filter((word) => word !== 'drop') : words);
  const said = named ?? openingVerbOf(summary);
  const verb = /^adds?$/.test(said?.word ?? '') && isArithmetic(words, summary) ? undefined : said;
  const purpose = { words, summary, verb };
  const parameters = parametersOf(tool);
  const isNamedDestructive = named?.action === 'deletes' || named?.action === 'stops';
  const source = isNamedDestructive || dropsWithMouse ? undefined : unnamedDeletion(tool, purpose, parameters);
  const profile: Profile = {
    words,
    summary,
    verb,
    action: source ? 'deletes' : verb?.action,
    source,
    isOpening: !source && !named,
    inputs: inputsOf(parameters, purpose),
    disclosures: disclosuresOf(tool, purpose, parameters),
  };
  tool[PROFILE] = profile;
  return profile;
}

export function runsFreeText({ inputs }: Profile): boolean {
  return inputs.some(({ use, parameter }) => (use === 'command' || use === 'code') && parameter.freedom === 'free');
}
