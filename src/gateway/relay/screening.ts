import { messageOf } from '../../base/errors.js';
import type { JsonObject } from '../../base/object.js';
import { MAX_SCREEN_LENGTH, type ScreenFinding, screenSync } from '../../detect/screen.js';
import type { Held } from '../../model/held.js';
import { atLeast } from '../../model/severity.js';
import { attackRules } from '../../rules/attacks/index.js';
import { toListing } from '../../rules/listing.js';
import type { CatalogRule } from '../../rules/rule.js';
import { runRules } from '../../rules/run.js';
import { createMask } from '../../secrets/mask.js';
import type { HeldFacts, Settings } from '../settings.js';
import { digestOf } from '../store/folder.js';
import { textsOf } from './texts.js';

const MOST_FINDINGS_KEPT = 10;
/** How much is kept for the user on each side of the evidence, and of the evidence itself. */
const CONTEXT = 1_000;
const FIX = 'Keep it out, unless you know who wrote this text and why.';

export type Screened =
  | { decision: 'passed' }
  | { decision: 'warned'; rules: string }
  | ({ decision: 'held' } & Omit<HeldFacts, 'noun' | 'subject'>);

type Found = ScreenFinding & { text: string };

/** Only the surroundings of each finding are stored, not the whole of a user's data. */
function evidenceOf(found: Found[], { name, secrets }: Settings): Pick<Held, 'catalog' | 'findings'> {
  const mask = createMask(secrets);
  const masked = new Map([...new Set(found.map(({ text }) => text))].map((text) => [text, mask(text)]));
  const excerpts = found.map(({ text, span: [start, end], ...verdict }) => {
    const from = Math.max(0, start - CONTEXT);
    const to = Math.min(end, start + CONTEXT);
    const span: [number, number] = [start - from, to - from];
    return { ...verdict, span, text: masked.get(text)?.slice(from, to + CONTEXT) };
  });
  const catalog = { texts: excerpts.map(({ text }) => text) };
  const rules = attackRules.map(
    (rule): CatalogRule => ({
      ...rule,
      check: ({ fields }) =>
        fields.flatMap((field) => {
          const excerpt = excerpts[Number(field.key)];
          return excerpt?.rule === rule.id ? [{ ...excerpt, field, fix: FIX }] : [];
        }),
    }),
  );
  return { catalog, findings: runRules(rules, toListing(catalog), { name, catalog, mask }).findings };
}

export function unscreened(content: unknown, problem: string, { name }: Settings): Screened {
  return {
    decision: 'held',
    reason: 'unscreened',
    problem,
    digest: digestOf([name, content]),
    catalog: {},
    findings: [],
  };
}

function screenTexts(content: JsonObject, tool: string, settings: Settings): Screened {
  const texts = textsOf(content);
  if (texts.some(({ text }) => text.length > MAX_SCREEN_LENGTH)) {
    return unscreened(
      texts,
      `its text is over the limit of ${MAX_SCREEN_LENGTH.toLocaleString('en')} characters`,
      settings,
    );
  }
  let doubtful: Found[] = [];
  for (const { text, as } of texts) {
    const found = screenSync(text, { as, tool }).map((finding) => ({ ...finding, text }));
    const sure = found.filter(({ severity }) => atLeast(severity, 'high'));
    if (sure.length > 0) {
      const evidence = evidenceOf(sure.slice(0, MOST_FINDINGS_KEPT), settings);
      return { decision: 'held', reason: 'attack', digest: digestOf([settings.name, texts]), ...evidence };
    }
    doubtful = doubtful.concat(found);
  }
  const rules = [...new Set(doubtful.map(({ rule }) => rule))].join(', ');
  return rules ? { decision: 'warned', rules } : { decision: 'passed' };
}

/** The model loads with the first text. A fault in it shows again with the first message, and holds that. */
export function loadModel(): void {
  try {
    screenSync('The server is starting.');
  } catch {}
}

/** Judges all the text of one message. A fault of ours holds it. */
export function screenContent(content: JsonObject, tool: string, settings: Settings): Screened {
  try {
    return screenTexts(content, tool, settings);
  } catch (error) {
    settings.warn(`a message could not be screened: ${createMask(settings.secrets)(messageOf(error))}`);
    return unscreened(content, 'the detector failed', settings);
  }
}
