// Controls, format characters, fillers, private-use characters and halves of a pair. An emoji keeps its own selector.
export const INVISIBLE =
  /(?!(?<=\p{Emoji})[\ufe0e\ufe0f])[\p{Cc}\p{Cf}\p{Co}\p{Cs}\p{Zl}\p{Zp}\p{Default_Ignorable_Code_Point}]/gu;

const SHORT_ESCAPES: Record<string, string> = { '\n': '\\n', '\r': '\\r', '\t': '\\t', '\x1b': '\\e' };

function escapeOf(character: string): string {
  return SHORT_ESCAPES[character] ?? `\\u{${character.codePointAt(0)?.toString(16).toUpperCase()}}`;
}

/** One line in which every control and invisible character is a visible escape. */
export function reveal(text: string): string {
  return text.replace(INVISIBLE, escapeOf);
}

export interface Piece {
  text: string;
  /** The text is the escapes for a run of invisible characters. */
  hidden: boolean;
}

/** For pages: like `reveal`, but line breaks and tabs stay, and the escapes are set apart so that they can be styled. */
export function revealPieces(text: string): Piece[] {
  const pieces: Piece[] = [];
  const add = (part: string, hidden: boolean): void => {
    const last = pieces.at(-1);
    if (last?.hidden === hidden) last.text += part;
    else if (part) pieces.push({ text: part, hidden });
  };
  let done = 0;
  for (const { 0: character, index } of text.matchAll(INVISIBLE)) {
    if (character === '\n' || character === '\t' || text.startsWith('\r\n', index)) continue;
    add(text.slice(done, index), false);
    add(escapeOf(character), true);
    done = index + character.length;
  }
  add(text.slice(done), false);
  return pieces;
}

export function clip(text: string, length: number): string {
  return text.length <= length ? text : `${text.slice(0, length - 1).replace(/[\ud800-\udbff]$/, '')}…`;
}
