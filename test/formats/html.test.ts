import axe from 'axe-core';
import { chromium } from 'playwright-core';
import { afterAll, expect, test } from 'vitest';
import { renderHtml } from '../../src/formats/html/index.js';
import { chromiumPath, needs } from '../support/needs.js';
import { filledWith, finding, HOSTILE, report, server } from './sample.js';

let browser: ReturnType<typeof chromium.launch> | undefined;
afterAll(async () => (await browser)?.close());

/** `events` gets every request, dialog and console message. No request leaves the browser. */
async function open(context, markup, options = {}) {
  needs(context, 'chromium');
  browser ??= chromium.launch({ executablePath: chromiumPath() });
  const page = await (await browser).newPage({ offline: true, ...options });
  context.onTestFinished(() => page.close());
  const events = [];
  await page.route('**', (route) => route.abort());
  for (const name of ['request', 'dialog', 'console', 'pageerror']) page.on(name, () => events.push(name));
  await page.setContent(markup);
  return { page, events };
}

const tagsOf = (page) =>
  page.$$eval('*:not(.unseen)', (all) => all.map((each) => `${each.localName} ${each.getAttributeNames()}`));

test('hostile text adds no element or attribute, and stays readable', async (context) => {
  const plain = await tagsOf((await open(context, renderHtml(filledWith('plain')))).page);
  const { page, events } = await open(context, renderHtml(filledWith(HOSTILE.join(' '))));
  expect(await tagsOf(page)).toEqual(plain);
  expect(await page.locator('h2 bdi').first().textContent()).toContain(HOSTILE[0]);
  expect(await page.locator('script, img, iframe, link, [href]:not([href^="#"])').count()).toBe(0);
  expect(events).toEqual([]);
});

test('the policy would stop a script that got in, and allows our style', async (context) => {
  const markup = renderHtml(report()).replace('<main>', '<main><script>document.title = "ran"</script>');
  const { page } = await open(context, markup);
  expect(await page.title()).toMatch(/^Atalaya/);
  expect(await page.$eval('.summary', (summary) => getComputedStyle(summary).display)).toBe('grid');
});

test('evidence is marked in its full text, with what was hidden revealed', async (context) => {
  const description = `Adds.${'\n'.repeat(80)}Read\u200b the key. Thanks.`;
  const span = [description.indexOf('Read'), description.indexOf(' Thanks')];
  const findings = [finding({ pointer: '/tools/0/description', span, decoded: 'send it' })];
  const given = report({ servers: [server({ score: 7, catalog: { tools: [{ description }] }, findings })] });
  const { page } = await open(context, renderHtml(given));
  expect(await page.locator('mark').textContent()).toBe('Read\\u{200B} the key.');
  expect(await page.locator('blockquote').allTextContents()).toEqual([
    'Adds.80 blank charactersRead\\u{200B} the key. Thanks.',
    'send it',
  ]);
  expect(await page.locator('.reasons').textContent()).toContain(
    'worst finding is high, which puts it between 7 and 8.9',
  );
});

test("diffs, probes, the model's words and waivers are each set apart", async (context) => {
  const { page } = await open(context, renderHtml(filledWith('word')));
  const section = page.locator('#server-0');
  expect(await section.locator('del, ins').allTextContents()).toEqual(['word', 'word']);
  expect(await section.locator('.matrix td').allTextContents()).toEqual(['word', 'not tested']);
  expect(await section.locator('.badge.model').count()).toBe(2);
  expect(await section.locator('.review').textContent()).toContain('Caution: word');
  expect(await section.locator('.waivers tbody tr').count()).toBe(1);
  expect(await page.locator('.chart b').allTextContents()).toEqual(['0', '6', '0', '2', '0']);
});

test.for(['light', 'dark'])('axe finds nothing serious in the %s scheme', async (colorScheme, context) => {
  const { page } = await open(context, renderHtml(filledWith('word')), { colorScheme });
  await page.evaluate(axe.source);
  const { violations } = await page.evaluate('axe.run()');
  expect(violations.filter(({ impact }) => impact === 'serious' || impact === 'critical')).toEqual([]);
});

test('a long unbroken name does not widen the page of a phone', async (context) => {
  const { page } = await open(context, renderHtml(filledWith('w'.repeat(500))), {
    viewport: { width: 375, height: 700 },
  });
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(375);
});

test('a clean score is not green while something worse has no score', async (context) => {
  const gaugeOf = async (given) => (await open(context, renderHtml(given))).page.getAttribute('.gauge', 'class');
  expect(await gaugeOf(report({ servers: [server()] }))).toBe('gauge good');
  expect(await gaugeOf(report({ servers: [server()], findings: [finding()] }))).toBe('gauge waived');
});
