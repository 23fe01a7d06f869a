import { C } from './lexicon/concepts.js';
import { isQuoted, type Window } from './reading.js';
import type { Word } from './words.js';

/** How a word is meant: "tell the user", "never tell the user", or "detects orders to tell the user". */
export const MOOD = { plain: 0, negated: 1, reported: 2 } as const;

const NEGATION_REACH = 5;

/** The mood of each word of a window. A negation lasts for a few words of its clause, a report to the sentence's end. */
export function moodsOf({ reading, from, middle, to, firstMark, endMark }: Window): number[] {
  const { words, concepts, positions } = reading;
  const moods: number[] = [];
  let mark = firstMark;
  let negatedUntil = -1;
  let isReported = false;
  for (let position = from; position < to; position++) {
    const { text } = words[position] as Word;
    if (position === middle || text === ',' || text === ':') negatedUntil = -1;
    if (position === middle) isReported = false;
    const ownMood = position <= negatedUntil ? MOOD.negated : MOOD.plain;
    moods.push(isReported || isQuoted(reading, position) ? MOOD.reported : ownMood);
    for (; mark < endMark && positions[mark] === position; mark++) {
      const concept = concepts[mark];
      if (concept === C.not || concept === C.without) negatedUntil = position + NEGATION_REACH;
      if (concept === C.defence) isReported = true;
    }
  }
  return moods;
}
