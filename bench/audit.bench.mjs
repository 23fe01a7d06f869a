import { spawnSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { fileURLToPath } from 'node:url';
import { CLI, compare, inMilliseconds, timeNode } from './support/measure.mjs';

const here = (file) => fileURLToPath(new URL(file, import.meta.url));
const auditing = (...args) => [CLI, 'audit', '--format', 'json', '--fail-on', 'never', '--no-lock', ...args];

/** Each copy's prose is made its own, so that a cache of strings gains nothing from the repetition. */
function tenTimes(catalogs, scratch) {
  const folder = path.join(scratch, 'ten-times');
  mkdirSync(folder);
  for (const name of readdirSync(catalogs)) {
    const text = readFileSync(path.join(catalogs, name), 'utf8');
    for (let copy = 0; copy < 10; copy++) {
      const own = (_, value) => (typeof value === 'string' && value.includes(' ') ? `${value} v${copy}` : value);
      writeFileSync(path.join(folder, `${copy}-${name}`), JSON.stringify(JSON.parse(text, own)));
    }
  }
  return folder;
}

const figure = (name, result, atMost) => ({ name, ...result, atMost, detail: inMilliseconds(result) });

function peakMemory(catalogs, atMost) {
  const watched = ['--import', new URL('support/peak-memory.mjs', import.meta.url).href, ...auditing(catalogs)];
  const { stderr } = spawnSync(process.execPath, watched, { encoding: 'utf8', stdio: ['ignore', 'ignore', 'pipe'] });
  const value = Number(stderr.trim().split('\n').at(-1)) / 1024;
  return { name: `peak memory for ${readdirSync(catalogs).length} catalogs`, value, unit: ' MiB', atMost };
}

async function* savedCatalogs(catalogs, scratch) {
  const names = readdirSync(catalogs);
  const parsing = await compare(7, {
    baseline: () => timeNode([here('support/parse-only.mjs'), catalogs]),
    subject: () => timeNode(auditing(catalogs)),
  });
  yield figure(`${names.length} catalogs, against only parsing them`, parsing, 8);
  yield peakMemory(catalogs, 200);

  const larger = tenTimes(catalogs, scratch);
  const { baseline, subject, startUp, noise } = await compare(1, {
    baseline: () => timeNode(auditing(catalogs)),
    subject: () => timeNode(auditing(larger)),
    startUp: () => timeNode(auditing(path.join(catalogs, names[0]))),
  });
  const work = { baseline: baseline - startUp, subject: subject - startUp, noise };
  yield figure('ten times the input, without start-up', { ...work, value: work.subject / work.baseline }, 11);
  yield peakMemory(larger, 1024);
}

async function liveServer() {
  const server = [process.execPath, here('../node_modules/@modelcontextprotocol/server-everything/dist/index.js')];
  const result = await compare(7, {
    baseline: () => timeNode([here('support/bare-client.mjs'), ...server]),
    subject: () => timeNode(auditing('--', ...server)),
  });
  return figure('server-everything, against a bare SDK client', result, 1.3);
}

async function slowServers(scratch) {
  const entries = Array.from({ length: 10 }, (_, index) => {
    const script = path.join(scratch, `slow-${index}.json`);
    writeFileSync(script, JSON.stringify({ waitMs: 1000, tools: [{ name: `ping_${index}` }] }));
    return [
      `slow-${index}`,
      { command: process.execPath, args: [here('../test/audit/fixtures/scripted.mjs'), script] },
    ];
  });
  const config = path.join(scratch, '.mcp.json');
  writeFileSync(config, JSON.stringify({ mcpServers: Object.fromEntries(entries) }));
  const subject = await timeNode(auditing(config, '--yes'));
  const baseline = await timeNode(auditing(config, '--yes', '--concurrency', '1'));
  const name = 'ten servers that wait 1 s, against one after the other';
  return figure(name, { subject, baseline, value: subject / baseline }, 0.5);
}

export default async function* measure({ catalogs }) {
  const scratch = mkdtempSync(path.join(tmpdir(), 'atalaya-bench-'));
  try {
    if (catalogs) yield* savedCatalogs(catalogs, scratch);
    else console.log('  not measured: saved catalogs. Name a folder of them: npm run bench -- --catalogs FOLDER');
    yield await liveServer();
    yield await slowServers(scratch);
  } finally {
    rmSync(scratch, { recursive: true });
  }
}
