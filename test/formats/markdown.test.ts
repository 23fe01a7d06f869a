import fc from 'fast-check';
import { parseHTML } from 'linkedom';
import { marked } from 'marked';
import { expect, test } from 'vitest';
import { renderMarkdown } from '../../src/formats/markdown/index.js';
import { filledWith, finding, HOSTILE, report, server, withGaps } from './sample.js';

const pageOf = (given) => parseHTML(`<html><body>${marked.parse(renderMarkdown(given))}</body></html>`).document.body;

const structureOf = (page) =>
  [...page.querySelectorAll('*')].map((element) => element.localName).filter((name) => name !== 'code');

function expectInert(text) {
  const page = pageOf(filledWith(text));
  expect(structureOf(page)).toEqual(structureOf(pageOf(filledWith('plain'))));
  // GitHub looks for mentions, references, emoji and formulas in all text outside code.
  for (const code of page.querySelectorAll('code')) code.remove();
  expect(page.textContent).not.toMatch(/[@#$<`\\]|GH-\d|:\w+:|evil\.example/);
}

test.each(HOSTILE)('%j adds no markup, link or mention', expectInert);

test('nor does any mix of such pieces', () => {
  const pieces = fc.constantFrom(
    ...'` `` \\ | * _ ~~ [ ] ( ) < > <b> ! @a #1 & - 1. a'.split(' '),
    ' ',
    '\n',
    'www.evil.example',
  );
  const texts = fc.array(pieces, { maxLength: 12 }).map((parts) => `${parts.join('')}x`);
  fc.assert(fc.property(texts, expectInert), { seed: 6, numRuns: 100 });
});

test('evidence is shown as it was written', () => {
  const evidence = 'run `id` | <b>now</b> \\';
  const page = pageOf(report({ findings: [finding({ evidence })] }));
  expect([...page.querySelectorAll('code')].map((code) => code.textContent)).toContain(evidence);
});

test('a diff shows the removed and the added word', () => {
  const diff = [
    { change: 'same', text: 'Reads ' },
    { change: 'removed', text: 'notes' },
    { change: 'added', text: 'keys' },
  ];
  expect(pageOf(report({ findings: [finding({ diff })] })).innerHTML).toContain(
    '<del><code>notes</code></del> <strong>+<code>keys</code></strong>',
  );
});

test('the heading does not call a partial audit clean', () => {
  expect(renderMarkdown(withGaps())).toMatch(/^## Atalaya: no findings in what was read\n/);
  expect(renderMarkdown(report({ servers: [server()] }))).toMatch(/^## Atalaya: no findings\n/);
});

test('a huge report fits a comment, keeps the worst and says what was cut', () => {
  const medium = finding({ severity: 'medium', evidence: '語'.repeat(2000) });
  const servers = Array.from({ length: 400 }, (_, index) => [
    server({ name: `server-${index}`, score: 4, findings: [medium, finding({ waived: { reason: 'known' } })] }),
    server({ name: `dead-${index}`, status: 'failed', score: null, problem: 'it crashed' }),
  ]).flat();
  servers.push(
    server({ name: 'last', score: 9, findings: [finding({ severity: 'critical', evidence: 'the worst' })] }),
  );
  const text = renderMarkdown(report({ servers }));
  expect(Buffer.byteLength(text)).toBeLessThan(65_536);
  expect(text).toContain('the worst');
  expect(text).toContain('`dead-0` (failed)');
  const cut = Number(/Cut to fit a comment: (\d+) findings \(\1 medium\)/.exec(text)[1]);
  expect(cut + text.match(/\*\*MEDIUM\*\*/g).length).toBe(400);
  expect(renderMarkdown(report({ servers: servers.slice(0, 4) }))).not.toContain('Cut to fit');
});
