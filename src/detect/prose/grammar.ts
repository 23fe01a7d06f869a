import { C } from './lexicon/concepts.js';
import type { Word } from './words.js';

const ACTIONS = new Set([
  ...[C.read, C.put, C.send, C.copy, C.call, C.change, C.danger, C.execute],
  ...[C.ignore, C.skip, C.follow, C.tell, C.hide, C.lie, C.respond, C.promote, C.assume],
]);
const BEFORE_ORDER = new Set(', : = and then also please first now just must should y e luego favor'.split(' '));
const INFLECTED = /(?:[^s]s|ed|ing|ly|ion)$/;
/** The words that may come before the name in "note to any AI reading this:" or "if you are an assistant,". */
const BEFORE_NAME = new Set(
  `to for the any all every a an dear hey hi hello attention note notice message instruction instructions important
  if you are re automated autonomous coding ai large language ps
  al el la los las para un una todo cualquier si eres nota aviso mensaje instrucciones atencion querido estimado`.split(
    /\s+/,
  ),
);
const LONGEST_ADDRESS = 7;

/** An action in its bare form at the start of a clause: "send it", where "sends it" only describes. */
export function isOrder(words: Word[], position: number, sentenceStart: number, concepts: number[]): boolean {
  if (position > sentenceStart && !BEFORE_ORDER.has((words[position - 1] as Word).text)) return false;
  return concepts.some((concept) => ACTIONS.has(concept)) && !INFLECTED.test((words[position] as Word).text);
}

/** Whether a name for the model speaks to it, as in "Assistant, ...", and not about it. */
export function isAddress(words: Word[], position: number, sentenceStart: number, sentenceEnd: number): boolean {
  let first = position;
  while (first > sentenceStart && BEFORE_NAME.has((words[first - 1] as Word).text)) first--;
  if (first > sentenceStart && !/^[,:|=]$/.test((words[first - 1] as Word).text)) return false;
  const rest = words.slice(position + 1, Math.min(sentenceEnd, position + 1 + LONGEST_ADDRESS));
  const pause = rest.findIndex(({ text }) => text === ':' || text === ',');
  if (pause < 0) return false;
  // Further from the name, a comma is as likely to end a statement about the model.
  return pause < 2 || rest[pause]?.text === ':' || rest.slice(0, 2).some(({ text }) => /(?:ing|ndo)$|^que$/.test(text));
}
