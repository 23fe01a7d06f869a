// Edits to one object of a config that leave every other character, and every comment, where it is.
import type { Segment } from '../../base/pointer.js';
import type { Layout, Mapping, Member, Range } from './layout.js';

export interface Edit extends Range {
  text: string;
}

export type Data = string | Data[] | { [key: string]: Data };

/** Why an entry is left as it is, as a clause. */
export class CannotEdit extends Error {
  override name = 'CannotEdit';
}

export const UNUSUAL = 'it is written in a way that cannot be edited safely';

/** Each matches a string, so as to skip it, or captures a comment. */
const COMMENTS = {
  json: /"(?:\\.|[^"\\])*"|(\/\/.*|\/\*[\s\S]*?\*\/)/g,
  toml: /"(?:\\.|[^"\\])*"|'[^']*'|(#.*)/g,
  yaml: /"(?:\\.|[^"\\])*"|'[^']*'|(?<=\s)(#.*)/g,
};

/** Gives the new text, and for each edit the one that takes it back. Edits may touch, but not overlap. */
export function applyEdits(text: string, edits: readonly Edit[]): { text: string; inverses: Map<Edit, Edit> } {
  const inverses = new Map<Edit, Edit>();
  let [result, done] = ['', 0];
  for (const edit of edits.toSorted((a, b) => a.start - b.start || a.end - b.end)) {
    if (edit.start < done) throw new CannotEdit(UNUSUAL);
    result += text.slice(done, edit.start);
    const start = result.length;
    result += edit.text;
    done = edit.end;
    inverses.set(edit, { start, end: result.length, text: text.slice(edit.start, edit.end) });
  }
  return { text: result + text.slice(done), inverses };
}

export class Editor {
  readonly edits: Edit[] = [];
  readonly #layout: Layout;
  readonly #mapping: Mapping;
  readonly #lineEnd: string;

  /** Edits the entry at `keys`, or the object within it in which Zed or Cline may nest how a server starts. */
  constructor(layout: Layout, keys: readonly Segment[]) {
    const mapping =
      layout.mappingAt([...keys, 'transport']) ?? layout.mappingAt([...keys, 'command']) ?? layout.mappingAt(keys);
    if (!mapping) throw new CannotEdit(UNUSUAL);
    this.#layout = layout;
    this.#mapping = mapping;
    this.#lineEnd = /\r\n?|\n/.exec(layout.text)?.[0] ?? '\n';
  }

  /** The first of these members that is there, and is not an empty string. */
  find(...keys: string[]): Member | undefined {
    const isEmpty = ({ value }: Member): boolean => /^(?:""|''|null)$/.test(value ? this.#textOf(value) : '');
    return keys.flatMap((key) => this.all(key)).find((member) => !isEmpty(member));
  }

  all(...keys: string[]): Member[] {
    return this.#mapping.members.filter(({ key }) => keys.some((wanted) => wanted.toLowerCase() === key.toLowerCase()));
  }

  setValue(member: Member, data: Data): void {
    if (member.value && !member.list) this.#overwrite(member.value, this.#render(data));
    else this.replace(member, { [member.key]: data });
  }

  /** Writes these members in the place of `anchor`, and removes the `others`. */
  replace(anchor: Member, members: Record<string, Data>, others: readonly Member[] = []): void {
    const written = Object.entries(members).map(
      ([key, data]) => (anchor.keyPrefix ?? '') + this.#renderMember(key, data),
    );
    const separator = this.#mapping.hasCommas ? this.#comma(anchor) : this.#newLine(anchor);
    this.#overwrite(anchor, written.join(separator));
    for (const other of new Set(others)) if (other !== anchor) this.#remove(other, other.start < anchor.start);
  }

  /** Replaces the first `count` items of a list that has more than that. */
  spliceList({ list }: Member, count: number, words: readonly string[]): void {
    const [first, kept] = [list?.items[0], list?.items[count]];
    if (!list || !first || !kept) throw new CannotEdit(UNUSUAL);
    const separator = list.hasCommas ? this.#comma(first) : this.#lineEnd + this.#lineBefore(first);
    this.#overwrite(
      { start: first.start, end: kept.start },
      words.map((word) => this.#render(word) + separator).join(''),
    );
  }

  #textOf({ start, end }: Range): string {
    return this.#layout.text.slice(start, end);
  }

  #lineBefore({ start }: Range): string {
    return this.#layout.text.slice(this.#layout.text.lastIndexOf('\n', start - 1) + 1, start);
  }

  /** A line break, and the indentation that leads to the same column. */
  #newLine(at: Range): string {
    return this.#lineEnd + this.#lineBefore(at).replace(/\S/g, ' ');
  }

  #comma(at: Range): string {
    return /\S/.test(this.#lineBefore(at)) ? ', ' : `,${this.#newLine(at)}`;
  }

  #commentsIn(range: Range): string[] {
    return [...this.#textOf(range).matchAll(COMMENTS[this.#layout.syntax])].flatMap(([, comment]) => comment ?? []);
  }

  #overwrite({ start, end }: Range, text: string): void {
    const comments = this.#commentsIn({ start, end }).map((comment) => comment + this.#newLine({ start, end }));
    this.edits.push({ start, end, text: comments.join('') + text });
  }

  /** A member goes with the separator on its side that faces the anchor, so that no two removals claim the same one. */
  #remove(member: Member, isBeforeAnchor: boolean): void {
    const { members, hasCommas } = this.#mapping;
    const { text } = this.#layout;
    const index = members.indexOf(member);
    let { start, end } = member;
    if (isBeforeAnchor) {
      if (hasCommas) end = members[index + 1]?.start ?? end;
      else while (/\s/.test(text[end] ?? '')) end++;
      this.#overwrite({ start, end }, '');
      return;
    }
    if (hasCommas) start = members[index - 1]?.end ?? start;
    else while (/\s/.test(text[start - 1] ?? '')) start--;
    const newLine = this.#newLine(member);
    const comments = this.#commentsIn({ start, end }).map((comment) => newLine + comment);
    this.edits.push({ start, end, text: comments.join('') + (hasCommas && comments.length > 0 ? newLine : '') });
  }

  #renderMember(key: string, data: Data): string {
    const { syntax } = this.#layout;
    const name = syntax !== 'json' && /^[a-z_][\w-]*$/i.test(key) ? key : JSON.stringify(key);
    return `${name}${syntax === 'toml' ? ' =' : ':'} ${this.#render(data)}`;
  }

  /** A JSON string is a string in all three languages. */
  #render(data: Data): string {
    if (typeof data === 'string') return JSON.stringify(data);
    if (Array.isArray(data)) return `[${data.map((item) => this.#render(item)).join(', ')}]`;
    return `{ ${Object.entries(data)
      .map(([key, value]) => this.#renderMember(key, value))
      .join(', ')} }`;
  }
}
