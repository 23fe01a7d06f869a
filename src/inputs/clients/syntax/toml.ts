import { parse, TomlError } from 'smol-toml';
import { DEEPEST, type Node, syntaxError, tooDeep } from './node.js';

const TOKEN =
  /#.*|"""(?:[^"\\]|\\.|\\\r?\n|"(?!""))*"{3,5}|'''[\s\S]*?'{3,5}|"(?:[^"\\]|\\.)*"|'[^']*'|[\n[\]{}=,.]|[^\s#"'[\]{}=,.]+/g;

/** The line on which each key or item first appears. */
interface Outline {
  line: number;
  depth: number;
  below: Map<string, Outline>;
  /** For an array of tables: the latest, which later headers refer to. */
  latest?: Outline;
}

function step(outline: Outline, key: string, line: number): Outline {
  if (outline.depth >= DEEPEST) throw tooDeep(line);
  const next = outline.below.get(key) ?? { line, depth: outline.depth + 1, below: new Map() };
  outline.below.set(key, next);
  return next;
}

function keyOf(token: string): string {
  return /^["']/.test(token) ? String(parse(`key = ${token}`).key) : token;
}

/** The parser keeps no positions, so this walks the text again. It relies on the text being valid. */
function outlineOf(text: string): Outline {
  const root: Outline = { line: 1, depth: 0, below: new Map() };
  const open: { outline: Outline; isArray: boolean }[] = [];
  let table = root;
  let current = root;
  let expects: 'key' | 'header' | 'item' | 'value' = 'key';
  let line = 1;
  let previous = '';
  for (const [token] of text.matchAll(TOKEN)) {
    const inner = open.at(-1);
    if (token === '\n') {
      line++;
      if (!inner) [expects, current] = ['key', table];
    } else if (token === '.' || token.startsWith('#')) continue;
    else if (expects === 'header') {
      if (token !== '[' && token !== ']') current = step(current.latest ?? current, keyOf(token), line);
      if (token === ']' && previous === ']') current.latest = step(current, String(current.below.size), line);
      if (token === ']') table = previous === ']' ? (current.latest ?? current) : current;
    } else if (token === '[' && expects === 'key') [expects, current] = ['header', root];
    else if (token === ']' || token === '}') {
      open.pop();
      expects = 'value';
    } else if (token === ',' && inner) [expects, current] = [inner.isArray ? 'item' : 'key', inner.outline];
    else if (token === '=') expects = 'value';
    else if (expects === 'key') current = step(current, keyOf(token), line);
    else {
      if (expects === 'item') current = step(current, String(current.below.size), line);
      if (token === '[' || token === '{') open.push({ outline: current, isArray: token === '[' });
      expects = token === '[' ? 'item' : token === '{' ? 'key' : 'value';
      line += token.split('\n').length - 1;
    }
    previous = token;
  }
  return root;
}

function convert(value: unknown, outline: Outline | undefined, fallbackLine: number, depth: number): Node {
  const line = outline?.line ?? fallbackLine;
  if (depth > DEEPEST) throw tooDeep(line);
  if (typeof value !== 'object' || value === null) {
    return { line, text: String(value), isString: typeof value === 'string' };
  }
  if (value instanceof Date) return { line, text: value.toISOString() };
  const members = Object.entries(value).map(([key, inner]): [string, Node] => [
    key,
    convert(inner, outline?.below.get(key), line, depth + 1),
  ]);
  return Array.isArray(value) ? { line, items: members.map(([, item]) => item) } : { line, members };
}

export function parseToml(text: string): Node {
  try {
    return convert(parse(text, { maxDepth: DEEPEST, integersAsBigInt: 'asNeeded' }), outlineOf(text), 1, 0);
  } catch (error) {
    if (!(error instanceof TomlError)) throw error;
    // The rest of the message quotes the file, which may hold a secret.
    const cause = error.message.split('\n')[0]?.replace('Invalid TOML document: ', '') ?? '';
    throw cause.includes('nested') ? tooDeep(error.line) : syntaxError('TOML', error.line, cause);
  }
}
