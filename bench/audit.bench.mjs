import { spawnSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { fileURLToPath } from 'node:url';
import { CLI, interleaved, timeNode } from './support/measure.mjs';

const here = (file) => fileURLToPath(new URL(file, import.meta.url));
const ms = (value) => `${Math.round(value)} ms`;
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

async function* savedCatalogs(catalogs, scratch) {
  const count = readdirSync(catalogs).length;
  const times = await interleaved(11, {
    parse: () => timeNode([here('support/parse-only.mjs'), catalogs]),
    audit: () => timeNode(auditing(catalogs)),
  });
  const detail = `${ms(times.audit)} against ${ms(times.parse)}`;
  yield { name: `${count} catalogs, against only parsing them`, value: times.audit / times.parse, atMost: 8, detail };

  const watched = ['--import', new URL('support/peak-memory.mjs', import.meta.url).href, ...auditing(catalogs)];
  const { stderr } = spawnSync(process.execPath, watched, { encoding: 'utf8', maxBuffer: 2 ** 30 });
  yield { name: 'peak memory', value: Number(stderr.trim().split('\n').at(-1)) / 1024, unit: ' MiB', atMost: 300 };

  const larger = tenTimes(catalogs, scratch);
  const { once, tenfold } = await interleaved(3, {
    once: () => timeNode(auditing(catalogs)),
    tenfold: () => timeNode(auditing(larger)),
  });
  yield {
    name: 'ten times the input',
    value: tenfold / once,
    atMost: 11,
    detail: `${ms(tenfold)} against ${ms(once)}`,
  };
}

async function liveServer() {
  const server = [process.execPath, here('../node_modules/@modelcontextprotocol/server-everything/dist/index.js')];
  const { bare, audit } = await interleaved(11, {
    bare: () => timeNode([here('support/bare-client.mjs'), ...server]),
    audit: () => timeNode(auditing('--', ...server)),
  });
  const detail = `${ms(audit)} against ${ms(bare)}`;
  return { name: 'server-everything, against a bare SDK client', value: audit / bare, atMost: 1.3, detail };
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
  const { together, inTurn } = await interleaved(1, {
    together: () => timeNode(auditing(config, '--yes')),
    inTurn: () => timeNode(auditing(config, '--yes', '--concurrency', '1')),
  });
  const detail = `${ms(together)} against ${ms(inTurn)}`;
  return {
    name: 'ten servers that wait 1 s, against one after the other',
    value: together / inTurn,
    atMost: 0.5,
    detail,
  };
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
