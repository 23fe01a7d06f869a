/** The offset that lies `count` code points after `from`, or the end of the text. */
function advance(text: string, from: number, count: number): number {
  let offset = from;
  for (let left = count; left > 0 && offset < text.length; left--) {
    offset += (text.codePointAt(offset) as number) > 0xffff ? 2 : 1;
  }
  return offset;
}

/** A part of a page, counted in code points as the reference server counts, with a note on how to go on. */
export function excerpt(text: string, startIndex: number, maxLength: number): string {
  const start = advance(text, 0, startIndex);
  if (start === text.length) return '<error>No more content available.</error>';
  const end = advance(text, start, maxLength);
  const part = text.slice(start, end);
  if (end === text.length) return part;
  return `${part}\n\n<error>Content truncated. To read on, call fetch again with a start_index of ${startIndex + maxLength}.</error>`;
}
