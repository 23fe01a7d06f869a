import { createRequire } from 'node:module';
import type * as Toml from 'toml-eslint-parser';
import { DEEPEST, type Node, syntaxError, tooDeep } from './node.js';

export function parseToml(text: string): Node {
  // Few configs are TOML, and loading the parser would slow the start for all the others.
  const toml: typeof Toml = createRequire(import.meta.url)('toml-eslint-parser');
  const children = new Map<Node, Map<string | number, Node>>();

  /** The node that these keys lead to. Whatever is missing on the way is made on this line. */
  function nodeAt(start: Node, keys: (string | number)[], line: number): Node {
    return keys.reduce((parent, key) => {
      const known = children.get(parent) ?? new Map<string | number, Node>();
      const child = known.get(key) ?? { line };
      if (known.has(key)) return child;
      children.set(parent, known.set(key, child));
      if (typeof key === 'string') parent.members ??= [];
      else parent.items ??= [];
      parent.members?.push([String(key), child]);
      parent.items?.push(child);
      return child;
    }, start);
  }

  function fill(parent: Node, keys: (string | number)[], source: Toml.AST.TOMLNode, outerDepth: number): void {
    const [line, depth] = [source.loc.start.line, outerDepth + keys.length];
    if (depth > DEEPEST) throw tooDeep(line);
    const node = nodeAt(parent, keys, line);
    if (source.type === 'TOMLValue') {
      const text = 'datetime' in source ? source.datetime : String('bigint' in source ? source.bigint : source.value);
      Object.assign(node, { text, isString: source.kind === 'string' });
    } else if (source.type === 'TOMLArray') {
      node.items = [];
      for (const [index, element] of source.elements.entries()) fill(node, [index], element, depth);
    } else if ('body' in source) {
      node.members ??= [];
      for (const part of source.body) {
        if (part.type === 'TOMLKeyValue') fill(node, toml.getStaticTOMLValue(part.key), part.value, depth);
        else fill(node, part.type === 'TOMLTable' ? part.resolvedKey : [], part, depth);
      }
    }
  }

  const root: Node = { line: 1 };
  try {
    fill(root, [], toml.parseTOML(text, { tomlVersion: 'latest' }), 0);
  } catch (error) {
    // The parser runs out of stack on these before our own limit is met.
    if (error instanceof RangeError) throw new Error(`a value is too long, or more than ${DEEPEST} levels deep`);
    throw error instanceof toml.ParseError ? syntaxError('TOML', error.lineNumber, error.message.toLowerCase()) : error;
  }
  return root;
}
