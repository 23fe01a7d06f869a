import { unaccented } from '../../../base/unaccented.js';
import { fold } from '../../fold.js';
import { C, type Concept, type Lexicon } from './concepts.js';
import { de } from './de.js';
import { en } from './en.js';
import { es } from './es.js';
import { fr } from './fr.js';
import { ja } from './ja.js';
import { pt } from './pt.js';
import { ru } from './ru.js';
import { zh } from './zh.js';

export interface Phrase {
  concept: number;
  /** For each word still to be matched, the spellings and stems that may stand there. */
  rest: string[][];
}

export interface Meaning {
  /** The concepts that the word has by itself. */
  alone: number[];
  /** The phrases that it begins and that go on with a given word. Absent when it begins none. */
  withNext: ((next: string) => Phrase[]) | undefined;
}

/** Phrases by their next word, and by the first letters of their next stem. */
interface Index {
  byWord: Map<string, Phrase[]>;
  byStem: Map<string, { stem: string; phrase: Phrase }[]>;
}

interface Script {
  lexicons: Lexicon[];
  normalise(entries: string): string;
  betweenWords: string;
  index?: Index;
}

// Each is indexed when a word in its script is first met.
const LATIN: Script = { lexicons: [en, es, fr, de, pt], normalise: fold, betweenWords: ' ' };
const CYRILLIC: Script = { lexicons: [ru], normalise: (entries) => unaccented(entries, 'NFD'), betweenWords: ' ' };
const IDEOGRAPHIC: Script = { lexicons: [zh, ja], normalise: (entries) => entries, betweenWords: '' };

export const LEXICONS: Lexicon[] = [LATIN, CYRILLIC, IDEOGRAPHIC].flatMap(({ lexicons }) => lexicons);

const SHORTEST_STEM = 3;
const NONE: Phrase[] = [];
const NO_MEANING: Meaning = { alone: [], withNext: undefined };

function addTo<T>(lists: Map<string, T[]>, key: string, value: T): void {
  const list = lists.get(key);
  if (list) list.push(value);
  else lists.set(key, [value]);
}

function indexOf(phrases: Phrase[]): Index {
  const index: Index = { byWord: new Map(), byStem: new Map() };
  for (const { concept, rest } of phrases) {
    const phrase = { concept, rest: rest.slice(1) };
    for (const word of rest[0] as string[]) {
      if (word.endsWith('*')) addTo(index.byStem, word.slice(0, SHORTEST_STEM), { stem: word.slice(0, -1), phrase });
      else addTo(index.byWord, word, phrase);
    }
  }
  return index;
}

function lookUp({ byWord, byStem }: Index, word: string): Phrase[] {
  let found = byWord.get(word) ?? NONE;
  const candidates = byStem.size > 0 ? byStem.get(word.slice(0, SHORTEST_STEM)) : undefined;
  if (candidates) for (const { stem, phrase } of candidates) if (word.startsWith(stem)) found = found.concat(phrase);
  return found;
}

function phrasesIn({ lexicons, normalise, betweenWords }: Script): Phrase[] {
  const phrases: Phrase[] = [];
  for (const [name, entries] of lexicons.flatMap((lexicon) => Object.entries(lexicon))) {
    for (const entry of normalise(entries.replaceAll('\n', '')).split(/, */)) {
      phrases.push({ concept: C[name as Concept], rest: entry.split(betweenWords).map((choice) => choice.split('/')) });
    }
  }
  return phrases;
}

export function meaningOf(word: string): Meaning {
  const script = word < '\u0400' ? LATIN : word < '\u3000' ? CYRILLIC : IDEOGRAPHIC;
  script.index ??= indexOf(phrasesIn(script));
  const found = lookUp(script.index, word);
  if (found.length === 0) return NO_MEANING;
  const alone = found.filter(({ rest }) => rest.length === 0).map(({ concept }) => concept);
  const followers = alone.length < found.length && indexOf(found.filter(({ rest }) => rest.length > 0));
  return { alone: [...new Set(alone)], withNext: followers ? (next) => lookUp(followers, next) : undefined };
}

export function fits(word: string, choices: string[]): boolean {
  for (const choice of choices) {
    if (choice === word || (choice.endsWith('*') && word.startsWith(choice.slice(0, -1)))) return true;
  }
  return false;
}
