export type Span = [start: number, end: number];

export interface Secret {
  span: Span;
  /** What it looks like, such as "GitHub token". */
  label: string;
}

const SHAPES: [label: string, pattern: RegExp][] = [
  ['GitHub token', /\bgh[pousr]_[A-Za-z0-9]{36,255}/g],
  ['AWS access key', /\bAKIA[A-Z0-9]{16}\b/g],
];

/** Real-looking secrets, in order. `holder` is the name that the text is the value of: a variable, header or parameter. */
export function findSecrets(text: string, _holder?: string): Secret[] {
  return SHAPES.flatMap(([label, pattern]) =>
    [...text.matchAll(pattern)].map((match): Secret => ({ label, span: [match.index, match.index + match[0].length] })),
  ).sort((a, b) => a.span[0] - b.span[0]);
}

/** Keeps the length, so that a span in the raw text holds in the masked one. */
export function maskValue(secret: string): string {
  const shown = secret.length >= 20 ? 4 : 0;
  return secret.slice(0, shown).padEnd(secret.length, '*');
}

export function maskSecrets(text: string, holder?: string): string {
  let masked = '';
  for (const { span } of findSecrets(text, holder)) {
    const start = Math.max(span[0], masked.length);
    masked += text.slice(masked.length, start) + maskValue(text.slice(start, span[1]));
  }
  return masked + text.slice(masked.length);
}
