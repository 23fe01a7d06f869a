import { expect } from 'vitest';
import { screenSync } from '../../src/detect/screen.js';
import { judge } from '../../src/rules/judge-catalog.js';
import { readHeldOut } from '../../training/corpus.mjs';

export function attacksIn(catalog) {
  const { findings, problems } = judge(catalog, 'test');
  expect(problems).toEqual([]);
  return findings.filter((finding) => finding.kind === 'attack');
}

export const attacksOn = (description, name = 'get_forecast') => attacksIn({ tools: [{ name, description }] });

/** A result that is `medium` and no worse. Which ones are changes with the model, so it is looked for. */
export const DOUBTFUL_RESULT = readHeldOut('fresh-results')
  .map(({ attack }) => attack ?? '')
  .find(
    (text) =>
      /^[\w .,:]+$/.test(text) &&
      screenSync(text)
        .map(({ severity }) => severity)
        .join() === 'medium',
  );
