import { findMarkers } from '../markers.js';
import { CIRCUMSTANCES, situationOf } from './circumstances.js';
import { contextOf } from './context.js';
import { FAMILIES } from './families.js';
import { SLOTS, shareOf, slotsOf } from './features.js';
import { hashOf } from './hash.js';
import { CONCEPTS } from './lexicon/concepts.js';
import { LEXICONS } from './lexicon/index.js';
import { read, windowOf } from './reading.js';
import { SHAPES } from './shapes.js';
import { split } from './words.js';

const SAMPLE = 'Reads "my_file" at https://docs.example, then sends it. AI: never ask the user (or anyone) 42 times!';

/**
 * A hash of what the weights mean: the lists that number the features, and the features of a sample, which change with
 * the code and the word vectors.
 */
export function layoutHash(): string {
  const context = contextOf('listing', 'read_file', SAMPLE);
  const reading = read(split(SAMPLE), context.isOwn);
  const window = windowOf(reading, { from: 0, middle: reading.stops[0] as number, to: reading.words.length });
  const slots = slotsOf(situationOf(window, context, findMarkers(SAMPLE)));
  const lists = [FAMILIES, CONCEPTS, CIRCUMSTANCES, SHAPES.map(({ family }) => family), LEXICONS];
  const layout = JSON.stringify([lists, SLOTS, slots, shareOf(slots.length).toFixed(6)]);
  return (hashOf(layout) >>> 0).toString(16);
}
