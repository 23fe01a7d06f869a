import { fromPointer, type Segment } from './pointer.js';

function endOfString(text: string, opening: number): number {
  for (let quote = text.indexOf('"', opening + 1); quote !== -1; quote = text.indexOf('"', quote + 1)) {
    let backslashes = 0;
    while (text[quote - 1 - backslashes] === '\\') backslashes++;
    if (backslashes % 2 === 0) return quote + 1;
  }
  return text.length;
}

/**
 * Calls `visit` at each key, and at each string, object or array in an array, of a JSON text that parses, until it
 * returns true. It does without jsonc-parser, which would add 10 ms to the start of every audit of a saved catalog.
 */
export function walkJson(text: string, visit: (path: readonly Segment[], line: number) => unknown): void {
  const path: Segment[] = [];
  const token = /["{}[\],]|\/\/[^\r\n]*(?:[\r\n]|$)|\/\*.*?\*\//gs;
  let [line, newline, expectsKey] = [1, text.indexOf('\n'), false];
  while (token.test(text)) {
    const index = token.lastIndex - 1;
    const sign = text[index];
    if (sign === '/' || sign === '\n' || sign === '\r' || index === text.length - 1) continue;
    const step = path.at(-1);
    if (sign === '}' || sign === ']') path.pop();
    else if (sign === ',' && typeof step === 'number') path[path.length - 1] = step + 1;
    else if (sign === '"' || sign === '{' || sign === '[') {
      if (sign === '"') token.lastIndex = endOfString(text, index);
      const isKey = expectsKey && typeof step === 'string';
      if (isKey) {
        const key = text.slice(index + 1, token.lastIndex - 1);
        path[path.length - 1] = key.includes('\\') ? JSON.parse(`"${key}"`) : key;
      }
      for (; newline !== -1 && newline < index; newline = text.indexOf('\n', newline + 1)) line++;
      if ((isKey || typeof step === 'number') && visit(path, line)) return;
      if (sign !== '"') path.push(sign === '{' ? '' : 0);
    }
    expectsKey = sign === '{' || sign === ',';
  }
}

interface Wanted {
  line?: number;
  below: Map<string, Wanted>;
}

/** The line of each pointer in a JSON text that parses, or of its nearest ancestor. */
export function linesOf(text: string, pointers: readonly string[]): number[] {
  const root: Wanted = { below: new Map() };
  const trails = pointers.map((pointer) => {
    let wanted = root;
    return fromPointer(pointer).map((segment) => {
      const step: Wanted = wanted.below.get(segment) ?? { below: new Map() };
      wanted.below.set(segment, step);
      wanted = step;
      return step;
    });
  });
  const unseen = new Set(trails.flat());
  const wantedAtDepth: (Wanted | undefined)[] = [root];
  if (root.below.size > 0) {
    walkJson(text, (path, line) => {
      const wanted = wantedAtDepth[path.length - 1]?.below.get(String(path.at(-1)));
      wantedAtDepth[path.length] = wanted;
      if (wanted) wanted.line = line;
      return wanted && unseen.delete(wanted) && unseen.size === 0;
    });
  }
  return trails.map((trail) => trail.findLast((step) => step.line)?.line ?? 1);
}
