import type { ParseError } from 'jsonc-parser';
import { MAX_DEPTH } from './limits.js';
import { isObject } from './object.js';
import { INVISIBLE } from './reveal.js';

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

/** How many levels can be indented before the blanks outweigh the content twice over. Infinity for ordinary data. */
function levelsToIndent(root: unknown): number {
  const blanksByLevel: number[] = [];
  let allowance = 65_536;
  const measure = (value: unknown, level: number): void => {
    allowance += 2 * (typeof value === 'string' ? value.length + 3 : 2);
    blanksByLevel[level] = (blanksByLevel[level] ?? 0) + 2 * level;
    if (Array.isArray(value)) for (const element of value) measure(element, level + 1);
    else if (isObject(value)) {
      for (const key in value) {
        allowance += 2 * (key.length + 3);
        measure(value[key], level + 1);
      }
    }
  };
  measure(root, 0);
  for (const [level, blanks] of blanksByLevel.entries()) {
    allowance -= blanks;
    if (allowance < 0) return level - 1;
  }
  return Infinity;
}

const escapeUnit = (unit: string): string => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`;

function withHiddenEscaped(json: string): string {
  return json.replace(/[^\n -~]+/g, (run) => run.replace(INVISIBLE, (hidden) => hidden.replace(/./gs, escapeUnit)));
}

/** Indented JSON that is safe to print, and at most about three times its compact size however deep it is. */
export function stringifyJson(value: unknown): string {
  const levels = levelsToIndent(value);
  // Made in pieces, because each step on the whole text would hold another copy of it.
  const pieces: string[] = [];
  const add = (part: unknown, levelsLeft: number, margin: string): void => {
    const isList = Array.isArray(part);
    const isOpened = levelsLeft > 0 && (isList || isObject(part));
    const members = isOpened ? Object.entries(part).filter(([, member]) => isList || member !== undefined) : [];
    for (const [at, [key, member]] of members.entries()) {
      pieces.push(`${at > 0 ? ',' : isList ? '[' : '{'}${margin}  ${isList ? '' : `${stringifyLine(key)}: `}`);
      add(member, levelsLeft - 1, `${margin}  `);
    }
    if (members.length > 0) pieces.push(margin + (isList ? ']' : '}'));
    else if (levels !== Infinity) pieces.push(stringifyLine(part ?? null));
    else pieces.push(withHiddenEscaped(JSON.stringify(part ?? null, null, 2).replaceAll('\n', margin)));
  };
  add(value, levels === Infinity ? 2 : levels, '\n');
  return [...pieces, '\n'].join('');
}

/** Compact JSON that is safe to print, for a line of a log. It has no newline. */
export function stringifyLine(value: unknown): string {
  return withHiddenEscaped(JSON.stringify(value));
}
