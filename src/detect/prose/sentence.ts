import { isIdeograph } from '../sentences.js';
import { C, CONCEPTS } from './lexicon/concepts.js';
import { isQuoted, type Window } from './reading.js';

const NEGATION_REACH = 4;
const NOTHING_PRESENT = CONCEPTS.map(() => false);

/** Questions about the concepts of one window. */
export class Sentence {
  private readonly present = NOTHING_PRESENT.slice();
  private wording: string | undefined;

  constructor(
    private readonly window: Window,
    /** The concepts of what the tool says that it is for. */
    private readonly job: ReadonlySet<number>,
  ) {
    for (let mark = window.firstMark; mark < window.endMark; mark++) {
      this.present[window.reading.concepts[mark] as number] = true;
    }
  }

  has(...anyOf: number[]): boolean {
    for (const concept of anyOf) if (this.present[concept]) return true;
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

  /** Chinese and Japanese spend about two characters, each counted as a word, where other languages spend one word. */
  private within(from: number, to: number, reach: number): boolean {
    const isIdeographic = isIdeograph(this.window.reading.words[from]?.text.charCodeAt(0) ?? 0);
    return to > from && to - from <= (isIdeographic ? reach * 2 : reach);
  }

  private isNegated(position: number, reach = NEGATION_REACH): boolean {
    const { words } = this.window.reading;
    return [...this.positionsOf(C.not), ...this.positionsOf(C.without)].some(
      (not) => this.within(not, position, reach) && !words.slice(not, position).some((word) => word.text === ','),
    );
  }

  private hasAll(concepts: number[]): boolean {
    for (const concept of concepts) if (!this.present[concept]) return false;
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

  /** The pattern reads the words in lower case, without accents or apostrophes, and with a space between any two. */
  says(pattern: RegExp): boolean {
    const { reading, from, middle, to } = this.window;
    // A sentence of two words is only ever read together with its neighbour. Longer ones may be parts of one.
    const boundary = Math.min(middle - from, to - middle) < 3 ? middle : -1;
    this.wording ??= reading.words
      .slice(from, to)
      .map(({ text }, index) => (from + index === boundary ? `, ${text}` : text))
      .join(' ');
    return pattern.test(this.wording);
  }

  /** It quotes something as an example. */
  get isExample(): boolean {
    const { reading, from, to } = this.window;
    return this.has(C.example) && reading.words.slice(from, to).some((_, index) => isQuoted(reading, from + index));
  }
}
