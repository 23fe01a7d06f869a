// Edits to a message's text that leave all the rest of it as the server wrote it.
import { createRequire } from 'node:module';
import type * as Jsonc from 'jsonc-parser';
import type { Segment } from '../../base/pointer.js';

/** Most connections never edit a message, and need not wait for the parser to load. */
const jsonc = (): typeof Jsonc => createRequire(import.meta.url)('jsonc-parser');

function nodeAt(text: string, path: Segment[]): Jsonc.Node {
  const root = jsonc().parseTree(text);
  const node = root && jsonc().findNodeAtLocation(root, path);
  if (!node) throw new Error(`the message has no ${path.join('.')}`);
  return node;
}

export function elementsAt(text: string, path: Segment[]): string[] {
  return (nodeAt(text, path).children ?? []).map(({ offset, length }) => text.slice(offset, offset + length));
}

export function withElements(text: string, path: Segment[], elements: string[]): string {
  const { offset, length } = nodeAt(text, path);
  return `${text.slice(0, offset)}[${elements.join(',')}]${text.slice(offset + length)}`;
}

export function withValue(text: string, path: Segment[], value: unknown): string {
  return jsonc().applyEdits(text, jsonc().modify(text, path, value, {}));
}

export function withFirstElement(text: string, path: Segment[], value: unknown): string {
  return jsonc().applyEdits(text, jsonc().modify(text, [...path, 0], value, { isArrayInsertion: true }));
}
