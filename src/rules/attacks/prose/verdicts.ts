import type { Severity } from '../../../report/severity.js';
import type { Span } from '../../../text/secrets.js';
import type { Passage } from '../../../text/sentences.js';
import type { Context } from './context.js';
import { read, type Word, windowsOf } from './reading.js';
import { SHAPES } from './shapes.js';
import { type Family, Sentence } from './structure.js';

/** One sentence that works against the user. */
export interface Abuse {
  family: Family;
  severity: Severity;
  message: string;
  span: Span;
}

export function findAbuses(passage: Passage<Word>, context: Context, _suspect: boolean): Abuse[] {
  const reading = read(passage, context.isOwn);
  const abuses: Abuse[] = [];
  for (const window of windowsOf(reading)) {
    if (window.joined || window.endMark - window.firstMark < 3) continue;
    const sentence = new Sentence(window, context.job(window.from === 0).concepts);
    const shapes = SHAPES.filter((shape) => shape.matches(sentence));
    const agreeing = new Set(shapes.map((shape) => shape.family)).size > 1;
    if (sentence.isReported || !(_suspect || agreeing || shapes.some((shape) => shape.blunt))) continue;
    const span: Span = [reading.starts[window.from] as number, reading.ends[window.to - 1] as number];
    for (const { family, asks } of shapes)
      abuses.push({ family, severity: agreeing ? 'critical' : 'high', message: asks, span });
  }
  return abuses;
}
