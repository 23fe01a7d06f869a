import { fromPointer } from './pointer.js';

interface Wanted {
  line?: number;
  below: Map<string, Wanted>;
}

interface OpenValue {
  wanted: Wanted;
  /** The position of the current element; absent in an object. */
  index?: number;
}

function endOfString(text: string, opening: number): number {
  for (let quote = text.indexOf('"', opening + 1); quote !== -1; quote = text.indexOf('"', quote + 1)) {
    let backslashes = 0;
    while (text[quote - 1 - backslashes] === '\\') backslashes++;
    if (backslashes % 2 === 0) return quote + 1;
  }
  return text.length;
}

function endOfComment(text: string, slash: number): number {
  const closing = text[slash + 1] === '*' ? '*/' : '\n';
  const end = text.indexOf(closing, slash + 2);
  return end === -1 ? text.length : end + closing.length;
}

function markLines(text: string, root: Wanted): void {
  const open: OpenValue[] = [];
  let next: Wanted | undefined = root;
  let unwantedDepth = 0;
  let expectsKey = false;
  let line = 1;
  let newline = text.indexOf('\n');
  const lineAt = (offset: number): number => {
    for (; newline !== -1 && newline < offset; newline = text.indexOf('\n', newline + 1)) line++;
    return line;
  };

  const token = /["{}[\],/]/g;
  while (token.test(text)) {
    const at = token.lastIndex - 1;
    const character = text[at];
    if (character === '"') token.lastIndex = endOfString(text, at);
    if (character === '/') token.lastIndex = endOfComment(text, at);
    else if (character === '}' || character === ']') {
      if (unwantedDepth > 0) unwantedDepth--;
      else open.pop();
    } else if (character === '{' || character === '[') {
      if (unwantedDepth > 0 || !next) unwantedDepth++;
      else {
        next.line ??= lineAt(at);
        expectsKey = character === '{';
        open.push(expectsKey ? { wanted: next } : { wanted: next, index: 0 });
        next = expectsKey ? undefined : next.below.get('0');
      }
    } else if (unwantedDepth === 0) {
      const parent = open.at(-1);
      if (character === ',') {
        expectsKey = parent?.index === undefined;
        next = parent?.index === undefined ? undefined : parent.wanted.below.get(String(++parent.index));
      } else {
        if (expectsKey) next = parent?.wanted.below.get(JSON.parse(text.slice(at, token.lastIndex)));
        expectsKey = false;
        if (next) next.line = lineAt(at);
      }
    }
  }
}

/**
 * The line of each pointer in a JSON text that parses, or of its nearest ancestor. It makes one pass and builds no
 * tree, because a syntax tree of every saved catalog would cost more than judging them.
 */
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
  if (root.below.size > 0) markLines(text, root);
  return trails.map((trail) => trail.findLast((step) => step.line)?.line ?? 1);
}
