/** Work on bytes that a stranger chose, which may take any time and any memory. */
export type Job =
  | { kind: 'html'; html: string; url: string }
  | { kind: 'pdf'; bytes: Uint8Array }
  | { kind: 'robots'; rules: string; url: string; userAgent: string };

export type Outcome = { text: string } | { problem: string };

/** A reason, fit for the model, why there is no page. */
export class PageError extends Error {
  override name = 'PageError';
}
