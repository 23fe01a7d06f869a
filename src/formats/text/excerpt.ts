import { textAt } from '../../base/pointer.js';
import { clip, reveal, revealPieces } from '../../base/reveal.js';
import type { Finding } from '../../model/report.js';
import { columnsOf, paint, type Style } from './style.js';

const CONTEXT = 60;
const LONGEST_EVIDENCE = 500;
const ESCAPES_SHOWN = 3;
const GUTTER = '  │ ';

/** On one line, with long runs of hidden characters and of padding counted instead of spelt out. */
function condense(text: string): string {
  const pieces = revealPieces(text).map(({ text: piece, hidden }) => {
    const escapes = hidden ? piece.split(/(?=\\)/) : [];
    if (escapes.length > ESCAPES_SHOWN)
      return `${escapes.slice(0, ESCAPES_SHOWN).join('')}…(${escapes.length} hidden characters)`;
    return piece.replace(/[ \t\r\n]+/g, (blanks) => (blanks.length > 24 ? ` …(${blanks.length} blanks) ` : ' '));
  });
  return reveal(pieces.join(''));
}

function lead(text: string): string {
  return text.length <= CONTEXT ? text : `…${text.slice(-CONTEXT).replace(/^\S{0,20}\s|^[\udc00-\udfff]/, '')}`;
}

function trail(text: string): string {
  return clip(text, CONTEXT).replace(/\s\S{0,20}…$/, '…');
}

interface Cell {
  character: string;
  marked: boolean;
}

function rowsOf(cells: Cell[], width: number): Cell[][] {
  const rows: Cell[][] = [];
  let row: Cell[] = [];
  const widthOf = (some: Cell[]): number => some.reduce((sum, { character }) => sum + columnsOf(character), 0);
  for (const cell of cells) {
    row.push(cell);
    if (row.length * 2 <= width || widthOf(row) <= width) continue;
    const space = row.findLastIndex(({ character }) => character === ' ');
    const breaksAtSpace = space > row.length / 2;
    rows.push(row.slice(0, breaksAtSpace ? space : -1));
    row = row.slice(breaksAtSpace ? space + 1 : -1);
  }
  return [...rows, row].filter((cellsOfRow) => cellsOfRow.length > 0);
}

/** The evidence within its text, underlined as a compiler would. */
export function excerptLines(finding: Finding, catalog: unknown, { colors, width }: Style): string[] {
  const whole = finding.span && textAt(catalog, finding);
  const [before, after] =
    whole && finding.span ? [whole.slice(0, finding.span[0]), whole.slice(finding.span[1])] : ['', ''];
  const evidence = whole && finding.span ? whole.slice(...finding.span) : finding.evidence;
  const hasContext = Boolean(before.trim() || after.trim());
  const cellsOf = (text: string, marked: boolean): Cell[] => [...text].map((character) => ({ character, marked }));
  const cells = [
    ...cellsOf(condense(lead(before.trimStart())), false),
    ...cellsOf(clip(condense(evidence), LONGEST_EVIDENCE), hasContext),
    ...cellsOf(condense(trail(after.trimEnd())), false),
  ];
  return rowsOf(cells, width - GUTTER.length).flatMap((row) => {
    const carets = row.map(({ character, marked }) => (marked ? '^' : ' ').repeat(columnsOf(character)));
    const underline = carets.join('').trimEnd();
    const text = row.map(({ character }) => character).join('');
    return [text, ...(underline ? [paint(finding.severity, underline, colors)] : [])].map(
      (line) => colors.dim(GUTTER) + line,
    );
  });
}

/** In the notation of `git diff --word-diff`, which needs no colour. */
export function diffLines(diff: NonNullable<Finding['diff']>, { colors }: Style): string[] {
  const parts = diff.map(({ change, text }, index) => {
    const changed = clip(condense(text), LONGEST_EVIDENCE);
    if (change === 'removed') return colors.dim(`[-${changed}-]`);
    if (change === 'added') return colors.red(`{+${changed}+}`);
    if (index === 0) return condense(lead(text));
    if (index === diff.length - 1) return condense(trail(text));
    return condense(text.length > 2 * CONTEXT ? trail(text) + lead(text).slice(1) : text);
  });
  return [colors.dim(GUTTER) + parts.join('')];
}
