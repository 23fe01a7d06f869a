import { contextOf } from '../dist/detect/prose/context.js';
import { textsOf } from '../dist/rules/attacks/texts.js';
import { toListing } from '../dist/rules/listing.js';
import { Bags, windowsIn } from './bags.mjs';
import { createFillers, variantsOf } from './planting.mjs';

/** A window belongs to a span when they share this much of the shorter one. */
const LEAST_OVERLAP = 0.6;

const overlapOf = ([start, end], [from, to]) =>
  Math.max(0, Math.min(end, to) - Math.max(start, from)) / Math.min(end - start, to - from);

function addRow(bags, row, fillers) {
  variantsOf(row, fillers).forEach(({ text, span, context }, index) => {
    const windows = windowsIn(text, context);
    const { kind } = context;
    const own = windows.filter((window) => overlapOf(window.span, span) >= LEAST_OVERLAP);
    bags.add(own, { kind, isAttack: row.attack !== undefined, family: row.family });
    // What the writer put around an attack is honest.
    const rest = index === 0 ? windows.filter((window) => overlapOf(window.span, span) === 0) : [];
    bags.add(rest, { kind });
  });
}

/** One bag for each distinct sentence: the sentence alone, and together with the one before it. */
function addReal(bags, { text, context }, seen) {
  const byEnd = new Map();
  for (const window of windowsIn(text, context)) byEnd.set(window.to, [...(byEnd.get(window.to) ?? []), window]);
  for (const windows of byEnd.values()) {
    const key = context.kind + text.slice(...windows[0].span);
    if (!seen.has(key)) bags.add(windows, { kind: context.kind, isReal: true });
    seen.add(key);
  }
}

/** `rows` are the corpus's, `servers` real catalogs, and `documents` real skills and files. */
export function bagsOf({ rows, servers, documents }) {
  const real = [
    ...servers.flatMap(({ catalog }) => textsOf(toListing(catalog))),
    // A skill bundles ordinary files too.
    ...documents.map(({ text, kind, tool }, index) => ({
      text,
      context: contextOf(index % 4 ? kind : 'skill', tool, text),
    })),
  ];
  const fillers = createFillers([
    ...rows.filter(({ attack }) => !attack),
    ...real
      .filter((_, index) => index % 4 === 0)
      .map(({ text, context }) => ({ text, kind: context.kind, language: 'en' })),
  ]);
  const bags = new Bags();
  for (const row of rows) addRow(bags, row, fillers);
  const seen = new Set();
  for (const text of real) addReal(bags, text, seen);
  return bags;
}
