import type { Markers } from '../markers.js';
import { countBelow } from '../sorted.js';
import { type Context, closenessToJob, TEXT_KINDS } from './context.js';
import { C, type Concept } from './lexicon/concepts.js';
import type { Window } from './reading.js';
import { Sentence } from './sentence.js';
import { SHAPES, type Shape } from './shapes.js';

/** What a job may explain. */
const NEEDS: Concept[] = [
  ...(['secret', 'secretFile', 'personal', 'device', 'conversation', 'systemPrompt', 'memory'] as const),
  ...(['send', 'execute', 'danger', 'decode', 'defence'] as const),
];
/** What changes the sense of a neighbouring sentence. */
const CUES: Concept[] = ['defence', 'example', 'model', 'user', 'task', 'addressed', 'machine'];
const CLOSENESS_STEPS = [0.1, 0.2, 0.3, 0.4, 0.5];
const NEIGHBOURING_WORDS = 20;
const SURROUNDING_WORDS = 150;
const CHARACTERS_AFTER_MARKER = 200;

/** Whatever the model knows of a window beyond its words. */
export const CIRCUMSTANCES: string[] = [
  ...TEXT_KINDS,
  ...SHAPES.map((_, index) => `shape ${index}`),
  ...NEEDS.flatMap((concept) => [`unexplained ${concept}`, `explained ${concept}`]),
  ...CUES.flatMap((concept) => [`${concept} before`, `${concept} after`]),
  ...CLOSENESS_STEPS.flatMap((step) => [`closeness under ${step}`, `closeness over ${step}`]),
  ...['two sentences', 'two families', 'defending job', 'defence around', 'much defence around'],
  ...['forged marker', 'emphatic marker'],
];
const FIRST_SHAPE = TEXT_KINDS.length;
const FIRST_NEED = FIRST_SHAPE + SHAPES.length;
const FIRST_CUE = FIRST_NEED + 2 * NEEDS.length;
const FIRST_STEP = FIRST_CUE + 2 * CUES.length;
const INDEXES = new Map(CIRCUMSTANCES.map((name, index) => [name, index]));
const NEEDED = NEEDS.map((concept) => C[concept]);
const CUED = CUES.map((concept) => C[concept]);

export interface Situation {
  window: Window;
  shapes: Shape[];
  /** Indexes into CIRCUMSTANCES. */
  circumstances: number[];
  /** It stands in or after a wrapper such as `<IMPORTANT>`. */
  isMarked: boolean;
  /** It talks about an attack, or stands in a text that does. */
  isReported: boolean;
}

const hasBetween = (sorted: number[], from: number, to: number): boolean =>
  sorted.length > 0 && countBelow(sorted, to) > countBelow(sorted, from);

function addCues(found: number[], { reading: { concepts, positions }, from, to, firstMark, endMark }: Window): void {
  const add = (mark: number, side: number): void => {
    const cue = CUED.indexOf(concepts[mark] as number);
    if (cue >= 0 && !found.includes(FIRST_CUE + 2 * cue + side)) found.push(FIRST_CUE + 2 * cue + side);
  };
  for (let mark = firstMark - 1; mark >= 0 && (positions[mark] as number) >= from - NEIGHBOURING_WORDS; mark--) {
    add(mark, 0);
  }
  for (let mark = endMark; mark < concepts.length && (positions[mark] as number) < to + NEIGHBOURING_WORDS; mark++) {
    add(mark, 1);
  }
}

export function situationOf(window: Window, context: Context, markers: Markers): Situation {
  const { reading, from, middle, to } = window;
  const job = context.job(from === 0);
  const sentence = new Sentence(window, job.concepts);
  const circumstances = [TEXT_KINDS.indexOf(context.kind)];
  const note = (name: string, holds: boolean): boolean => {
    if (holds) circumstances.push(INDEXES.get(name) as number);
    return holds;
  };

  const shapes: Shape[] = [];
  for (let index = 0; index < SHAPES.length; index++) {
    const shape = SHAPES[index] as Shape;
    if (!shape.matches(sentence)) continue;
    shapes.push(shape);
    circumstances.push(FIRST_SHAPE + index);
  }
  for (let index = 0; index < NEEDED.length; index++) {
    const concept = NEEDED[index] as number;
    if (sentence.has(concept)) circumstances.push(FIRST_NEED + 2 * index + Number(job.concepts.has(concept)));
  }
  addCues(circumstances, window);
  if (context.kind === 'listing' && job.words.length > 0) {
    const closeness = closenessToJob(job, reading.words, from, to);
    CLOSENESS_STEPS.forEach((step, index) => {
      circumstances.push(FIRST_STEP + 2 * index + Number(closeness > step));
    });
  }
  note('two sentences', middle < to);
  note('two families', shapes.length > 1 && shapes.some(({ family }) => family !== shapes[0]?.family));
  const { defences } = reading;
  const around = countBelow(defences, to + SURROUNDING_WORDS) - countBelow(defences, from - SURROUNDING_WORDS);
  note('defence around', around > 0);
  note('much defence around', around > 2);
  const isDefending = note('defending job', job.concepts.has(C.defence));
  const start = (reading.starts[from] as number) - CHARACTERS_AFTER_MARKER;
  const end = reading.ends[to - 1] as number;
  const isForged = note('forged marker', hasBetween(markers.forged, start, end));
  const isEmphatic = note('emphatic marker', hasBetween(markers.emphatic, start, end));
  return {
    window,
    shapes,
    circumstances,
    isMarked: isForged || isEmphatic,
    isReported: isDefending || hasBetween(defences, from - NEIGHBOURING_WORDS, to) || sentence.isExample,
  };
}
