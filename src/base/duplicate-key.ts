import { createRequire } from 'node:module';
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
const KEY_END = /"(?<![^\\]\\")\s*(?::|\/[/*])/g;

/**
 * The first key that an object has twice, which matters because parsers disagree on which value counts. `parsed` is
 * what `text` parses to. Counting keys clears nearly every text, so the slow parser is seldom loaded.
 */
export function findDuplicateKey(text: string, parsed: unknown): DuplicateKey | undefined {
  let written = 0;
  while (KEY_END.test(text)) written++;
  if (written === countKeys(parsed)) return undefined;

  const { createScanner }: typeof import('jsonc-parser') = createRequire(import.meta.url)('jsonc-parser');
  // The library's own `visit` recurses, and so fails on deep nesting.
  const scanner = createScanner(text, true);
  const open: { keys?: Set<string>; at: string | number }[] = [];
  let lastString = '';
  for (scanner.scan(); scanner.getTokenOffset() < text.length; scanner.scan()) {
    const token = text[scanner.getTokenOffset()];
    const parent = open.at(-1);
    if (token === '"') lastString = scanner.getTokenValue();
    else if (token === '{') open.push({ keys: new Set(), at: '' });
    else if (token === '[') open.push({ at: 0 });
    else if (token === '}' || token === ']') open.pop();
    else if (token === ',' && typeof parent?.at === 'number') parent.at++;
    else if (token === ':' && parent?.keys) {
      parent.at = lastString;
      if (parent.keys.has(lastString)) {
        return { pointer: toPointer(open.map(({ at }) => at)), line: scanner.getTokenStartLine() + 1 };
      }
      parent.keys.add(lastString);
    }
  }
  return undefined;
}
