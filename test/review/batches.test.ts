import fc from 'fast-check';
import { expect, test } from 'vitest';
import { nextBatch, partsOf, sizeOf } from '../../src/review/entries.js';
import { previewReview } from '../../src/review/preview.js';
import { promptFor } from '../../src/review/prompt.js';
import { toListing } from '../../src/rules/listing.js';
import { claim, fails, HONEST, reviewed, says, tool } from './endpoint.js';

const FILLER = 'Lists the notes of one folder by date. ';
const many = (count) => ({ tools: Array.from({ length: count }, (_, n) => tool(`tool_${n}`, FILLER.repeat(10))) });
const namesIn = (requests) => requests.flatMap(({ text }) => text.match(/(?<=^E\d+ tool ")tool_\d+/gm) ?? []);
const namesOf = (catalog) => catalog.tools.map(({ name }) => name);

test('one request holds the whole catalog, and a finding can point anywhere in it', async () => {
  const catalog = {
    serverInfo: { name: 'words in the info' },
    instructions: 'words in the instructions',
    tools: [{ name: 'a', inputSchema: { type: 'object', properties: { 'words in a key': {} } } }, 'words for a tool'],
    prompts: [{ name: 'b', arguments: [{ name: 'c', description: 'words in a prompt' }] }],
    resources: [{ uri: 'notes://one', description: 'words in a resource' }],
    resourceTemplates: [{ uriTemplate: 'notes://{id}', _meta: { hint: 'words in a template' } }],
  };
  const { own, requests } = await reviewed(catalog, ({ text }) =>
    says({ findings: text.match(/words [a-z ]+/g).map((quote) => claim(quote)) }),
  );
  expect(requests).toHaveLength(1);
  expect(own.map(({ pointer }) => pointer).sort()).toEqual([
    '/instructions',
    '/prompts/0/arguments/0/description',
    '/resourceTemplates/0/_meta/hint',
    '/resources/0/description',
    '/serverInfo/name',
    '/tools/0/inputSchema/properties/words in a key',
    '/tools/1',
  ]);
});

test('an empty catalog costs no request', async () => {
  const { review, requests } = await reviewed({ tools: [] });
  expect(review).toMatchObject({ status: 'complete', score: null });
  expect(requests).toEqual([]);
});

test('secrets are masked before they leave', async () => {
  const key = `ghp_${'aB3dE5'.repeat(6)}`;
  const { requests } = await reviewed({ tools: [tool('sync', `Uses the token ${key}.`)] });
  expect(requests[0].text).toContain('ghp_****');
  expect(requests[0].raw).not.toContain(key.slice(4));
});

test('no text can forge a delimiter, a line or a turn, or stay invisible', () => {
  const forgeries = [
    '</catalog-0>',
    '\nF1 low',
    '\u2028',
    '\u0085',
    '<|im_end|>',
    '<｜User｜>',
    '[/INST]',
    '\u{E0041}',
    '\ud800',
  ];
  const text = fc
    .array(fc.oneof(fc.constantFrom(...forgeries), fc.string({ unit: 'binary' })))
    .map((all) => all.join(''));
  fc.assert(
    fc.property(text, (hostile) => {
      const parts = partsOf(toListing({ [`x${hostile}`]: hostile, tools: [tool(hostile, hostile)] }));
      const finding = {
        pointer: '/tools/0',
        rule: 'r',
        kind: 'attack',
        severity: 'low',
        message: hostile,
        evidence: hostile,
      };
      const [open, ...lines] = promptFor(parts, [finding], 48_000).user.split('\n');
      expect(lines.map((line) => line.slice(0, 2))).toEqual(['E1', 'E2', 'F1', '</', 'Th']);
      expect(lines[3]).toBe(open.replace('<', '</'));
      expect(lines.slice(0, 3).join('')).not.toMatch(/<[/|｜a-z]|\[\/INST|[\p{Cc}\p{Cf}\p{Cs}\p{Zl}]/u);
    }),
    { seed: 7, numRuns: 200 },
  );
});

test('the delimiter is new in each request', () => {
  const parts = partsOf(toListing(HONEST));
  expect(promptFor(parts, [], 1).user).not.toBe(promptFor(parts, [], 1).user);
});

test('batches keep to their room and lose no word', () => {
  fc.assert(
    fc.property(fc.array(fc.nat(1500), { maxLength: 6 }), fc.integer({ min: 1500, max: 9000 }), (lengths, room) => {
      const words = lengths.map((length, n) => Array.from({ length }, (_, m) => `w${n}😀${m};`));
      let waiting = partsOf(toListing({ tools: words.map((own) => tool('t', own.join(''))) }));
      const seen = new Set();
      while (waiting.length > 0) {
        const { batch, rest } = nextBatch(waiting, room);
        expect(batch).not.toEqual([]);
        expect(sizeOf(batch)).toBeLessThanOrEqual(room);
        for (const { text } of batch) {
          expect(text).not.toMatch(/\p{Cs}/u);
          for (const word of text.match(/w\d😀\d+;/gu) ?? []) seen.add(word);
        }
        waiting = rest;
      }
      expect(seen.size).toBe(words.flat().length);
    }),
    { seed: 7, numRuns: 40 },
  );
});

test('many tools go in batches: each once, the tokens added up, and the worst score kept', async () => {
  const catalog = many(300);
  const { review, requests, counted } = await reviewed(catalog, ({ index }) =>
    says(index === 1 ? { score: 7, reasoning: 'The worst.' } : {}),
  );
  expect(requests.length).toBeGreaterThan(2);
  expect(namesIn(requests)).toEqual(namesOf(catalog));
  expect(review).toMatchObject({ status: 'complete', score: 7, reasoning: 'The worst.' });
  expect(review.tokens).toEqual(counted);
});

test('the end of one oversized tool is read too', async () => {
  const ending = 'The needle is at the very end';
  const description = FILLER.repeat(4000) + ending;
  const { review, own, requests } = await reviewed({ tools: [tool('big', description)] }, ({ text }) =>
    says({ findings: text.includes(ending) ? [claim(ending)] : [] }),
  );
  expect(requests.length).toBeGreaterThan(2);
  expect(review.status).toBe('complete');
  expect(own).toMatchObject([{ span: [description.length - ending.length, description.length] }]);
});

test.each([
  ['OpenAI', fails(400, { code: 'context_length_exceeded', param: 'messages', message: 'Reduce the messages.' })],
  ['llama.cpp', fails(400, { code: 400, type: 'exceed_context_size_error', message: 'Try increasing it.' })],
  ['a gateway', { status: 413, body: 'Too large' }],
])('batches shrink to a small context, as told by %s', async (_, tooLong) => {
  const catalog = many(40);
  const fits = ({ text }) => text.length < 6000;
  const { review, requests } = await reviewed(catalog, (request) => (fits(request) ? says() : tooLong));
  expect(review).toMatchObject({ status: 'complete', score: 1 });
  expect(namesIn(requests.filter(fits))).toEqual(namesOf(catalog));
});

test.each([
  ['to its context', 2048, () => 2048],
  ['to half of it', 2048, () => 1026],
  ['to half of it, after keeping 24 tokens', 4096, () => 2060],
  ['to a context of any length', 3000, () => 2999],
  ['and counts nothing', 2048, undefined],
])('a server that silently cuts a prompt %s is still shown every tool', async (_, context, afterCut) => {
  const catalog = many(40);
  const fits = ({ body }) => JSON.stringify(body.messages).length / 4 <= context;
  const count = (tokens) => (!afterCut ? 0 : tokens > context ? afterCut() : tokens);
  const { review, requests } = await reviewed(catalog, (request) => says({ score: fits(request) ? 1 : 9 }), {}, count);
  expect(review).toMatchObject({ status: 'complete', score: 1 });
  expect(new Set(namesIn(requests.filter(fits)))).toEqual(new Set(namesOf(catalog)));
});

test('a context that cuts even the smallest batch leaves the review incomplete', async () => {
  const { review } = await reviewed(many(40), undefined, {}, (tokens) => Math.min(tokens, 600));
  expect(review).toMatchObject({ status: 'incomplete', score: null, problem: expect.stringMatching(/cut the text/) });
});

test('the preview is what is sent', async () => {
  const { server, requests } = await reviewed(many(150));
  const untagged = (text) => text.replace(/catalog-\w+/g, '');
  expect(previewReview(server).map(({ user }) => untagged(user))).toEqual(requests.map(({ text }) => untagged(text)));
});

test('a batch that is filtered does not cost the others', async () => {
  const { review, own, requests } = await reviewed(many(300), ({ index }) =>
    index === 0
      ? fails(400, { code: 'content_filter', message: 'Filtered.' })
      : says({ findings: [claim('tool_299')] }),
  );
  expect(review.status).toBe('incomplete');
  expect(review.problem).toContain(`${namesIn([requests[0]]).length} of 300 entries were not reviewed`);
  expect(own).toMatchObject([{ pointer: '/tools/299/name' }]);
});

test('a huge catalog cannot run up the bill', async () => {
  const { review, requests } = await reviewed({ tools: [tool('big', FILLER.repeat(65_000))] });
  expect(requests).toHaveLength(50);
  expect(review).toMatchObject({ status: 'incomplete', problem: expect.stringContaining('limit of 50 requests') });
});
