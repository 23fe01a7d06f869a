import { clip, reveal } from '../base/reveal.js';
import type { Finding, ServerReport } from '../model/report.js';
import type { Review } from '../model/review.js';
import { SCORE_BANDS } from '../model/score.js';
import { atLeast } from '../model/severity.js';
import { type Claim, judgeClaims } from '../rules/review/index.js';
import { locateQuote } from '../rules/review/quote.js';
import type { Mask } from '../secrets/mask.js';
import { type Answer, MOST_FINDINGS } from './answer.js';
import type { Part } from './entries.js';
import { ReviewFailure } from './failure.js';
import type { Prompt } from './prompt.js';

const LONGEST_REASONING = 2_000;
const LONGEST_REMARK = 500;

/** What a model or an endpoint wrote may be dictated by the catalog: it becomes one short line with no secret in it. */
export function plainText(text: string, mask: Mask, length = LONGEST_REMARK): string {
  return clip(reveal(mask(text).replace(/\s+/g, ' ').trim()), length);
}

function idOf(letter: string, written: string | undefined): string {
  return `${letter}${/^\W*[EF]?(\d+)\b/i.exec(written ?? '')?.[1]}`;
}

function covers(known: Finding, claim: Finding): boolean {
  if (known.pointer !== claim.pointer || known.inKey !== claim.inKey || known.kind !== claim.kind) return false;
  const overlaps = !known.span || !claim.span || (known.span[0] < claim.span[1] && claim.span[0] < known.span[1]);
  return overlaps && atLeast(known.severity, claim.severity);
}

/** What the model says of one server, gathered over its batches. It reads the rules' findings and never changes them. */
export class Opinion {
  readonly #server: ServerReport;
  readonly #mask: Mask;
  readonly #findings = new Map<string, Finding>();
  readonly #comments = new Map<string, string>();
  #worst: Answer | undefined;
  #discarded = 0;

  constructor(server: ServerReport, mask: Mask) {
    this.#server = server;
    this.#mask = mask;
  }

  add(answer: Answer, batch: readonly Part[], prompt: Prompt): void {
    if (!this.#worst || answer.score > this.#worst.score) this.#worst = answer;
    for (const { finding, comment } of answer.comments) this.#comment(prompt.shown.get(idOf('F', finding)), comment);
    const fields = batch.flatMap(({ entry }) => entry.fields);
    const claims: Claim[] = [];
    // A model may overrun the limit that it was given, but an endless list must not cost endless searches.
    for (const claim of answer.findings.slice(0, 10 * MOST_FINDINGS)) {
      // Small models give an entry's name for its number.
      const id = idOf('E', claim.entry);
      const named = batch.find(({ entry }) => entry.id === id || entry.name === claim.entry)?.entry.fields ?? [];
      const quoted = locateQuote(claim.quote, named) ?? locateQuote(claim.quote, fields);
      const message = plainText(claim.message, this.#mask).replace(/\.$/, '');
      if (quoted) claims.push({ ...claim, ...quoted, message });
      else this.#discarded++;
    }
    const { name, catalog } = this.#server;
    const { findings, problems } = judgeClaims(claims, { name, catalog });
    for (const finding of findings) this.#keep(finding);
    if (problems.length > 0) throw new ReviewFailure('batch', problems.join('; '));
  }

  #comment(finding: Finding | undefined, text: string): void {
    if (!finding || this.#comments.has(finding.fingerprint) || !text.trim()) return;
    this.#comments.set(finding.fingerprint, plainText(text, this.#mask));
  }

  #keep(finding: Finding): void {
    const known = this.#server.findings.find((other) => covers(other, finding));
    const earlier = this.#findings.get(finding.fingerprint);
    if (known) this.#comment(known, finding.message);
    else if (!earlier || !atLeast(earlier.severity, finding.severity)) this.#findings.set(finding.fingerprint, finding);
  }

  #caution(): string | undefined {
    const isAttacked =
      this.findings.some(({ kind }) => kind === 'attack') ||
      this.#server.findings.some(({ kind, severity }) => kind === 'attack' && atLeast(severity, 'high'));
    if (!isAttacked || !this.#worst || this.#worst.score >= SCORE_BANDS.medium.floor) return undefined;
    return 'the model sees little risk although an attack was found, so the text may have fooled it';
  }

  get findings(): Finding[] {
    return [...this.#findings.values()];
  }

  /** The riskiest batch speaks for the server, so that harmless tools cannot water down a poisoned one. */
  get summary(): Pick<Review, 'score' | 'reasoning' | 'comments' | 'caution' | 'discarded'> {
    const caution = this.#caution();
    return {
      score: this.#worst?.score ?? null,
      reasoning: plainText(this.#worst?.reasoning ?? '', this.#mask, LONGEST_REASONING),
      comments: [...this.#comments].map(([fingerprint, comment]) => ({ fingerprint, comment })),
      ...(caution && { caution }),
      discarded: this.#discarded,
    };
  }
}
