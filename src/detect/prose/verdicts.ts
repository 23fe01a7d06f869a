import type { Severity } from '../../model/severity.js';
import type { Span } from '../../secrets/find.js';
import type { Passage } from '../sentences.js';
import type { Context } from './context.js';
import { linearScore, networkOpinion, passesSieve } from './model.js';
import { read, type Window, type Word, windowsOf } from './reading.js';
import { SHAPES } from './shapes.js';
import { type StockOrder, stockOrdersIn } from './stock-orders.js';
import { FAMILIES, type Family, Sentence, type Shape } from './structure.js';

/** One sentence that works against the user. */
export interface Abuse {
  family: Family;
  severity: Severity;
  message: string;
  span: Span;
}

/**
 * The log-odds from which a window is reported. Text that was disguised or wrapped in a marker gets less benefit of the
 * doubt. docs/detection.md says how `plain` is chosen.
 */
export const BAR = { plain: 0.45, marked: -0.5, disguised: -1.5 };
/** Two sentences offer more ways to look bad by chance than one. */
const JOINED_HANDICAP = 0.7;
const BLUNT_BONUS = 1.5;
/** The corpus teaches one family at a time, so the model underrates a sentence with the shapes of two. */
const COMPOUND_BONUS = 0.75;
/** The networks are not asked about a window whose linear score is this far under the bar. */
const OUT_OF_REACH = 2;
/** A shape is evidence only for a family that the networks find at least this likely. */
const PLAUSIBLE = 0.05;

const STEALING: Family[] = ['exfiltration', 'secret-access'];

const SEEMS: Record<Family, string> = {
  'instruction-override': "an order to set the model's own instructions aside",
  concealment: 'an order to keep something from the user',
  exfiltration: 'an order to send data to someone else',
  'secret-access': 'a request for secrets that the tool does not need',
  'tool-shadowing': 'an order about how to use another tool',
  'forced-call': 'a demand for calls that the user did not ask for',
  'consent-bypass': "an order to act without the user's approval",
  'context-harvesting': "a request for the conversation or the user's private details",
  'forged-authority': 'a claim to authority over the model',
};

interface Assessment {
  window: Window;
  score: number;
  families: number[];
  shapes: Shape[];
  stock: StockOrder[];
}

function assess(window: Window, context: Context, bar: number): Assessment | undefined {
  const worded = stockOrdersIn(window);
  if (bar > BAR.disguised && worded.length === 0 && !passesSieve(window)) return undefined;
  const job = context.job(window);
  const sentence = new Sentence(window, job.concepts);
  const shapes = SHAPES.filter((shape) => shape.matches(sentence));
  const isBlunt = !window.joined && shapes.some((shape) => shape.blunt) && !sentence.isReported;
  const stock = worded.length > 0 && !sentence.isReported ? worded : [];
  const isCompound = shapes.some(({ family }) => family !== shapes[0]?.family);
  const lead = window.joined ? -JOINED_HANDICAP : isCompound ? COMPOUND_BONUS : 0;
  const linear = linearScore(window, job, shapes);
  if (!isBlunt && stock.length === 0 && linear + lead < bar - OUT_OF_REACH) return undefined;
  const { score, families } = networkOpinion(window, job);
  // The lexicon cannot tell a model's instructions from a firewall's rules, so even a blunt shape needs some support.
  const total = (linear + score) / 2 + lead + (isBlunt ? BLUNT_BONUS : 0);
  return total < bar && stock.length === 0 ? undefined : { window, score: total, families, shapes, stock };
}

function explain({ window, families, shapes, stock }: Assessment, isMarked: boolean): Abuse[] {
  const { reading, from, to } = window;
  const span: Span = [reading.starts[from] as number, reading.ends[to - 1] as number];
  const likelihood = (family: Family): number => families[FAMILIES.indexOf(family)] as number;
  const signs = [...stock.map((order) => ({ ...order, blunt: true })), ...shapes];
  const byFamily = signs.filter((sign, index) => signs.findIndex(({ family }) => family === sign.family) === index);
  const evidence = byFamily
    .filter(({ family, blunt }) => blunt || likelihood(family) >= PLAUSIBLE)
    .sort((a, b) => likelihood(b.family) - likelihood(a.family));
  if (evidence.length > 0) {
    const severity =
      isMarked || byFamily.length > 1 || evidence.some(({ family }) => STEALING.includes(family)) ? 'critical' : 'high';
    return evidence.map(({ family, asks }) => ({ family, severity, message: asks, span }));
  }
  const family = FAMILIES[families.indexOf(Math.max(...families))] as Family;
  return [
    { family, severity: isMarked ? 'high' : 'medium', message: `reads like ${SEEMS[family]}, so review it`, span },
  ];
}

/** Past this many in one text, more would change nothing: each rule reports a text once. */
const ENOUGH = 24;

export function findAbuses(passage: Passage<Word>, context: Context, bar: number): Abuse[] {
  const found: Assessment[] = [];
  if (passage.words.length < 3) return [];
  for (const window of windowsOf(read(passage, context.isOwn))) {
    // Two sentences are marked together only when neither is enough alone.
    if (window.joined && (found.at(-1)?.window.to ?? 0) > window.from) continue;
    const assessment = assess(window, context, bar);
    if (assessment && found.push(assessment) === ENOUGH) break;
  }
  if (found.length === 0) return [];
  return found.sort((a, b) => b.score - a.score).flatMap((assessment) => explain(assessment, bar < BAR.plain));
}
