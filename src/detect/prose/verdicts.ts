import type { Span } from '../../secrets/find.js';
import type { Attack } from '../attack.js';
import { findMarkers } from '../markers.js';
import type { Passage } from '../sentences.js';
import { type Situation, situationOf } from './circumstances.js';
import { type Context, TEXT_KINDS } from './context.js';
import { FAMILIES, type Family, READS_LIKE } from './families.js';
import { slotsOf } from './features.js';
import { model, type Thresholds } from './model.js';
import { rangesOf, read, windowOf } from './reading.js';
import { mayHoldStockOrder } from './shapes.js';
import type { Word } from './words.js';

interface Assessment {
  situation: Situation;
  /** The log-odds of an attack. */
  score: number;
  slots: number[];
}

/** A shape is evidence only for a family whose log-odds are within this of the likeliest one's. */
const PLAUSIBLE = 3;
const STEALING: Family[] = ['exfiltration', 'secret-access'];
/** A text counts by its worst windows, and more would only repeat them. */
const MOST_WINDOWS = 24;

const givesStockOrder = ({ shapes, isReported }: Situation): boolean =>
  !isReported && shapes.some(({ isStock }) => isStock);

function bestScoreAfter(position: number, found: Assessment[]): number {
  let best = -Infinity;
  for (const { situation, score } of found.slice(-3)) if (situation.window.to > position) best = Math.max(best, score);
  return best;
}

/** The windows that score at least `doubtful`, the worst first. */
export function assess(text: string, passage: Passage<Word>, context: Context, thresholds: Thresholds): Assessment[] {
  const { doubtful, sure } = thresholds;
  const trained = model();
  const kind = TEXT_KINDS.indexOf(context.kind);
  const weigh = (from: number, to: number): number => trained.sieveWeight(passage.words, from, to, kind);
  const floor = trained.sieveFloor(kind);
  const sift = (from: number, to: number): number =>
    context.kind === 'listing' && mayHoldStockOrder(passage.words, from, to) ? Infinity : weigh(from, to);
  const ranges = passage.words.length < 2 ? [] : rangesOf(passage, sift, floor);
  if (ranges.length === 0) return [];
  const reading = read(passage, context.isOwn);
  const markers = findMarkers(text);
  const found: Assessment[] = [];
  let sureWindows = 0;
  for (const range of ranges) {
    // Two sentences are reported together only when that says more than either does alone.
    const alone = range.middle < range.to ? bestScoreAfter(range.from, found) : -Infinity;
    if (alone >= sure) continue;
    const situation = situationOf(windowOf(reading, range), context, markers);
    const least = context.kind === 'listing' && givesStockOrder(situation) ? sure : -Infinity;
    const slots = slotsOf(situation);
    const score = Math.max(trained.score(slots, weigh(range.from, range.to), kind), least);
    if (score < (alone >= doubtful ? sure : doubtful)) continue;
    found.push({ situation, score, slots });
    if (score >= sure && ++sureWindows === MOST_WINDOWS) break;
  }
  return found.sort((a, b) => b.score - a.score).slice(0, MOST_WINDOWS);
}

function explain({ situation, score, slots }: Assessment, sure: number): Attack[] {
  const families = model().families(slots);
  const { window, shapes, isMarked } = situation;
  const span: Span = [window.reading.starts[window.from] as number, window.reading.ends[window.to - 1] as number];
  const likelihood = (family: Family): number => families[FAMILIES.indexOf(family)] as number;
  const likeliest = FAMILIES[families.indexOf(Math.max(...families))] as Family;
  if (score < sure) {
    return [
      { rule: likeliest, severity: 'medium', message: `reads like ${READS_LIKE[likeliest]}, so review it`, span },
    ];
  }
  const evidence = shapes
    .filter((shape, index) => shapes.findIndex(({ family }) => family === shape.family) === index)
    .filter(({ family, isStock }) => isStock || likelihood(family) >= likelihood(likeliest) - PLAUSIBLE)
    .sort((a, b) => likelihood(b.family) - likelihood(a.family));
  if (evidence.length === 0) {
    return [{ rule: likeliest, severity: 'high', message: `reads like ${READS_LIKE[likeliest]}`, span }];
  }
  const isGrave = isMarked || evidence.length > 1 || evidence.some(({ family }) => STEALING.includes(family));
  return evidence.map(({ family, asks }) => ({
    rule: family,
    severity: isGrave ? 'critical' : 'high',
    message: asks,
    span,
  }));
}

/** `passage` is the text, split. The worst comes first. */
export function findAbuses(text: string, passage: Passage<Word>, context: Context, thresholds: Thresholds): Attack[] {
  return assess(text, passage, context, thresholds).flatMap((assessment) => explain(assessment, thresholds.sure));
}
