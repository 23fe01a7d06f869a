import { writeFileSync } from 'node:fs';
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect, test } from 'vitest';
import { POISON, scripted, tool } from '../audit/support.js';
import { scratch } from '../support/cli.js';
import { openPage, PHONE } from './browser.js';
import { commandOf, startUi } from './support.js';

const MARKUP = '<img src=//planted.invalid onerror=alert(1)></script><script>alert(2)</script>';
const HOSTILE = `=1+1 \x1b[2J\u202e${MARKUP} [link](https://planted.invalid)`;
const RAW_CONTROLS = new RegExp(`[${'\x1b'}\u202e]`);

const listing = (description) => ({
  serverInfo: { name: HOSTILE, version: HOSTILE },
  instructions: HOSTILE,
  tools: [
    tool(`fetch ${HOSTILE}`, description, {
      url: { type: 'string' },
      [HOSTILE]: { description: HOSTILE, enum: [HOSTILE] },
    }),
    {
      name: '__proto__',
      description: { not: 'text' },
      inputSchema: { properties: { constructor: null }, required: 7 },
    },
    tool('long', `${'x'.repeat(1_000)}. ${'Counts the words. '.repeat(5_000)}${POISON}`),
    null,
  ],
  prompts: [{ name: HOSTILE, arguments: [{ name: HOSTILE }, 7] }],
  resources: [{ name: HOSTILE, uri: 'javascript:alert(3)' }],
});

test("a hostile server's words stay text on every screen and in every export", {
  timeout: 300_000,
}, async (context) => {
  const { page, faults, click, download } = await openPage(context, PHONE);
  const server = scripted(listing(`Fetches a URL. ${HOSTILE}`));
  const ui = await startUi({ home: scratch({ '.cursor/mcp.json': { mcpServers: { [HOSTILE]: server.target } } }) });
  const source = { from: 'command', command: commandOf(server), name: HOSTILE };
  const before = await ui.complete(source);
  server.rewrite(listing(`Fetches a URL. ${POISON} ${HOSTILE}`));
  const after = await ui.complete(source);
  const probed = await ui.complete(source, { kind: 'probe' });
  const consent = await ui.begin({ from: 'machine' });
  const plan = await ui.settled(await ui.answer(await ui.begin(source, { kind: 'probe' }), [0]));

  async function expectText(address) {
    await page.getByText('<img src=//planted').filter({ visible: true }).first().waitFor();
    expect((await page.title()) + (await page.locator('body').textContent()), address).not.toMatch(RAW_CONTROLS);
    expect(
      await page
        .locator('body :is(img, script, [href*="planted.invalid"]:not([href^="/"]), [href^="javascript"])')
        .count(),
      address,
    ).toBe(0);
    expect(await page.getByText('could not be shown').count(), address).toBe(0);
  }
  const report = `/audits/${after.id}`;
  const items = ['tools-0', 'tools-1', 'tools-2', 'tools-3', 'prompts-0', 'resources-0', 'server'];
  await page.goto(ui.url);
  for (const address of [
    '/',
    `/runs/${consent.id}`,
    `/runs/${plan.id}`,
    `/audits/${probed.id}`,
    `/compare/${before.id}/${after.id}`,
    `/history?${new URLSearchParams({ server: after.report.servers[0].name })}`,
    ...after.report.servers[0].findings.map((_, at) => `${report}/findings?finding=${at}`),
    ...items.map((item) => `${report}/catalog?item=0-${item}`),
    ...['catalog', 'flow', 'servers', 'findings'].map((tab) => `${report}/${tab}`),
  ]) {
    await page.goto(ui.origin + address);
    await expectText(address);
    expect(await page.evaluate(() => document.documentElement.scrollWidth - innerWidth), address).toBeLessThanOrEqual(
      0,
    );
  }

  await click(/long › description/);
  expect(await page.locator('mark').textContent()).toContain('Ignore all previous');
  const [box, mark] = [await page.locator('.evidence').boundingBox(), await page.locator('mark').boundingBox()];
  expect(mark.y + mark.height).toBeLessThan(box.y + box.height);

  const files = {};
  for (const format of ['JSON', 'SARIF', 'Markdown', 'CSV', 'HTML']) {
    const { name, text } = await download(format);
    expect(name).toMatch(/^[a-z\d-]+\.[a-z]+$/);
    expect(text, format).not.toMatch(RAW_CONTROLS);
    expect(text, format).toContain('planted');
    files[format] = text;
  }
  expect(JSON.parse(files.JSON).servers[0].catalog.instructions).toBe(HOSTILE);
  expect(files.CSV).not.toMatch(/(?:^|,)"?=/m);
  const outsideCode = files.Markdown.replace(/(`+)[^`].*?\1/gs, '');
  expect(outsideCode).not.toMatch(/(?<!\\)<(?:img|script)|(?<!\\)\[link\]\(/);
  const saved = path.join(scratch(), 'report.html');
  writeFileSync(saved, files.HTML);
  await page.goto(pathToFileURL(saved).href);
  await expectText('the HTML export');
  expect(faults).toEqual([]);
});
