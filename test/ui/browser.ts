import { readFileSync } from 'node:fs';
import axe from 'axe-core';
import { type Browser, chromium } from 'playwright-core';
import { afterAll, expect, onTestFinished } from 'vitest';
import { chromiumPath, needs } from '../support/needs.js';

export const PHONE = { viewport: { width: 360, height: 740 } };

// One for each test file, because starting it is slow.
let browser: Browser | undefined;
afterAll(() => browser?.close());

/** A page in Chromium. `faults` collects console errors, dialogs and requests that would leave the machine. */
export async function openPage(context, options = {}) {
  needs(context, 'chromium');
  browser ??= await chromium.launch({ executablePath: chromiumPath() });
  const session = await browser.newContext({ viewport: { width: 1360, height: 900 }, ...options });
  onTestFinished(() => session.close());
  const page = await session.newPage();
  page.setDefaultTimeout(Number(process.env.BROWSER_TIMEOUT_MS ?? 60_000));
  const faults = [];
  page.on('console', (message) => message.type() === 'error' && faults.push(message.text()));
  page.on('pageerror', (error) => faults.push(error.message));
  page.on('dialog', (dialog) => faults.push(`dialog: ${dialog.message()}`) && dialog.dismiss());
  await session.route(
    (url) => url.hostname !== '127.0.0.1' && url.protocol !== 'file:',
    (route) => faults.push(`request: ${route.request().url()}`) && route.abort(),
  );

  const control = (name) => page.getByRole('button', { name }).or(page.getByRole('link', { name })).first();
  return {
    page,
    faults,
    control,
    click: (name) => control(name).click(),
    heading: (name) => page.getByRole('heading', { name }).first().waitFor(),
    /** Activates a control as the keyboard does. */
    press: (name) => control(name).press('Enter'),
    drop: (name, text) =>
      page.evaluate(
        ([fileName, content]) => {
          const dataTransfer = new DataTransfer();
          dataTransfer.items.add(new File([content], fileName));
          document.body.dispatchEvent(new DragEvent('drop', { dataTransfer, bubbles: true }));
        },
        [name, text],
      ),
    async download(format) {
      await control('Export').click();
      const [file] = await Promise.all([page.waitForEvent('download'), control(new RegExp(`^${format} `)).click()]);
      return { name: file.suggestedFilename(), text: readFileSync(await file.path(), 'utf8') };
    },
    /** No serious violation in either theme, and nothing wider than the screen. */
    async expectUsable() {
      if (!(await page.evaluate(() => 'axe' in globalThis))) await page.evaluate(axe.source);
      for (const colorScheme of ['dark', 'light']) {
        await page.emulateMedia({ colorScheme });
        // The themes differ in colour alone.
        const only = colorScheme === 'dark' ? { runOnly: ['color-contrast', 'link-in-text-block'] } : {};
        const options = { resultTypes: ['violations'], preload: false, ...only };
        const { violations } = await page.evaluate((given) => globalThis.axe.run(given), options);
        const serious = violations.filter(({ impact }) => impact === 'serious' || impact === 'critical');
        expect(
          serious.map(({ id, nodes }) => `${colorScheme} ${id}: ${nodes[0].html} ${nodes[0].failureSummary}`),
        ).toEqual([]);
      }
      expect(await page.evaluate(() => document.documentElement.scrollWidth - innerWidth)).toBeLessThanOrEqual(0);
    },
  };
}
