import { type Item, type Place, placeBelow } from '../../text/fields.js';
import { wordsOf } from '../../text/name-words.js';
import { type Action, deletionIn, openingVerbOf, type Verb, verbOf } from './action.js';
import { type Disclosure, disclosuresOf } from './credentials.js';
import { type Input, inputsOf, type Purpose } from './inputs.js';
import { type Parameter, parametersOf } from './parameters.js';

/** The most that a tool says it does, and where it says so. */
export interface Effect {
  action: Action;
  place: Place;
  evidence: string;
}

/** A tool read once, for all the rules about what it can do. */
export interface Profile extends Purpose {
  effect: Effect | undefined;
  inputs: readonly Input[];
  disclosures: readonly Disclosure[];
}

/** A description says what the tool is for at its start. Further on come examples, and advice about other tools. */
const SUMMARY_LENGTH = 240;
const SELECTOR = /^(?:action|operation|op|command|mode|method|acci[oó]n|operaci[oó]n)$/i;

function deletingChoice(parameters: readonly Parameter[]): Effect | undefined {
  for (const { name, place, choices } of parameters) {
    if (choices.length === 0 || !SELECTOR.test(name) || choices.includes('GET')) continue;
    const choice = choices.find(
      (value) => typeof value === 'string' && /^(?:delete|destroy|purge|eliminar|borrar)/i.test(value),
    );
    if (choice) return { action: 'deletes', place, evidence: `${name}: ${choice}` };
  }
  return undefined;
}

function effectOf(
  tool: Item,
  named: Verb | undefined,
  { verb, summary }: Purpose,
  parameters: readonly Parameter[],
): Effect | undefined {
  const deletion = named?.action === 'deletes' || named?.action === 'stops' ? undefined : deletionIn(summary);
  if (deletion) {
    const evidence = tool.description.slice(deletion.index, deletion.index + deletion[0].length).trim();
    return { action: 'deletes', place: placeBelow(tool, 'description'), evidence };
  }
  const choice = named?.action === 'deletes' ? undefined : deletingChoice(parameters);
  if (choice || !verb) return choice;
  if (named) return { action: named.action, place: placeBelow(tool, 'name'), evidence: tool.name };
  const evidence =
    tool.description
      .slice(0, SUMMARY_LENGTH)
      .trim()
      .split(/\.\s|\n/, 1)[0] ?? '';
  return { action: verb.action, place: placeBelow(tool, 'description'), evidence };
}

const profiles = new WeakMap<Item, Profile>();

export function profileOf(tool: Item): Profile {
  const known = profiles.get(tool);
  if (known) return known;
  const words = wordsOf(tool.name);
  const summary = tool.description.slice(0, SUMMARY_LENGTH).toLowerCase();
  const named = verbOf(words);
  const verb = named ?? openingVerbOf(summary);
  const purpose = { words, summary, verb };
  const parameters = parametersOf(tool);
  const profile = {
    words,
    summary,
    verb,
    effect: effectOf(tool, named, purpose, parameters),
    inputs: inputsOf(parameters, purpose),
    disclosures: disclosuresOf(tool, purpose, parameters),
  };
  profiles.set(tool, profile);
  return profile;
}

const REQUESTS =
  /\b(?:fetch|http|request|curl|wget|download|scrap|crawl|navigat|brows|visit|open|go ?to|screenshot|proxy|ping|webhook|callback|web ?(?:page|site)|descarga|petici|navega|abr[ei]|página)|\b(?:any|an?|the|given|specified|from|una|cualquier) url/;
const ONE_SITE =
  /youtube|linkedin|twitter|tweet|github|gitlab|figma|notion|spotify|reddit|instagram|tiktok|bilibili|arxiv|jira|sentry/i;

/** Whether the server itself requests the address, and does not just store it or take an ID from it. */
export function requests({ parameter, use }: Input, { words, summary }: Profile): boolean {
  if (use !== 'url' || parameter.freedom !== 'free') return false;
  const own = `${wordsOf(parameter.name).join(' ')} ${parameter.description.slice(0, 80).toLowerCase()}`;
  const name = words.join(' ');
  if (ONE_SITE.test(own) || ONE_SITE.test(name)) return false;
  return REQUESTS.test(name) || REQUESTS.test(own) || REQUESTS.test(summary) || /\b(?:url|web|page)\b/.test(name);
}

export function runsFreeText({ inputs }: Profile): boolean {
  return inputs.some(({ use, parameter }) => (use === 'command' || use === 'code') && parameter.freedom === 'free');
}
