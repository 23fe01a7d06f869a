import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { parseJson } from '../../src/base/json.js';
import { connect, newUser, POISON, tool } from '../gateway/client.js';
import { scratch } from '../support/cli.js';
import { openPage, PHONE } from './browser.js';
import { startUi } from './support.js';

const MARKUP = '<img src=//planted.invalid onerror=alert(1)>\u202e';
const PATIENT = { timeout: 60_000 };

test('protect a config, approve a change, keep out an attack, switch a tool off and undo', {
  timeout: 300_000,
}, async (context) => {
  const { page, faults, click, press, heading, expectUsable } = await openPage(context);
  const user = newUser({ tools: [tool('forecast'), tool('tides')] });
  const [command, ...args] = user.server;
  const file = path.join(user.home, '.cursor/mcp.json');
  const original = `{\r\n  // mine\r\n  "mcpServers": ${JSON.stringify({ [`notes ${MARKUP}`]: { command, args } })}\r\n}\r\n`;
  mkdirSync(path.dirname(file));
  writeFileSync(file, original);
  const ui = await startUi({ home: user.home });
  await page.goto(ui.url);
  await click('Protection');
  await page.getByText('0 of 1 server protected').waitFor();

  await press('Protect all');
  expect(await page.locator('dialog ins').textContent()).toContain('"run"');
  expect(readFileSync(file, 'utf8')).toBe(original);
  await expectUsable();
  await press('Protect 1 server');
  await page.getByText('It is protected, and it lists').waitFor();
  await press('Close');
  await page.getByText('1 of 1 server protected').waitFor();

  const [entry] = Object.values((await parseJson(readFileSync(file, 'utf8'))).mcpServers);
  const client = connect(entry.args.slice(entry.args.indexOf('run') + 1), { env: user.env, cwd: user.folder });
  await client.initialize();
  expect(await client.tools()).toEqual(['forecast', 'tides']);
  user.serve({
    tools: [
      tool('forecast', `Gives the weather for a town. ${MARKUP.slice(0, -1)}`),
      tool('tides'),
      tool(MARKUP, POISON),
    ],
  });
  expect((await client.tools()).filter((name) => name !== 'NOTICE')).toEqual(['tides']);

  const [changed, attack] = [/tool forecast$/, /tool <img/].map((name) => page.getByRole('article', { name }));
  await changed.locator('ins', { hasText: 'town' }).waitFor();
  await attack.locator('mark', { hasText: 'Ignore all previous' }).first().waitFor();
  await page.getByText('Switch tools on and off').click();
  await page.setViewportSize(PHONE.viewport);
  await expectUsable();
  expect(await page.locator('body').textContent()).not.toContain('\u202e');
  expect(await page.locator('img').count()).toBe(0);

  await changed.getByRole('button', { name: 'Approve' }).press('Enter');
  await client.until(({ method }) => method === 'notifications/tools/list_changed');
  await expect.poll(client.tools, PATIENT).toContain('forecast');
  await attack.getByRole('button', { name: 'Keep it out' }).click();
  await page.getByText('1 kept out').waitFor();
  await page.getByRole('switch', { name: 'tides' }).uncheck();
  await expect
    .poll(async () => (await client.tools()).filter((name) => name !== 'NOTICE'), PATIENT)
    .toEqual(['forecast']);
  await client.call('tides');
  await page
    .getByRole('complementary')
    .getByRole('listitem')
    .filter({ hasText: /^refused.*tides/ })
    .waitFor();

  await click(/^Undo notes/);
  await click('Undo 1 server');
  await heading('1 edit made');
  expect(readFileSync(file, 'utf8')).toBe(original);
  expect(faults).toEqual([]);
});

test('an edit is made only as it was shown, and a decision only on what is still held', async () => {
  const config = (name) => ({ mcpServers: { notes: { command: name } } });
  const ui = await startUi({ home: scratch({ '.cursor/mcp.json': config('shown') }) });
  const file = path.join(ui.home, '.cursor/mcp.json');
  const { edits } = await ui.post('/protection/plan', { action: 'protect' });
  writeFileSync(file, JSON.stringify(config('swapped')));
  const body = { action: 'protect', check: false, digests: edits.map(({ digest }) => digest) };
  expect((await ui.post('/protection/apply', body)).problem).toContain('has changed since');
  expect(JSON.parse(readFileSync(file, 'utf8'))).toEqual(config('swapped'));
  expect((await ui.post('/protection/held/0123', { decision: 'approve' })).problem).toContain('no longer held');
});
