import { walkJson } from './json-lines.js';
import { toPointer } from './pointer.js';

export interface DuplicateKey {
  /** Of the member, so its last segment is the key. */
  pointer: string;
  /** Of its second use. */
  line: number;
}

function countKeys(parsed: unknown): number {
  let count = 0;
  for (const waiting = [parsed]; waiting.length > 0; ) {
    const value = waiting.pop();
    if (typeof value !== 'object' || value === null) continue;
    const members = Array.isArray(value) ? value : Object.values(value);
    if (members !== value) count += members.length;
    for (const member of members) if (typeof member === 'object') waiting.push(member);
  }
  return count;
}

/** A closing quote and a colon, or a comment that may hide the colon. It can count too many keys, but never too few. */
const KEY_END = /"\s*(?::|\/[/*])(?<![^\\]\\":)/g;

/**
 * The first key that an object has twice, which matters because parsers disagree on which value counts. `parsed` is
 * what `text` parses to. Counting keys clears nearly every text, at half the cost of walking it.
 */
export function findDuplicateKey(text: string, parsed: unknown): DuplicateKey | undefined {
  let written = 0;
  while (KEY_END.test(text)) written++;
  if (written === countKeys(parsed)) return undefined;

  const keysAtDepth: Set<string | number>[] = [];
  let duplicate: DuplicateKey | undefined;
  walkJson(text, (path, line) => {
    const key = path.at(-1) ?? '';
    const keys = keysAtDepth[path.length - 1] ?? new Set();
    keysAtDepth.splice(path.length - 1, Infinity, keys);
    if (keys.has(key)) duplicate = { pointer: toPointer(path), line };
    if (typeof key === 'string') keys.add(key);
    return duplicate;
  });
  return duplicate;
}
