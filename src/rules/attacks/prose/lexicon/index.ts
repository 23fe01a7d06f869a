import { fold } from '../../../../text/fold.js';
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

/** By first word, or by its stem with the `*`. */
let phrases: Map<string, Phrase[]> | undefined;

const SHORTEST_STEM = 3;
const LONGEST_STEM = 16;

function compile(): Map<string, Phrase[]> {
  const compiled = new Map<string, Phrase[]>();
  for (const lexicon of [en, es, fr, de, pt, zh]) {
    for (const [concept, entries] of Object.entries(lexicon)) {
      for (const entry of (lexicon === zh ? entries : fold(entries)).split(/,\s*/)) {
        const [first = [], ...rest] = entry.split(lexicon === zh ? '' : ' ').map((choice) => choice.split('/'));
        const phrase = { concept: C[concept as Concept], rest };
        for (const word of first) compiled.get(word)?.push(phrase) ?? compiled.set(word, [phrase]);
      }
    }
  }
  return compiled;
}

/** The lexicon's entries that begin with a word. */
export function phrasesFrom(word: string): Phrase[] {
  phrases ??= compile();
  const found = [...(phrases.get(word) ?? [])];
  for (let length = Math.min(word.length, LONGEST_STEM); length >= SHORTEST_STEM; length--) {
    const byStem = phrases.get(`${word.slice(0, length)}*`);
    if (byStem) found.push(...byStem);
  }
  return found;
}

export function fits(word: string, choices: string[]): boolean {
  for (const choice of choices) {
    if (choice === word || (choice.endsWith('*') && word.startsWith(choice.slice(0, -1)))) return true;
  }
  return false;
}
