// From the start of a page load in Chromium to the first frame that shows its rows, against the lab's report.
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { chromium } from 'playwright-core';
import { CLI, interleaved } from './support/measure.mjs';

const TOOLS = 5_000;
const AUDITS = 1_000;
const ROUNDS = 7;

const BROWSERS = ['chromium', 'chromium-browser', 'google-chrome'];
const findChromium = () =>
  process.env.CHROMIUM ??
  process.env.PATH.split(path.delimiter)
    .flatMap((folder) => BROWSERS.map((name) => path.join(folder, name)))
    .find(existsSync);

function auditTo(file, ...target) {
  const args = [CLI, 'audit', '--fail-on', 'never', '--format', 'json', '--output', file, ...target];
  execFileSync(process.execPath, args, { stdio: 'ignore', cwd: path.dirname(file) });
  return JSON.parse(readFileSync(file, 'utf8'));
}

/** Two data folders: one with the lab's report and the large one, and one with a long history. */
function prepare(folder) {
  const [few, many] = ['few', 'many'].map((name) => path.join(folder, name, 'history'));
  for (const history of [few, many]) mkdirSync(history, { recursive: true });
  const lab = auditTo(path.join(few, 'lab.json'), '--', process.execPath, CLI, 'lab');
  // Copies of the lab's tools, so that the findings grow with the catalog.
  const { tools } = lab.servers[0].catalog;
  const copies = Array.from({ length: TOOLS }, (_, at) => ({
    ...tools[at % tools.length],
    name: `${tools[at % tools.length].name}_${at}`,
  }));
  writeFileSync(path.join(folder, 'catalog.json'), JSON.stringify({ tools: copies }));
  const large = auditTo(path.join(few, 'large.json'), path.join(folder, 'catalog.json'));
  for (let at = 0; at < AUDITS; at++) {
    const createdAt = new Date(Date.UTC(2026, 0, 1, at * 6)).toISOString();
    const report = { ...lab, createdAt, servers: [{ ...lab.servers[0], name: `server-${at % 50}` }] };
    writeFileSync(path.join(many, `${at}.json`), JSON.stringify(report, null, 2));
  }
  return large.servers[0].findings.length;
}

async function startUi(dataFolder, children) {
  const args = [CLI, 'ui', '--no-open', '--port', '0', '--data-dir', dataFolder];
  const child = spawn(process.execPath, args, { stdio: ['ignore', 'pipe', 'ignore'] });
  children.push(child);
  const [line] = await once(child.stdout, 'data');
  return new URL(String(line).trim());
}

async function timeOpening(session, ui, address, rows) {
  const page = await session.newPage();
  await page.goto(ui.origin + address + ui.hash, { waitUntil: 'commit' });
  const milliseconds = await page.evaluate(async (selector) => {
    const frame = () => new Promise(requestAnimationFrame);
    while (!document.querySelector(selector) && performance.now() < 60_000) await frame();
    await frame();
    return document.querySelector(selector) && performance.now();
  }, rows);
  await page.close();
  if (!milliseconds) throw new Error(`${address} showed no rows`);
  return milliseconds;
}

export default async function* measure() {
  const executablePath = findChromium();
  if (!executablePath) throw new Error('the UI benchmark needs Chromium on PATH or in $CHROMIUM');
  const folder = mkdtempSync(path.join(tmpdir(), 'atalaya-bench-'));
  const browser = await chromium.launch({ executablePath });
  const children = [];
  try {
    const findings = prepare(folder);
    const session = await browser.newContext();
    const [few, many] = [
      await startUi(path.join(folder, 'few'), children),
      await startUi(path.join(folder, 'many'), children),
    ];
    const openHistory = (ui) => timeOpening(session, ui, '/history', '.audits li');
    const unindexed = await openHistory(many);
    const times = await interleaved(ROUNDS, {
      lab: () => timeOpening(session, few, '/audits/lab', '.rows li'),
      large: () => timeOpening(session, few, '/audits/large', '.rows li'),
      catalog: () => timeOpening(session, few, '/audits/large/catalog', '.rows li'),
      history: () => openHistory(many),
      async restarted() {
        const milliseconds = await openHistory(await startUi(path.join(folder, 'many'), children));
        children.pop().kill();
        return milliseconds;
      },
    });
    for (const [key, name, note] of [
      ['large', 'opening a 5,000-tool report', `, ${findings} findings`],
      ['catalog', 'opening its catalog', ''],
      [
        'history',
        'opening a history of 1,000 audits',
        `; ${unindexed.toFixed(0)} ms once, when they were copied in with no index`,
      ],
      ['restarted', 'opening that history just after a restart', ''],
    ]) {
      const detail = `${times[key].toFixed(0)} ms against ${times.lab.toFixed(0)} ms${note}`;
      yield { name: `${name}, against the lab's report`, value: times[key] / times.lab, atMost: 5, detail };
    }
  } finally {
    await browser.close();
    for (const child of children) child.kill();
    rmSync(folder, { recursive: true, force: true });
  }
}
