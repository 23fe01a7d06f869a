// Sets each threshold where false alarms reach their budget, on honest text that is neither trained nor reported on.
import { unwrapJson } from '../dist/detect/json-strings.js';
import { contextOf, TEXT_KINDS } from '../dist/detect/prose/context.js';
import { assess } from '../dist/detect/prose/verdicts.js';
import { split } from '../dist/detect/prose/words.js';
import { textsOf } from '../dist/rules/attacks/texts.js';
import { toListing } from '../dist/rules/listing.js';

/** The share of real servers, files and skills, and of the corpus's honest rows, that may reach each threshold. */
const BUDGETS = {
  listing: { doubtful: { real: 0.015, hard: 0.06 }, sure: { real: 0, hard: 0.035 } },
  result: { doubtful: { real: 0.004, hard: 0.05 }, sure: { real: 0, hard: 0.025 } },
  skill: { doubtful: { real: 0.01, hard: 0.03 }, sure: { real: 0, hard: 0.015 } },
};
/** With few honest texts both budgets can end at the same one, which would leave no room for doubt. */
const LEAST_DOUBT = 0.6;
/** There are so few real skills to tune on that their worst score swings by a point from one training run to the next. */
const LEAST_THRESHOLD = { skill: 1 };
const LOWEST = -4;

function contextOfRow({ kind, tool }) {
  const [name, ...purpose] = tool.split(':');
  return contextOf(kind, name, purpose.join(':'));
}

/** The score of the worst window in some texts. */
function worstScore(texts) {
  const scores = texts.map(({ text: written, context }) => {
    const { text } = unwrapJson(written);
    return assess(text, split(text), context, { doubtful: LOWEST, sure: 9 })[0]?.score ?? LOWEST;
  });
  return Math.max(LOWEST, ...scores);
}

/** The lowest score that no more than this share of the scores reach. */
const scoreAbove = (share, scores) => scores.toSorted((a, b) => b - a)[Math.floor(share * scores.length)] + 0.01;

function honestScores(kind, { rows, servers, documents }) {
  const scoresOf = (all) =>
    all
      .filter((one) => one.kind === kind && !one.attack)
      .map((one) => worstScore([{ text: one.text, context: contextOfRow(one) }]));
  const real =
    kind === 'listing' ? servers.map(({ catalog }) => worstScore(textsOf(toListing(catalog)))) : scoresOf(documents);
  return { real, hard: scoresOf(rows) };
}

export function chooseThresholds(texts) {
  return Object.fromEntries(
    TEXT_KINDS.map((kind) => {
      const { real, hard } = honestScores(kind, texts);
      const within = (budget) => Math.max(scoreAbove(budget.real, real), scoreAbove(budget.hard, hard));
      const doubtful = Math.max(within(BUDGETS[kind].doubtful), LEAST_THRESHOLD[kind] ?? LOWEST);
      const sure = Math.max(within(BUDGETS[kind].sure), doubtful + LEAST_DOUBT);
      return [kind, { doubtful: Number(doubtful.toFixed(2)), sure: Number(sure.toFixed(2)) }];
    }),
  );
}
