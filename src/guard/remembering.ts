const MOST_REMEMBERED = 512;
const LONGEST_REMEMBERED = 255;

/** For a pure function. Parsing costs more than the rest of a decision, and the same few hosts come again and again. */
export function remembering<Result>(parse: (text: string) => Result): (text: string) => Result {
  const known = new Map<string, Result>();
  return (text) => {
    let result = known.get(text);
    if (result) return result;
    result = Object.freeze(parse(text));
    if (known.size >= MOST_REMEMBERED) known.clear();
    if (text?.length <= LONGEST_REMEMBERED) known.set(text, result);
    return result;
  };
}
