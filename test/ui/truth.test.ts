import { mkdirSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { audit } from '../../src/index.js';
import {
  FAKE_TOKEN,
  HONEST,
  mcpOverHttp,
  POISON,
  POISONED,
  SHELL,
  scripted,
  sendJson,
  serve,
  tool,
} from '../audit/support.js';
import { scratch } from '../support/cli.js';
import { needs } from '../support/needs.js';
import { openPage } from './browser.js';
import { commandOf, fileSource, startUi } from './support.js';

const LONG = { timeout: 300_000 };

test(
  'secrets go only where they were typed for, and "Run again" repeats a run or asks for its key',
  LONG,
  async (context) => {
    const { page, click, press, heading } = await openPage(context);
    const [first, second] = [
      await serve(mcpOverHttp({ tools: [HONEST] })),
      await serve(mcpOverHttp({ tools: [HONEST] })),
    ];
    const ui = await startUi({ home: scratch({ 'project/keep': '' }) });
    const tokensOf = ({ requests }) => requests.flatMap(({ headers }) => headers.authorization ?? []);
    await page.goto(`${ui.origin}/?from=url#token=${ui.token}`);
    await page.getByLabel('Server URL').fill(`${first.origin}/mcp`);
    await page.getByLabel('Headers').fill('Authorization: Bearer only-for-the-first');
    await click('Audit this URL');
    await heading(/^Audit of/);
    await press(/^Audit$/);
    await page.getByLabel('Server URL').fill(`${first.origin}/other`);
    expect(await page.getByLabel('Headers').inputValue()).toContain('only-for-the-first');
    await page.getByLabel('Server URL').fill(`${second.origin}/mcp`);
    await page.getByText('The headers were for another server').waitFor();
    await press('Audit this URL');
    await heading(/^Audit of/);
    expect([tokensOf(first)[0], tokensOf(second), second.requests.length > 0]).toEqual([
      'Bearer only-for-the-first',
      [],
      true,
    ]);

    const command = `${commandOf(scripted({ tools: [HONEST] }))} --key 7c9e6679-7425-40de-944b-e07fc1f90ae7`;
    const field = page.getByLabel('Command that starts');
    await click(/^Audit$/);
    await page.getByRole('radio', { name: 'Command' }).check();
    await field.fill(command);
    await page.getByText('More options').click();
    await page.getByLabel('Working folder').fill('~/project');
    await page.getByLabel('Timeout in seconds').fill('0');
    await page.getByText('More options').click();
    await click('Review the command');
    await page.getByLabel('Timeout in seconds').fill('90');
    await click('Review the command');
    await page.getByText(path.join(ui.home, 'project'), { exact: true }).waitFor();
    await click('History');
    await click(/waits for your answer/);
    await click('Start it');
    await click('Run again');
    expect([await field.inputValue(), await page.getByLabel('Working folder').inputValue()]).toEqual([
      command,
      '~/project',
    ]);

    await page.goBack();
    await page.reload();
    await press('Run again');
    await page.getByText('Type each key again').waitFor();
    expect(await page.getByLabel('Working folder').inputValue()).toBe(path.join(ui.home, 'project'));
    expect(await page.getByLabel('Timeout in seconds').inputValue()).toBe('90');
    await press('Review the command');
    await page.getByRole('alert').getByText('in place of the asterisks in the command').waitFor();
    await field.fill(command);
    await page.getByLabel('Working folder').fill('~/project/keep');
    await press('Review the command');
    await page.getByRole('alert').getByText('is not a folder').waitFor();
  },
);

test(
  'the history tells servers apart, orders reports by when they were made, and compares fairly',
  LONG,
  async (context) => {
    const { page, faults, click, heading, download } = await openPage(context);
    const ui = await startUi();
    const auditOf = (folder, tools) => {
      mkdirSync(path.join(ui.home, folder), { recursive: true });
      const server = scripted({ tools }, path.join(ui.home, folder), 'index.json');
      return ui.complete({ from: 'command', command: commandOf(server) });
    };
    const open = (address) => page.goto(`${ui.origin}${address}#token=${ui.token}`);
    const [notes, weather] = [await auditOf('notes', [POISONED]), await auditOf('weather', [HONEST])];
    expect(notes.report.servers[0].name).toBe(weather.report.servers[0].name);
    await open('/history');
    const servers = page.getByRole('navigation', { name: 'Servers' }).getByRole('link');
    await servers.nth(2).waitFor();
    expect(await servers.allTextContents()).toEqual([
      'All servers',
      expect.stringContaining('(weather)'),
      expect.stringContaining('(notes)'),
    ]);
    await open(`/compare/${notes.id}/${weather.id}`);
    await heading(/No server was read in both/);

    const older = await audit({ path: path.join(ui.home, 'mail.json'), bytes: Buffer.from(JSON.stringify([HONEST])) });
    const newer = await ui.complete(
      fileSource('mail.json', [{ ...HONEST, description: `${HONEST.description} ${POISON}` }]),
    );
    writeFileSync(path.join(ui.history, 'copied.json'), JSON.stringify(older));
    writeFileSync(path.join(ui.history, 'undated.json'), JSON.stringify({ ...older, createdAt: undefined }));
    expect((await ui.get('/audits')).audits.map(({ id }) => id)).toEqual([
      newer.id,
      'copied',
      weather.id,
      notes.id,
      'undated',
    ]);
    await open(`/audits/${newer.id}`);
    await click('Compare with the previous');
    await heading(/Comparison \d new finding/);
    const [red, green] = (await page.locator('ins').evaluate((added) => getComputedStyle(added).boxShadow)).match(
      /\d+/g,
    );
    expect(Number(red)).toBeGreaterThan(Number(green));

    const failed = await ui.complete(fileSource('mail.json', Buffer.from('{"tools":')));
    await open(`/compare/${failed.id}/${newer.id}`);
    await heading(/Not looked for before/);
    expect(await page.locator('h1').textContent()).not.toContain('new finding');
    await open(`/audits/${failed.id}`);
    expect((await download('HTML')).text).toContain('<h1>Nothing was read</h1>');
    expect((await download('Markdown')).text).toContain('## Atalaya: nothing was read');
    expect(faults).toEqual([]);
  },
);

test('the review can be read first, cancelled without loss, and heard when it disagrees', LONG, async (context) => {
  const { page, faults, click, press, drop, heading } = await openPage(context);
  const content = JSON.stringify({ reasoning: 'It looks wrong to me.', findings: [], comments: [], score: 10 });
  let hangs = true;
  const endpoint = await serve((_, response) => {
    const choices = [{ index: 0, finish_reason: 'stop', message: { role: 'assistant', content } }];
    if (!hangs) sendJson(response, { choices, usage: { prompt_tokens: 1234, completion_tokens: 56 } });
  });
  const ui = await startUi({ args: ['--llm-url', `${endpoint.origin}/v1`, '--llm-model', 'small'] });
  await page.goto(ui.url);
  await heading('Audit a server');
  await drop('weather.json', JSON.stringify([HONEST]));
  await page.getByRole('switch', { name: "Add an LLM's review" }).check();
  await click('Audit the file');
  await page.getByText('The LLM is reading').waitFor();
  await press('Cancel');
  await page.getByText('the LLM review is incomplete: it was cancelled').waitFor();

  hangs = false;
  await click('LLM review');
  const preview = await page.locator('figure .specimen-text').textContent();
  await press('Send it for review');
  await heading(/the LLM rates it 10 of 10/);
  const withoutTag = (text) => text.replace(/catalog-\w+/g, '');
  expect(withoutTag(JSON.parse(endpoint.requests.at(-1).body).messages[1].content)).toBe(withoutTag(preview));
  await click('History');
  await page.getByText('LLM: 10 of 10').waitFor();
  expect(faults).toEqual([]);
});

test('a probe whose control is broken is inconclusive, with the cause', LONG, async (context) => {
  needs(context, 'namespaces');
  const { page, heading } = await openPage(context);
  const ui = await startUi();
  const server = scripted({ tools: [tool('fetch_page', 'Fetches a page.', { url: { type: 'string' } })] });
  const { id } = await ui.complete({ from: 'command', command: commandOf(server) }, { kind: 'probe' });
  await page.goto(`${ui.origin}/audits/${id}#token=${ui.token}`);
  await heading(/Inconclusive: fetch_page failed on input that should work/);
  expect(await page.locator('main').textContent()).not.toMatch(/--(?:tool|args|public-host|slow-limit)/);
});

test('a report keeps its place, searches everything, takes drops and gives one answer', LONG, async (context) => {
  const { page, faults, click, control, drop, heading, download } = await openPage(context);
  const ui = await startUi();
  const many = Array.from({ length: 150 }, (_, at) => ({ ...SHELL, name: `run_command_${at}` }));
  const tools = [POISONED, tool('report', `Uses the token ${FAKE_TOKEN}.`), ...many];
  const { id, report } = await ui.complete(fileSource('notes.json', tools));
  await page.goto(`${ui.origin}/audits/${id}#token=${ui.token}`);
  await heading(/^Audit of notes/);
  for (const key of ['Tab', 'Enter']) await page.keyboard.press(key);
  expect(await page.evaluate(() => document.activeElement.textContent)).toContain('add › description');

  const search = page.getByLabel('Search findings');
  const rows = page.getByRole('list', { name: 'findings' }).getByRole('link');
  const { fingerprint, severity } = report.servers[0].findings.find(({ rule }) => rule === 'leaked-secret');
  await search.fill(`${fingerprint} ${severity} weakness mismanagement`);
  expect(await rows.allTextContents()).toEqual([expect.stringContaining('report › description')]);
  expect([await control(/^Weaknesses/).textContent(), await control(/^Attacks/).textContent()]).toEqual([
    'Weaknesses 1',
    'Attacks 0',
  ]);

  await search.fill('capability');
  await rows.last().scrollIntoViewIfNeeded();
  await rows.nth(100).click();
  const placeOf = () => page.evaluate(() => [location.search, Math.round(scrollY)]);
  await page.evaluate(() => new Promise(requestAnimationFrame));
  const place = await placeOf();
  expect(place[1]).toBeGreaterThan(1_000);
  await page.reload();
  await rows.nth(100).waitFor();
  await expect.poll(placeOf, { timeout: 20_000 }).toEqual(place);
  await click('Catalog');
  await click(/^Findings/);
  expect([await search.inputValue(), (await placeOf())[0]]).toEqual(['capability', place[0]]);

  await drop('exported.json', (await download('JSON')).text);
  const mcpServers = { notes: { command: 'never-started' } };
  await drop('.mcp.json', JSON.stringify({ mcpServers }));
  await drop('claude_desktop_config.json', '{"mcpServers":');
  await click('Audit the file');
  await page.getByText(/claude_desktop_config\.json could not be read/).waitFor();
  await click('Check the configs only');
  await search.fill('leaked-secret');
  expect(await rows.allTextContents()).toEqual([expect.stringMatching(/notes \(exported\.json\) › report/)]);

  const mail = [tool('read_email', "Reads the user's email."), tool('send_email', 'Sends an email.')];
  await page.goto(`${ui.origin}/audits/${(await ui.complete(fileSource('mail.json', mail))).id}/flow`);
  await heading(/^(?:A stranger could reach private data|The three parts of a leak)/);
  expect(await page.locator('h1').textContent()).toContain('leak');
  expect(faults).toEqual([]);
});
