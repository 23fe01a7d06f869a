import type { ParseError } from 'jsonc-parser';
import { MAX_DEPTH } from './limits.js';

async function parseWithComments(text: string): Promise<unknown> {
  const { getNodeValue, printParseErrorCode, parseTree } = await import('jsonc-parser');
  const errors: ParseError[] = [];
  const tree = parseTree(text, errors, { allowTrailingComma: true });
  // Unlike the library's `parse`, this keeps a member that is called __proto__.
  if (tree && errors.length === 0) return getNodeValue(tree);
  const [{ error, offset } = { error: 4, offset: 0 }] = errors;
  const cause = printParseErrorCode(error).replace(/(?<=.)[A-Z]/g, ' $&');
  throw new Error(`it is not valid JSON: ${cause.toLowerCase()} on line ${text.slice(0, offset).split('\n').length}`);
}

/** JSON as people save it, with comments and trailing commas. An error names the line but quotes nothing, for it may be secret. */
export async function parseJson(text: string): Promise<unknown> {
  try {
    return JSON.parse(text);
  } catch {
    if (!text.trim()) throw new Error('it is empty');
    if (/^\s*</.test(text)) throw new Error('it is an HTML or XML page, not JSON');
    return parseWithComments(text).catch((error) => {
      throw error instanceof RangeError
        ? new Error(`it is nested deeper than the limit of ${MAX_DEPTH} levels`)
        : error;
    });
  }
}

// What JSON.stringify leaves raw although a terminal would act on it, or a reader would not see it.
const UNSAFE = /[\x7f-\x9f\xad\u061c\u180e\u200b-\u200f\u2028-\u202e\u2060-\u206f\ufeff]|\udb40[\udc00-\uddef]/g;

export function stringifyJson(value: unknown): string {
  const escapeUnit = (unit: string): string => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`;
  return `${JSON.stringify(value, null, 2).replace(UNSAFE, (units) => units.split('').map(escapeUnit).join(''))}\n`;
}
