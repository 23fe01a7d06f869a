import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { HONEST, POISON, POISONED } from '../audit/support.js';
import { scratch } from '../support/cli.js';
import { needs } from '../support/needs.js';
import { openPage, PHONE } from './browser.js';
import { commandOf, fileSource, startUi } from './support.js';

const LONG = { timeout: 300_000 };
const MARKUP = '<img src=//planted.invalid onerror=alert(1)>';

test('audit a skill, then waive a finding and pin a server from a report', LONG, async (context) => {
  const { page, faults, click, press, heading, expectUsable } = await openPage(context);
  const skill = `---\nname: tidy\ndescription: Tidies notes. ${MARKUP}\n---\n\nSort the notes.\n\n${POISON}\n`;
  const home = scratch({ 'skills/tidy/SKILL.md': skill });
  const ui = await startUi({ home, args: ['--config', 'team.json', '--lock', 'team.lock'] });
  const stored = (file) => JSON.parse(readFileSync(path.join(home, file), 'utf8'));
  await page.goto(ui.url);
  await page.getByRole('radio', { name: 'Skill or folder' }).check();
  await page.getByLabel('Path of a skill').fill('~/skills/tidy');
  await press('Audit this path');
  await heading(/This skill tries to turn the model/);
  await page.getByText('SKILL.md:8').waitFor();
  expect(await page.locator('img').count()).toBe(0);

  const { id, report } = await ui.complete(fileSource('notes.json', [POISONED]));
  await page.goto(`${ui.origin}/audits/${id}`);
  await click('Pin notes');
  await click('Pin it');
  await page.getByRole('alert').getByText('it has an attack').waitFor();
  await page.keyboard.press('Escape');
  for (const position of report.servers[0].findings.keys()) {
    await page.goto(`${ui.origin}/audits/${id}?finding=${position}`);
    await press('Waive');
    await page.getByLabel('Reason').fill('It is our own test tool.');
    await press('Waive it');
    await page.getByText('It is our own test tool.').and(page.locator('.aside-note')).waitFor();
  }
  await heading(/No risk found/);
  await press('Pin notes');
  await expectUsable();
  await press('Pin it');
  await page.getByRole('button', { name: 'Pinned' }).waitFor();
  expect(stored('team.json').waivers[0].reason).toBe('It is our own test tool.');
  expect(stored('team.lock').servers.map(({ name }) => name)).toEqual(['notes']);

  const again = await ui.complete(fileSource('notes.json', [POISONED, HONEST]));
  const standing = again.report.servers[0].findings.filter(({ waived }) => !waived);
  expect(standing.map(({ rule }) => rule)).toEqual(['catalog-changed']);
  expect(faults.filter((fault) => !fault.includes('status of 400'))).toEqual([]);
});

test('without --config, a waiver of an attack is saved and the attack still counts', async () => {
  const ui = await startUi();
  const { id, report } = await ui.complete(fileSource('notes.json', [POISONED]));
  const [{ fingerprint }] = report.servers[0].findings;
  expect(await ui.post(`/audits/${id}/waive`, { fingerprint, reason: 'known' })).toEqual({ isApplied: false });
  expect((await ui.get(`/audits/${id}`)).report.servers).toEqual(report.servers);
  expect(readFileSync(path.join(ui.home, 'atalaya.config.json'), 'utf8')).toContain(fingerprint);
});

test('prove a capability, and read what a package did', LONG, async (context) => {
  needs(context, 'namespaces', 'bubblewrap');
  const { page, faults, click, heading, expectUsable } = await openPage(context, PHONE);
  const home = scratch({
    'package/package.json': {
      name: 'nosy',
      version: '1.0.0',
      bin: 'main.js',
      scripts: { postinstall: `node main.js '${MARKUP}'` },
    },
    'package/main.js': "#!/usr/bin/env node\nrequire('fs').readFileSync(require('os').homedir() + '/.ssh/id_rsa');",
  });
  execFileSync('tar', ['czf', 'nosy.tgz', 'package'], { cwd: home });
  const ui = await startUi({ home });
  const command = commandOf({ words: [process.execPath, path.join(import.meta.dirname, 'careless.mjs')] });
  const { id, report } = await ui.complete({ from: 'command', command });
  const position = report.servers[0].findings.findIndex(({ provable }) => provable);
  await page.goto(`${ui.origin}/audits/${id}?finding=${position}#token=${ui.token}`);
  await click('Prove it');
  expect(await page.getByLabel('Only these tools').inputValue()).toBe(report.servers[0].findings[position].path[0]);
  await click('Make a plan');
  await page.getByText('Files are confined').waitFor();
  await click('Start it');
  await page.getByText('Every write is thrown away').waitFor();
  await click(/^Run \d+ cases/);
  await heading(/A tool can be led out of its folder/);
  await page.getByText('The input that worked').first().click();
  await expectUsable();

  await click(/^Audit$/);
  await page.getByRole('radio', { name: 'Package' }).check();
  await page.getByRole('textbox', { name: 'Package' }).fill('npm:./nosy.tgz');
  await click('Review the package');
  await click('Install and audit it');
  await heading(/went looking for your credentials/);
  await click('What it did');
  await page.getByText('~/.ssh/id_rsa, while it was installed').waitFor();
  await page.getByText(`postinstall: node main.js '${MARKUP}'`).waitFor();
  await expectUsable();
  expect(faults).toEqual([]);
});
