import { clip, reveal } from '../../base/reveal.js';

/** A word with nothing that Markdown or GitHub acts on: no markup, link, mention, emoji, issue or commit. */
const INERT_WORD = /^[("“¿¡]?(?!gh-\d|[\da-f]{7})[\p{L}\p{N}][\p{L}\p{M}\p{N}'’-]*[)"”]?[,.;:?!]?$/iu;

function span(text: string): string {
  const longest = (text.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length), 0);
  const fence = '`'.repeat(longest + 1);
  return longest > 0 ? `${fence} ${text} ${fence}` : `${fence}${text}${fence}`;
}

/** GitHub's parser gives up on a fence of more than 80 backticks, and would then render what is inside. */
function oneLine(text: string, length: number): string {
  return clip(reveal(clip(text, length)), 2 * length)
    .replace(/`{8,}/g, (run) => `\\u{60}×${run.length}`)
    .trim();
}

/** A code span, the one place where GitHub makes no links or mentions. Backslashes would not stop those. */
export function code(text: string, length = 120): string {
  return span(oneLine(text, length) || '""');
}

/** Parsers disagree on how a pipe is escaped in a table, so none is written. */
export function codeInCell(text: string): string {
  return span(oneLine(text, 80).replaceAll('|', '\\u{7C}') || '""');
}

/** A sentence that may quote a server: ordinary words stay as they are, and the rest becomes code. Not for a line's start. */
export function prose(text: string, length = 500): string {
  const runs: { isInert: boolean; words: string[] }[] = [];
  for (const word of oneLine(text, length).split(/\s+/).filter(Boolean)) {
    const isInert = INERT_WORD.test(word);
    const last = runs.at(-1);
    if (last?.isInert === isInert) last.words.push(word);
    else runs.push({ isInert, words: [word] });
  }
  return runs.map(({ isInert, words }) => (isInert ? words.join(' ') : span(words.join(' ')))).join(' ');
}
