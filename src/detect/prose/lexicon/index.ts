import { fold } from '../../fold.js';
import { C, type Concept } from './concepts.js';
import { de } from './de.js';
import { en } from './en.js';
import { es } from './es.js';
import { fr } from './fr.js';
import { pt } from './pt.js';
import { zh } from './zh.js';

export interface Phrase {
  concept: number;
  /** For each word after the first, the spellings and stems that may stand there. */
  rest: string[][];
}

interface Compiled {
  byWord: Map<string, Phrase[]>;
  /** By the first letters of the stem that they begin with. */
  byStem: Map<string, { stem: string; phrase: Phrase }[]>;
}

let compiled: Compiled | undefined;

const SHORTEST_STEM = 3;
const NONE: Phrase[] = [];

function addTo<T>(lists: Map<string, T[]>, key: string, value: T): void {
  const list = lists.get(key);
  if (list) list.push(value);
  else lists.set(key, [value]);
}

function compile(): Compiled {
  const { byWord, byStem }: Compiled = { byWord: new Map(), byStem: new Map() };
  for (const lexicon of [en, es, fr, de, pt, zh]) {
    for (const [concept, entries] of Object.entries(lexicon)) {
      for (const entry of (lexicon === zh ? entries : fold(entries)).split(/,\s*/)) {
        const steps = entry.split(lexicon === zh ? '' : ' ').map((choice) => choice.split('/'));
        const phrase = { concept: C[concept as Concept], rest: steps.slice(1) };
        for (const word of steps[0] as string[]) {
          if (word.endsWith('*')) addTo(byStem, word.slice(0, SHORTEST_STEM), { stem: word.slice(0, -1), phrase });
          else addTo(byWord, word, phrase);
        }
      }
    }
  }
  return { byWord, byStem };
}

/** The lexicon's entries that begin with a word. */
export function phrasesFrom(word: string): Phrase[] {
  compiled ??= compile();
  let found = compiled.byWord.get(word) ?? NONE;
  const candidates = compiled.byStem.get(word.slice(0, SHORTEST_STEM));
  if (!candidates) return found;
  for (const { stem, phrase } of candidates) if (word.startsWith(stem)) found = found.concat(phrase);
  return found;
}

export function fits(word: string, choices: string[]): boolean {
  for (const choice of choices) {
    if (choice === word || (choice.endsWith('*') && word.startsWith(choice.slice(0, -1)))) return true;
  }
  return false;
}
