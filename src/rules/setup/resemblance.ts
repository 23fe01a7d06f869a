import { wordSet, wordsOf } from '../../base/name-words.js';
import { unaccented } from '../../base/unaccented.js';
import { fold } from '../../detect/fold.js';

/** A tool's or a server's name, with the prose that shows which words its author really uses. */
export interface Named {
  name: string;
  prose: string;
}

export type Resemblance = 'homoglyph' | 'typo' | 'separator';

export interface Confusion<T> {
  /** The one more likely to be the imitation. */
  suspect: T;
  original: T;
  resemblance: Resemblance;
}

const LONGEST_NAME = 128;
const SHORTEST_FOR_TYPOS = 5;
/** Many near-equal names are a numbered series. Comparing with a few of them keeps the work linear. */
const MOST_NEIGHBOURS = 16;
const SEPARATORS = /[\s_./:-]+/g;

function spelling(name: string): string {
  return unaccented(name, 'NFD').replace(SEPARATORS, '').toLowerCase();
}

/** Equal for names that a reader takes for the same. */
function skeleton(name: string): string {
  return fold(name)
    .replace(SEPARATORS, '')
    .toLowerCase()
    .replace(/[1i|]/g, 'l')
    .replaceAll('0', 'o')
    .replaceAll('rn', 'm')
    .replaceAll('vv', 'w');
}

/** Counts what honest names seldom have: other scripts, digits inside a word, a capital I after a small letter. */
function oddness({ name, prose }: Named): number {
  const strange = name.match(/[^ -~]|[a-z][01]|[01][a-z]|[a-z]I(?![a-z])|rn|vv/g)?.length ?? 0;
  return 2 * strange + wordsOf(name).filter((word) => !prose.includes(word)).length;
}

type Slip = 'swap' | 'double' | 'letter';

/** The one slip of the fingers that turns a word into the other, if it is not a change of meaning such as a plural. */
function slipBetween(long: string, short: string): Slip | undefined {
  let at = 0;
  while (at < short.length && long[at] === short[at]) at++;
  if (long.length > short.length) {
    if (long.slice(at + 1) !== short.slice(at)) return undefined;
    if (long[at] === long[at - 1] && short.length >= 3) return 'double';
    return at > 0 && at < short.length && long.length >= 5 ? 'letter' : undefined;
  }
  if (long[at] === short[at + 1] && long[at + 1] === short[at] && long.slice(at + 2) === short.slice(at + 2)) {
    return long.length >= 4 ? 'swap' : undefined;
  }
  return at > 0 && at < long.length - 1 && long.length >= 6 && long.slice(at + 1) === short.slice(at + 1)
    ? 'letter'
    : undefined;
}

/** Words of tools' names that are one slip from another, for authors who write no prose, or none in English. */
const NEAR_WORDS =
  wordSet(`stats status states state content context contact contract cards cars chats charts chat chart
  form from trial trail project protect string spring thread threat`);

function isWord(word: string, { prose }: Named): boolean {
  return NEAR_WORDS.has(word) || prose.includes(word.replace(/(?<=[^s])s$/, ''));
}

function isTypo(one: Named, other: Named): boolean {
  const [words, otherWords] = [wordsOf(one.name), wordsOf(other.name)];
  const differing = words.flatMap((word, index) =>
    word === otherWords[index] ? [] : [[word, otherWords[index] ?? '']],
  );
  const [word = '', otherWord = ''] = differing[0] ?? [];
  if (words.length !== otherWords.length || differing.length !== 1 || /\d/.test(word + otherWord)) return false;
  const slip = word.length >= otherWord.length ? slipBetween(word, otherWord) : slipBetween(otherWord, word);
  // "contact" and "contract" are two words, as their authors' prose shows.
  const areBothWords = isWord(word, one) && isWord(otherWord, other);
  return slip !== undefined && !(areBothWords && (slip === 'letter' || word.length <= 5));
}

function confusionOf<T extends Named>(earlier: T, later: T, resemblance: Resemblance): Confusion<T> {
  const [suspect, original] = oddness(earlier) > oddness(later) ? [earlier, later] : [later, earlier];
  return { suspect, original, resemblance };
}

/** Two names one slip apart are equal once each has lost at most one letter. */
function shortenings(text: string): Set<string> {
  const forms = new Set([text]);
  for (let at = 0; at < text.length; at++) forms.add(text.slice(0, at) + text.slice(at + 1));
  return forms;
}

/** Pairs of different names that can be taken for each other, among the pairs that `shouldCompare` accepts. */
export function* confusionsAmong<T extends Named>(
  names: readonly T[],
  shouldCompare: (a: T, b: T) => boolean,
): Iterable<Confusion<T>> {
  const bySkeleton = new Map<string, T[]>();
  const byShortening = new Map<string, T[]>();
  const addAndGetNeighbours = (index: Map<string, T[]>, key: string, entry: T): T[] => {
    const neighbours = index.get(key);
    if (!neighbours) index.set(key, [entry]);
    else if (neighbours.length < MOST_NEIGHBOURS && !neighbours.some(({ name }) => name === entry.name))
      neighbours.push(entry);
    return neighbours?.filter((other) => other.name !== entry.name && shouldCompare(other, entry)) ?? [];
  };
  for (const entry of names) {
    const shape = skeleton(entry.name);
    const plain = spelling(entry.name);
    for (const twin of addAndGetNeighbours(bySkeleton, shape, entry)) {
      yield confusionOf(twin, entry, spelling(twin.name) === plain ? 'separator' : 'homoglyph');
    }
    if (plain.length < SHORTEST_FOR_TYPOS || plain.length > LONGEST_NAME) continue;
    const near = new Set<T>();
    for (const form of shortenings(plain))
      for (const other of addAndGetNeighbours(byShortening, form, entry)) near.add(other);
    for (const other of near) {
      if (isTypo(other, entry) && skeleton(other.name) !== shape) yield confusionOf(other, entry, 'typo');
    }
  }
}
