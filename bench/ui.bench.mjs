// In Chromium, from a page load or a click to the first frame that shows the rows. The warm-up round builds the
// history's index, which the UI otherwise keeps up as audits are added.
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { chromium } from 'playwright-core';
import { CLI, compare, inMilliseconds } from './support/measure.mjs';

const TOOLS = 5_000;
const AUDITS = 1_000;
const LOG_LINES = 100_000;
const ROUNDS = 5;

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

/** Two data folders: one with the lab's report and the large one, and one with a long history and a long log. */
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
  const entry = (at) => ({
    time: new Date().toISOString(),
    server: `server-${at % 9}`,
    method: 'tools/call',
    decision: 'passed',
    subject: 'search',
  });
  const gateway = path.join(folder, 'many/.local/share/atalaya/gateway');
  mkdirSync(gateway, { recursive: true });
  writeFileSync(
    path.join(gateway, 'log.jsonl'),
    Array.from({ length: LOG_LINES }, (_, at) => `${JSON.stringify(entry(at))}\n`).join(''),
  );
  return large.servers[0].findings.length;
}

async function startUi(dataFolder, children) {
  const args = [CLI, 'ui', '--no-open', '--port', '0', '--data-dir', dataFolder];
  const child = spawn(process.execPath, args, { stdio: ['ignore', 'pipe', 'ignore'], env: { HOME: dataFolder } });
  children.push(child);
  const [line] = await once(child.stdout, 'data');
  return new URL(String(line).trim());
}

/** Runs in the page. With an address, it moves there as a link would, and times that alone. */
async function untilRows([rows, address]) {
  const started = address ? performance.now() : 0;
  if (address) {
    history.pushState(null, '', address);
    dispatchEvent(new PopStateEvent('popstate'));
  }
  const frame = () => new Promise(requestAnimationFrame);
  while (!document.querySelector(rows)) {
    if (performance.now() - started > 60_000) throw new Error(`${location.pathname} showed no rows`);
    await frame();
  }
  await frame();
  return performance.now() - started;
}

async function timeLoad(page, ui, address, rows) {
  await page.goto(`${ui.origin}/probe${ui.hash}`);
  await page.goto(ui.origin + address, { waitUntil: 'commit' });
  return page.evaluate(untilRows, [rows]);
}

async function timeClick(page, ui, address, rows) {
  await timeLoad(page, ui, '/probe', 'form');
  return page.evaluate(untilRows, [rows, address]);
}

export default async function* measure() {
  const executablePath = findChromium();
  if (!executablePath) throw new Error('the UI benchmark needs Chromium on PATH or in $CHROMIUM');
  const folder = mkdtempSync(path.join(tmpdir(), 'atalaya-bench-'));
  const browser = await chromium.launch({ executablePath });
  const children = [];
  try {
    const findings = prepare(folder);
    const page = await browser.newPage();
    const [few, many] = [
      await startUi(path.join(folder, 'few'), children),
      await startUi(path.join(folder, 'many'), children),
    ];
    for (const [how, time] of Object.entries({ 'page load': timeLoad, click: timeClick })) {
      const large = `a 5,000-tool report with ${findings} findings`;
      const others = {
        'its catalog': () => time(page, few, '/audits/large/catalog', '.rows li'),
        'a history of 1,000 audits': () => time(page, many, '/history', '.audits li'),
        async 'that history after a restart'() {
          const restarted = await startUi(path.join(folder, 'many'), children);
          return time(page, restarted, '/history', '.audits li').finally(() => children.pop().kill());
        },
      };
      const { baseline, subject, noise, ...times } = await compare(ROUNDS, {
        baseline: () => time(page, few, '/audits/lab', '.rows li'),
        subject: () => time(page, few, '/audits/large', '.rows li'),
        ...others,
      });
      for (const [name, took] of [[large, subject], ...Object.keys(others).map((other) => [other, times[other]])]) {
        const detail = inMilliseconds({ subject: took, baseline });
        yield {
          name: `${name}, by a ${how}, against the lab's report`,
          value: took / baseline,
          noise,
          atMost: 5,
          detail,
        };
      }
    }
    const log = await compare(ROUNDS, {
      baseline: () => timeClick(page, few, '/protection', '.protection aside'),
      subject: () => timeClick(page, many, '/protection', '.log li'),
    });
    const name = 'the Protection page with a log of 100,000 lines, by a click, against an empty log';
    yield { name, value: log.value, noise: log.noise, atMost: 5, detail: inMilliseconds(log) };
  } finally {
    await browser.close();
    for (const child of children) child.kill();
    rmSync(folder, { recursive: true, force: true });
  }
}
