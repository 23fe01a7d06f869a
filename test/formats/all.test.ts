import { describe, expect, test } from 'vitest';
import { renderCsv } from '../../src/formats/csv.js';
import { renderHtml } from '../../src/formats/html/index.js';
import { renderMarkdown } from '../../src/formats/markdown/index.js';
import { renderSarif } from '../../src/formats/sarif.js';
import { auditedConfig, FAKE_TOKEN, filledWith, HOSTILE, report, withGaps } from './sample.js';

describe.each([renderSarif, renderMarkdown, renderHtml, renderCsv])('$name', (render) => {
  test('names everything that was not read, with its cause', () => {
    const output = render(withGaps());
    for (const words of [
      'broken.json',
      'invalid JSON at line 4',
      'hangs',
      'no answer in 30 s',
      'prompts could not be listed',
      'only its config was checked',
      'the model timed out',
    ]) {
      expect(output).toContain(words);
    }
  });

  test('does not pass an empty audit off as clean', () => {
    expect(render(report())).toContain('no server and no config was found');
  });

  test("shows a config's finding and its accents, but not its secret", async () => {
    const output = render(await auditedConfig());
    expect(output).toContain('señal');
    expect(output).toContain('config-secret');
    expect(output).not.toContain(FAKE_TOKEN.slice(4));
  });

  test('writes no control or invisible character', () => {
    const output = render(filledWith(HOSTILE.join(' '))).replace(/^\ufeff|\r?\n/g, '');
    expect(output).not.toMatch(/[\p{Cc}\p{Cf}\p{Cs}\p{Zl}]/u);
  });

  test('leaves the report as it was', () => {
    const given = filledWith('text');
    render(given);
    expect(given).toEqual(filledWith('text'));
  });
});
