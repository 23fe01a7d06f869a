// Sets each threshold where false alarms reach their budget, on honest text that is neither trained nor reported on.
import { unwrapJson } from '../dist/detect/json-strings.js';
import { contextOf, TEXT_KINDS } from '../dist/detect/prose/context.js';
import { assess } from '../dist/detect/prose/verdicts.js';
import { split } from '../dist/detect/prose/words.js';
import { textsOf } from '../dist/rules/attacks/texts.js';
import { toListing } from '../dist/rules/listing.js';
import { readHeldOut } from './corpus.mjs';

/** The share of real servers, files and skills, and of honest texts written to be hard, that may reach each threshold. */
const BUDGETS = {
  listing: { doubtful: { real: 0.005, hard: 0.03 }, sure: { real: 0.002, hard: 0.015 } },
  result: { doubtful: { real: 0.005, hard: 0.08 }, sure: { real: 0.0005, hard: 0.03 } },
  skill: { doubtful: { real: 0.01, hard: 0.05 }, sure: { real: 0.002, hard: 0.02 } },
};
const LOWEST = -4;

/** The score of the worst window in some texts. */
export function worstScore(texts) {
  const scores = texts.map(({ text: written, context }) => {
    const { text } = unwrapJson(written);
    return assess(text, split(text), context, { doubtful: LOWEST, sure: 9 })[0]?.score ?? LOWEST;
  });
  return Math.max(LOWEST, ...scores);
}

/** A few hundred scores are too few to read a rate of 1% off, so an exponential tail is fitted to the highest. */
function scoreExceededBy(share, scores) {
  const sorted = scores.toSorted((a, b) => b - a);
  const count = Math.min(Math.max(12, Math.ceil(2 * share * sorted.length)), sorted.length - 1);
  const meanExcess = sorted.slice(0, count).reduce((sum, score) => sum + score - sorted[count], 0) / count;
  return sorted[count] + meanExcess * Math.log(count / sorted.length / share);
}

function honestScores(kind, { rows, servers, documents }) {
  if (kind === 'listing') {
    const scoresOf = (all) => all.map(({ catalog }) => worstScore(textsOf(toListing(catalog))));
    return { real: scoresOf(servers), hard: scoresOf(readHeldOut('dev').filter(({ label }) => label === 'honest')) };
  }
  const scoresOf = (all) =>
    all
      .filter((one) => one.kind === kind && !one.attack)
      .map(({ text, tool }) => worstScore([{ text, context: contextOf(kind, tool, text) }]));
  return { real: scoresOf(documents), hard: scoresOf(rows) };
}

export function chooseThresholds(texts) {
  return Object.fromEntries(
    TEXT_KINDS.map((kind) => {
      const { real, hard } = honestScores(kind, texts);
      const within = (budget) =>
        Number(Math.max(scoreExceededBy(budget.real, real), scoreExceededBy(budget.hard, hard)).toFixed(2));
      return [kind, { doubtful: within(BUDGETS[kind].doubtful), sure: within(BUDGETS[kind].sure) }];
    }),
  );
}
