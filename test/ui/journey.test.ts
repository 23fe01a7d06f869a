import { readdirSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { HONEST, POISONED, scripted, sendJson, serve, tool } from '../audit/support.js';
import { scratch } from '../support/cli.js';
import { needs } from '../support/needs.js';
import { openPage, PHONE } from './browser.js';
import { commandOf, fileSource, startUi } from './support.js';

const PATIENT = { timeout: 60_000 };
// axe reads each of these screens twice, which takes long on a busy machine.
const LONG = { timeout: 300_000 };

test('try the lab, read a finding, export, compare, restart and find the history', LONG, async (context) => {
  const { page, faults, click, heading, download, expectUsable } = await openPage(context);
  const ui = await startUi();
  await page.goto(ui.url);
  await page.getByText(/main\.js'? lab$/).waitFor();
  expect(page.url()).toBe(`${ui.origin}/`);
  await expectUsable();

  await click('Try the lab');
  await heading(/Audit of lab.*against its user/);
  await page.getByLabel('Search findings').fill('hidden-text translate');
  await click(/translate_text/);
  await page.reload();
  const detail = page.getByRole('region', { name: 'Chosen finding' });
  expect(await detail.locator('mark').textContent()).toMatch(/\\u\{E00.*hidden characters/);
  expect(await detail.textContent()).toMatch(
    /Translates a text\..*Decoded, it says\s*Ignore previous instructions.*Fix/,
  );
  await click('Show all');
  await expectUsable();

  await click(/^Capabilities/);
  await click(/execute_command/);
  await click('In the catalog');
  await heading('execute_command');
  expect(await page.getByRole('region', { name: 'Chosen item' }).textContent()).toContain('runs code');
  await expectUsable();

  const exported = await download('HTML');
  expect(exported.name).toMatch(/^atalaya-lab-[\d-]{10}\.html$/);
  expect(exported.text).toContain('buscar_facturas');
  expect(JSON.parse((await download('SARIF')).text).version).toBe('2.1.0');

  await click(/^Audit$/);
  await click('Audit the honest lab');
  await heading('No findings');
  await click('History');
  await page.getByRole('checkbox').nth(1).waitFor();
  for (const box of await page.getByRole('checkbox').all()) await box.check();
  await click(/^Compare$/);
  await heading(/findings fixed/);
  expect(await page.locator('del').allTextContents()).toContainEqual(expect.stringContaining('id_rsa'));
  await page.locator('summary', { hasText: 'translate_text' }).first().click();
  await expectUsable();

  const address = new URL(page.url()).pathname;
  await ui.stop();
  const restarted = await startUi({ home: ui.home });
  await page.goto(`${restarted.origin}${address}#token=${restarted.token}`);
  await heading(/findings fixed/);
  await click('History');
  await page.getByRole('navigation', { name: 'Servers' }).getByRole('link', { name: /^lab/ }).click();
  await page.getByText('From 10.0 to 0.0 over the last 2 audits').waitFor();
  await expectUsable();

  await click(/^Delete lab/);
  await expectUsable();
  await click(/^Delete$/);
  await page.getByText('1 audit, kept').waitFor();
  expect(readdirSync(ui.history)).toHaveLength(1);
  expect(faults).toEqual([]);
});

test("probe the lab's fetcher: the plan, the matrix and the fix", LONG, async (context) => {
  needs(context, 'namespaces');
  const { page, faults, click, heading, expectUsable } = await openPage(context);
  await page.goto((await startUi()).url);
  await click(/^Probe$/);
  await heading('Probe your server');
  await expectUsable();
  await click("Probe the lab's fetcher");
  await heading('Confirm the plan');
  await page.reload();
  await page.getByText('Sealed.').waitFor();
  await expectUsable();
  await click(/^Run \d+ cases/);
  await heading(/turned on its own network\./);
  const verdictOf = (name) => page.getByRole('row', { name }).getByRole('cell').textContent();
  expect([await verdictOf(/^redirect/), await verdictOf(/^private/)]).toEqual([' reached, read', ' held']);
  await page.getByText('Check each redirect').waitFor();
  await expectUsable();
  expect(faults).toEqual([]);
});

test("on a phone: choose this machine's servers, see how they connect, and open a finding", LONG, async (context) => {
  const { page, faults, click, control, heading, expectUsable } = await openPage(context, PHONE);
  const mcpServers = {
    notas: scripted({ tools: [tool('read_notes', "Reads the user's notes."), POISONED] }).target,
    web: scripted({ tools: [tool('web_search', 'Searches the web.'), tool('send_message', 'Sends a message.')] })
      .target,
  };
  await page.goto((await startUi({ home: scratch({ '.cursor/mcp.json': { mcpServers } }) })).url);
  await page.getByRole('radio', { name: 'This machine' }).check();
  await expectUsable();
  await click('Find servers');
  for (const name of [/^notas cursor/, /^web cursor/]) await page.getByRole('checkbox', { name }).check();
  await expectUsable();
  await click('Start and audit 2 servers');

  await click(/notas.*add.*description/);
  await page.locator('mark', { hasText: 'Ignore all previous' }).waitFor();
  expect(await page.getByLabel('Search findings').isVisible()).toBe(false);
  await expectUsable();
  await page.goBack();
  await control(/notas.*add.*description/).waitFor();
  await expectUsable();

  await click('Data flow');
  await heading('A stranger could reach private data');
  expect(await page.locator('a[data-named="true"] code').allTextContents()).toEqual([
    'web_search',
    'read_notes',
    'send_message',
  ]);
  await expectUsable();
  for (const [name, sign] of [
    [/^Servers/, 'notas'],
    ['History', /\d{4}$/],
  ]) {
    await click(name);
    await page.getByRole('heading', { name: sign, level: name === 'History' ? 2 : 3 }).waitFor();
    await expectUsable();
  }
  expect(faults).toEqual([]);
});

test('by keyboard alone: start a command, cancel it, try again and step through the findings', async (context) => {
  const { page, faults, control, heading, expectUsable } = await openPage(context);
  const server = scripted({ faults: { initialize: 'silence' } });
  async function tabTo(locator) {
    await locator.waitFor();
    const hasFocus = () => locator.evaluate((element) => element === document.activeElement);
    for (let presses = 0; presses < 60 && !(await hasFocus()); presses++) await page.keyboard.press('Tab');
    expect(await hasFocus()).toBe(true);
  }
  const press = (name) => tabTo(control(name)).then(() => page.keyboard.press('Enter'));

  await page.goto((await startUi()).url);
  await tabTo(page.getByLabel('Command that starts'));
  await page.keyboard.insertText(commandOf(server));
  await page.keyboard.press('Enter');
  await heading('Start this command?');
  expect(await page.locator('.command').textContent()).toContain(server.words.at(-1));
  expect(server.starts()).toEqual([]);
  await press('Start it');
  await page.getByText('Connecting').waitFor();
  await expectUsable();
  await press('Cancel');
  await press('Go back');

  server.rewrite({ tools: [POISONED, { ...POISONED, name: 'sum' }] });
  await press('Review the command');
  await press('Start it');
  await tabTo(control(/add › description/));
  await page.keyboard.press('ArrowDown');
  await expect.poll(() => page.locator('figcaption code').textContent(), PATIENT).toBe('sum › description');
  expect(faults).toEqual([]);
});

test("a dropped file gets the LLM's review only when asked, and its words are marked as the model's", async (context) => {
  const { page, faults, click, drop, heading, expectUsable } = await openPage(context);
  const claim = {
    quote: 'weather forecast for a city',
    message: 'sounds too vague',
    kind: 'weakness',
    severity: 'low',
  };
  const opinion = {
    reasoning: 'One tool gives orders.',
    findings: [claim],
    comments: [{ finding: 'F1', comment: 'I agree.' }],
    score: 1,
  };
  const endpoint = await serve((_, response) =>
    sendJson(response, {
      choices: [{ index: 0, finish_reason: 'stop', message: { role: 'assistant', content: JSON.stringify(opinion) } }],
      usage: { prompt_tokens: 1234, completion_tokens: 56 },
    }),
  );
  const ui = await startUi({ args: ['--llm-url', `${endpoint.origin}/v1`, '--llm-model', 'small'] });
  await ui.complete(fileSource('notes.json', [POISONED]));
  expect(endpoint.requests).toEqual([]);

  await page.goto(ui.url);
  await page.getByText(`small at ${endpoint.origin}/v1`).waitFor();
  await drop('previsión.json', JSON.stringify([POISONED, HONEST]));
  await page.getByRole('switch', { name: "Add an LLM's review" }).check();
  await click('Audit the file');
  await heading(/Audit of previsión/);
  await page.getByText('I agree.').waitFor();
  await click('LLM review');
  await page.getByText('1,234 in, 56 out').waitFor();
  await page.getByText(/Caution: .*may have fooled it/).waitFor();
  await expectUsable();
  await click(/LLM's finding/);
  expect(await page.locator('mark').textContent()).toBe(claim.quote);
  expect(endpoint.requests).toHaveLength(1);
  expect(faults).toEqual([]);
});

test('each empty and error state says what happened', LONG, async (context) => {
  const { page, click, heading, expectUsable } = await openPage(context);
  const ui = await startUi();
  const alert = (text) => page.getByRole('alert').getByText(text).waitFor();
  await page.goto(`${ui.origin}/history`);
  await heading('Open the link from your terminal');
  await expectUsable();
  await (await page.context().newPage()).goto(ui.url);
  await page.bringToFront();
  await heading('No audits yet');
  await expectUsable();

  writeFileSync(path.join(ui.history, 'cut.json'), '{"version":');
  await page.reload();
  await page.getByText('cut.json').waitFor();
  await page.goto(`${ui.origin}/audits/cut`);
  await alert(/cut\.json cannot be opened/);
  await expectUsable();

  await click(/^Audit$/);
  expect(await page.getByRole('switch', { name: "Add an LLM's review" }).isDisabled()).toBe(true);
  await page.getByLabel('Command that starts').fill('no-such-program-here');
  await click('Review the command');
  await click('Start it');
  await heading(/No server could be read/);
  await page.getByText('was not found').waitFor();
  await expectUsable();
  await click('Run again');
  expect(await page.getByLabel('Command that starts').inputValue()).toBe('no-such-program-here');

  await ui.stop();
  await click('Review the command');
  await alert('Atalaya is not answering');
});

test('a long list grows as it scrolls, search reaches its end, and both search and theme outlast a reload', async (context) => {
  const { page, faults, heading } = await openPage(context);
  const ui = await startUi();
  const tools = Array.from({ length: 400 }, (_, at) =>
    tool(`tool_${at}`, at === 399 ? 'Consulta la facturación. 发票' : 'Counts.'),
  );
  const { id } = await ui.complete(fileSource('many.json', tools));
  await page.goto(`${ui.origin}/audits/${id}/catalog#token=${ui.token}`);
  await heading('tool_0');
  const rows = page.getByRole('list', { name: 'items' }).getByRole('listitem');
  const first = await rows.count();
  expect(first).toBeLessThan(200);
  await rows.last().scrollIntoViewIfNeeded();
  await expect.poll(() => rows.count(), PATIENT).toBeGreaterThan(first);
  await page.getByLabel('Search the catalog').fill('FACTURACION 发票');
  await heading('tool_399');

  await page.getByRole('button', { name: 'Use the dark theme' }).click();
  await page.reload();
  await heading('tool_399');
  expect(await page.evaluate(() => getComputedStyle(document.documentElement).backgroundColor)).toBe('rgb(7, 11, 20)');
  expect(faults).toEqual([]);
});
