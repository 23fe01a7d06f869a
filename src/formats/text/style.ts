import type picocolors from 'picocolors';
import type { Severity } from '../../model/severity.js';

export type Colors = ReturnType<typeof picocolors.createColors>;

export interface Style {
  colors: Colors;
  /** In terminal columns. */
  width: number;
  /** Each fix that the report has printed so far, and how to refer to it. */
  fixesShown?: Map<string, string>;
}

export function paint(severity: Severity, text: string, colors: Colors): string {
  const color = { critical: colors.red, high: colors.red, medium: colors.yellow, low: colors.blue, info: colors.dim };
  return color[severity](severity === 'critical' ? colors.bold(text) : text);
}

const WIDE = /[\p{Script=Han}\p{Script=Hangul}\u3000-\u30ff\uff01-\uff60\p{Emoji_Presentation}]/u;

export function columnsOf(character: string): number {
  if (character < '\u0300') return 1;
  if (/\p{Mn}/u.test(character)) return 0;
  return WIDE.test(character) ? 2 : 1;
}

/** Breaks text that is already revealed at its spaces, and lines the rest up under the prefix. */
export function wrap(prefix: string, text: string, width: number): string[] {
  const lines = [''];
  for (const word of text.split(' ')) {
    const line = lines.at(-1) ?? '';
    if (line && prefix.length + line.length + 1 + word.length > width) lines.push(word);
    else lines[lines.length - 1] = line ? `${line} ${word}` : word;
  }
  return lines.map((line, index) => (index === 0 ? prefix : ' '.repeat(prefix.length)) + line);
}
