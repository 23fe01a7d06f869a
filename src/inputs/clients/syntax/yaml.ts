import { createRequire } from 'node:module';
import type * as Yaml from 'yaml';
import { DEEPEST, type Node, syntaxError, tooDeep } from './node.js';

/** How many values and characters aliases may add to a file. */
const ALIAS_BUDGET = 1_000_000;

interface Measured {
  node: Node;
  size: number;
  height: number;
}

export function parseYaml(text: string): Node {
  // Few configs are YAML, and loading the parser would slow the start for all the others.
  const yaml: typeof Yaml = createRequire(import.meta.url)('yaml');
  const lineCounter = new yaml.LineCounter();
  const lineAt = (offset: number): number => Math.max(1, lineCounter.linePos(offset).line);

  /** The parser is fed by hand, so that it stops at the limit instead of building all the levels first. */
  function* tokens(): Generator<Yaml.CST.Token> {
    const parser = new yaml.Parser(lineCounter.addNewLine);
    lineCounter.addNewLine(0);
    for (const lexeme of new yaml.Lexer().lex(text)) {
      for (const token of parser.next(lexeme)) {
        yield token;
        // Only the first error is told, and a file can hold a million.
        if (token.type === 'error') return;
      }
      // The stack also holds the document and the outermost value.
      if (parser.stack.length > DEEPEST + 2) throw tooDeep(lineAt(parser.offset));
    }
    yield* parser.end();
  }

  // The check for unique keys takes quadratic time.
  const [document, another] = new yaml.Composer({ uniqueKeys: false }).compose(tokens(), true, text.length);
  const [error] = document?.errors ?? [];
  if (error) throw syntaxError('YAML', lineAt(error.pos[0]), causeOf(error));
  if (another) throw syntaxError('YAML', lineAt(another.range[0]), 'more than one document');

  const anchors = new Map<string, Measured>();
  let aliased = 0;

  function follow(name: string, line: number, depth: number): Measured {
    const anchored = anchors.get(name);
    if (!anchored) throw syntaxError('YAML', line, 'an alias with no finished anchor before it');
    if (depth + anchored.height > DEEPEST) throw tooDeep(line);
    aliased += anchored.size;
    if (aliased > ALIAS_BUDGET) throw new Error(`aliases add more than a million characters by line ${line}`);
    return anchored;
  }

  function convert(source: unknown, depth: number, fallbackLine: number): Measured {
    if (!yaml.isNode(source)) return { node: { line: fallbackLine }, size: 1, height: 0 };
    const line = lineAt(source.range?.[0] ?? 0);
    if (depth > DEEPEST) throw tooDeep(line);
    if (yaml.isAlias(source)) return follow(source.source, line, depth);
    const result: Measured = { node: { line }, size: 1, height: 0 };
    const child = (value: unknown): Node => {
      const { node, size, height } = convert(value, depth + 1, line);
      result.size += size;
      result.height = Math.max(result.height, height + 1);
      return node;
    };
    if (yaml.isSeq(source)) result.node.items = source.items.map(child);
    else if (yaml.isMap(source)) {
      result.node.members = merged(source.items.map((pair) => [child(pair.key), child(pair.value)]));
    } else if (source.value !== null) {
      const isString = typeof source.value === 'string';
      result.node = { line, isString, text: isString ? String(source.value) : (source.source ?? '') };
      result.size += result.node.text?.length ?? 0;
    }
    if (source.anchor) anchors.set(source.anchor, result);
    return result;
  }
  return convert(document?.contents, 0, 1).node;
}

/** Applies `<<` keys: a map's own members win, then the earlier of the merged maps. */
function merged(pairs: [key: Node, value: Node][]): [string, Node][] {
  const own = pairs
    .filter(([key]) => key.text !== '<<')
    .map(([key, value]): [string, Node] => [
      key.text ?? '',
      value.text === undefined ? { ...value, line: key.line } : value,
    ]);
  const names = new Set(own.map(([name]) => name));
  const inherited = pairs
    .filter(([key]) => key.text === '<<')
    .flatMap(([, value]) => value.items ?? [value])
    .flatMap((map) => map.members ?? [])
    .filter(([name]) => !names.has(name) && names.add(name));
  return [...inherited, ...own];
}

/** Some of the parser's messages end by quoting the file. */
function causeOf({ message }: Yaml.YAMLError): string {
  return message.replace(/: .*/s, '').replace(/^./, (first) => first.toLowerCase());
}
