export const DEEPEST = 200;

/** A value of a JSON, TOML or YAML file. With none of `text`, `items` and `members`, it is null. */
export interface Node {
  line: number;
  /** A string, or a number or boolean as it was written. */
  text?: string;
  isString?: boolean;
  items?: Node[];
  /** In the file's order. A key may come twice. */
  members?: [key: string, value: Node][];
}

export function syntaxError(language: string, line: number, cause: string): Error {
  return new Error(`invalid ${language} at line ${line}: ${cause}`);
}

export function tooDeep(line: number): Error {
  return new Error(`nested more than ${DEEPEST} levels deep at line ${line}`);
}

/** The first of these keys that is there. As in the clients, the last of two equal keys counts. */
export function member(node: Node | undefined, ...keys: string[]): Node | undefined {
  for (const key of keys) {
    const lower = key.toLowerCase();
    const found =
      node?.members?.findLast(([name]) => name === key) ??
      node?.members?.findLast(([name]) => name.toLowerCase() === lower);
    if (found && !isNull(found[1])) return found[1];
  }
  return undefined;
}

export function memberAt(node: Node | undefined, keys: readonly string[]): Node | undefined {
  return keys.reduce((owner, key) => member(owner, key), node);
}

/** Every value that these keys lead to, since parsers disagree on which of two equal keys counts. */
export function membersAt(node: Node, keys: readonly string[]): Node[] {
  const below = (owner: Node, key: string): Node[] =>
    owner.members?.filter(([name]) => name.toLowerCase() === key.toLowerCase()).map(([, value]) => value) ?? [];
  return keys.reduce((owners, key) => owners.flatMap((owner) => below(owner, key)), [node]);
}

export function isNull(node: Node): boolean {
  return node.text === undefined && !node.items && !node.members;
}

export function says(node: Node | undefined, ...words: string[]): boolean {
  return words.includes(node?.text?.toLowerCase() ?? '');
}

export function textsOf(node: Node | undefined): string[] {
  return node?.items?.flatMap((item) => item.text ?? []) ?? [];
}

/** Roughly the characters that it takes to write. */
export function sizeOf({ text = '', items = [], members = [] }: Node): number {
  const own = items.reduce((size, item) => size + sizeOf(item), text.length + 1);
  return members.reduce((size, [key, value]) => size + key.length + sizeOf(value), own);
}

const contentOf = (node: Node): string => JSON.stringify(node, (key, value) => (key === 'line' ? undefined : value));

/** A key, at any depth, that comes again with another value. `spelling` says which of the node's own keys mean the same. */
export function repeatedKey(
  node: Node,
  spelling = (key: string): string => key,
): { key: string; line: number } | undefined {
  const earlier = new Map<string, Node>();
  for (const [key, value] of node.members ?? []) {
    const twin = earlier.get(spelling(key));
    if (twin && contentOf(twin) !== contentOf(value)) return { key, line: value.line };
    earlier.set(spelling(key), value);
  }
  for (const child of node.items ?? earlier.values()) {
    const repeated = repeatedKey(child);
    if (repeated) return repeated;
  }
  return undefined;
}
