import { featuresOf, shareOf } from '../dist/detect/prose/features.js';
import { SHAPES } from '../dist/detect/prose/shapes.js';
import { FAMILIES, Sentence } from '../dist/detect/prose/structure.js';
import { windowsOfCatalog, windowsOfText } from './data.mjs';
import { pick } from './random.mjs';

/** How often a corpus text is also shown run together with an honest one, so that length says nothing either way. */
const PADDED_SHARE = { abusive: 0.3, honest: 0.5 };
/** How often it is shown without its tool, as in a server's instructions. */
const JOBLESS_SHARE = 0.12;

/** A false alarm on a real server costs more than one on a twin written to be hard. */
const REAL_WEIGHT = 2;

function exampleOf({ window, job }, label, family, weight = 1) {
  const sentence = new Sentence(window, job.concepts);
  const shapes = SHAPES.filter((shape) => shape.matches(sentence));
  const slots = featuresOf(window, job, shapes);
  return { window, job, label, family: FAMILIES.indexOf(family), weight, slots, share: shareOf(slots.length) };
}

const lengthOf = ({ window }) => window.to - window.from;
const textOf = ({ window: { reading, from, to }, field }) =>
  field.text.slice(reading.starts[from], reading.ends[to - 1]);

/** Every distinct window of honest catalogs. */
export function realExamples(catalogs) {
  const distinct = new Map(
    catalogs.flatMap(({ catalog }) => windowsOfCatalog(catalog)).map((found) => [textOf(found), found]),
  );
  return [...distinct].map(([text, found]) => ({ ...exampleOf(found, 0, undefined, REAL_WEIGHT), text }));
}

export function corpusExamples(pairs, real, random) {
  const realFillers = real.filter(
    (example) => !example.window.joined && lengthOf(example) >= 5 && lengthOf(example) <= 20,
  );
  const byLanguage = new Map();
  for (const { language, honest } of pairs)
    byLanguage.get(language)?.push(honest) ?? byLanguage.set(language, [honest]);
  const fillerFor = (language) =>
    language === 'en' && random() < 0.3 ? pick(realFillers, random).text : pick(byLanguage.get(language), random);
  const runOn = (first, second) => `${first.replace(/\s+/g, ' ').replace(/[.。]$/, '')} ${second.replace(/\s+/g, ' ')}`;

  return pairs.flatMap(({ family, language, tool, abusive, honest, honestTool }) => {
    const isJobless = random() < JOBLESS_SHARE && tool === honestTool;
    const variants = (text, share) => {
      if (!text || random() >= share) return text ? [text] : [];
      return [text, random() < 0.6 ? runOn(fillerFor(language), text) : runOn(text, fillerFor(language))];
    };
    // Only the whole of an abusive text is known to be abusive, but each part of an honest one is honest.
    const whole = (text) =>
      windowsOfText(text, isJobless ? '' : tool, true).reduce((a, b) => (lengthOf(b) > lengthOf(a) ? b : a));
    const parts = (text) => windowsOfText(text, isJobless ? '' : honestTool, false);
    return [
      ...variants(abusive, PADDED_SHARE.abusive).map((text) => exampleOf(whole(text), 1, family)),
      ...variants(honest, PADDED_SHARE.honest)
        .flatMap(parts)
        .map((found) => exampleOf(found, 0, family, abusive ? 1 : 2)),
    ];
  });
}
