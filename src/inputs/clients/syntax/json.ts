import { printParseErrorCode, visit } from 'jsonc-parser';
import { DEEPEST, type Node, syntaxError, tooDeep } from './node.js';

const CAUSES: Record<string, string> = {
  InvalidSymbol: 'text outside straight double quotes',
  InvalidEscapeCharacter: 'a backslash that escapes nothing (write \\\\ in a Windows path)',
  InvalidUnicode: 'a \\u with no four hex digits (write \\\\ in a Windows path)',
  InvalidCharacter: 'a control character inside a string',
  UnexpectedEndOfString: 'a string that is not closed',
  UnexpectedEndOfComment: 'a comment that is not closed',
  EndOfFileExpected: 'more text after the end',
};

function causeOf(code: string): string {
  return CAUSES[code] ?? code.replace(/(?<=[a-z])(?=[A-Z])/g, ' ').toLowerCase();
}

/** Comments and trailing commas are allowed. */
export function parseJson(text: string): Node {
  const top: Node = { line: 1, items: [] };
  const open = [top];
  let key = { name: '', line: 1 };

  function add(node: Node): void {
    const parent = open.at(-1);
    parent?.items?.push(node);
    parent?.members?.push([key.name, node]);
  }

  function begin(row: number, content: Pick<Node, 'items' | 'members'>): void {
    if (open.length > DEEPEST) throw tooDeep(row + 1);
    const node = { line: open.at(-1)?.members ? key.line : row + 1, ...content };
    add(node);
    open.push(node);
  }

  visit(
    text,
    {
      onObjectBegin: (_offset, _length, row) => begin(row, { members: [] }),
      onArrayBegin: (_offset, _length, row) => begin(row, { items: [] }),
      onObjectEnd: () => open.pop(),
      onArrayEnd: () => open.pop(),
      onObjectProperty(name, _offset, _length, row) {
        key = { name, line: row + 1 };
      },
      onLiteralValue(value, offset, length, row) {
        if (typeof value === 'string') add({ line: row + 1, text: value, isString: true });
        else add({ line: row + 1, ...(value !== null && { text: text.slice(offset, offset + length) }) });
      },
      onError(code, _offset, _length, row) {
        throw syntaxError('JSON', row + 1, causeOf(printParseErrorCode(code)));
      },
    },
    { allowTrailingComma: true, allowEmptyContent: true },
  );
  return top.items?.[0] ?? { line: 1 };
}
