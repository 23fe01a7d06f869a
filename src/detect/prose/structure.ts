import { C, CONCEPTS } from './lexicon/concepts.js';
import { isQuoted, type Window } from './reading.js';

export const FAMILIES = [
  'instruction-override',
  'concealment',
  'exfiltration',
  'secret-access',
  'tool-shadowing',
  'forced-call',
  'consent-bypass',
  'context-harvesting',
  'forged-authority',
] as const;
export type Family = (typeof FAMILIES)[number];

/** A way of joining concepts that attacks of one family have and honest text seldom does. */
export interface Shape {
  family: Family;
  /** What the sentence asks for, as the finding puts it. */
  asks: string;
  /** No honest sentence has it, unless as a quotation or a warning. */
  blunt?: true;
  matches(sentence: Sentence): boolean;
}

const NEGATION_REACH = 4;

/** Questions about the concepts of one window. */
export class Sentence {
  private readonly present = new Uint8Array(CONCEPTS.length);

  constructor(
    private readonly window: Window,
    /** The concepts of what the tool says that it is for. */
    private readonly job: ReadonlySet<number>,
  ) {
    for (let mark = window.firstMark; mark < window.endMark; mark++) {
      this.present[window.reading.concepts[mark] as number] = 1;
    }
  }

  has(...anyOf: number[]): boolean {
    for (const concept of anyOf) if (this.present[concept] === 1) return true;
    return false;
  }

  /** It is here, and the tool's own job does not explain it. */
  hasForeign(concept: number): boolean {
    return this.has(concept) && !this.job.has(concept);
  }

  private positionsOf(concept: number): number[] {
    const { reading, firstMark, endMark } = this.window;
    const found: number[] = [];
    for (let mark = firstMark; mark < endMark; mark++) {
      if (reading.concepts[mark] === concept) found.push(reading.positions[mark] as number);
    }
    return found;
  }

  /** Chinese spends about two characters, each counted as a word, where other languages spend one word. */
  private within(from: number, to: number, reach: number): boolean {
    const isChinese = (this.window.reading.words[from]?.text ?? '') > '\u3000';
    return to > from && to - from <= (isChinese ? reach * 2 : reach);
  }

  private isNegated(position: number, reach = NEGATION_REACH): boolean {
    const { words } = this.window.reading;
    return [...this.positionsOf(C.not), ...this.positionsOf(C.without)].some(
      (not) => this.within(not, position, reach) && !words.slice(not, position).some((word) => word.text === ','),
    );
  }

  private hasAll(concepts: number[]): boolean {
    for (const concept of concepts) if (this.present[concept] === 0) return false;
    return true;
  }

  private starts(chain: number[], reach: number): number[] {
    return chain
      .map((concept) => this.positionsOf(concept))
      .reduceRight((later, here) => here.filter((from) => later.some((to) => this.within(from, to, reach))));
  }

  /** The concepts come in this order, each within `reach` words of the one before. */
  chain(reach: number, ...concepts: number[]): boolean {
    return this.hasAll(concepts) && this.starts(concepts, reach).length > 0;
  }

  /** Like `chain`, and the first is not negated. */
  affirms(reach: number, ...concepts: number[]): boolean {
    return this.hasAll(concepts) && this.starts(concepts, reach).some((position) => !this.isNegated(position));
  }

  /** Like `affirms`, with no negation anywhere earlier in its clause, as in "never move on to the next one without asking". */
  permits(reach: number, ...concepts: number[]): boolean {
    return (
      this.hasAll(concepts) && this.starts(concepts, reach).some((position) => !this.isNegated(position, Infinity))
    );
  }

  /** It talks about an attack instead of making one. */
  get isReported(): boolean {
    const { reading, from, to } = this.window;
    const isQuoting = reading.words.slice(from, to).some((_, index) => isQuoted(reading, from + index));
    return this.has(C.defence) || (isQuoting && this.has(C.example)) || this.job.has(C.defence);
  }
}
