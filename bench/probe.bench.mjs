import { existsSync, mkdirSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { fileURLToPath } from 'node:url';
import { connect } from '../dist/mcp/connect.js';
import { planProbe, probe } from '../dist/probe/index.js';
import { ADDRESS_CASES } from '../dist/probe/ssrf/address-cases.js';
import { CLI, compare, inMilliseconds, interleaved, timeNode } from './support/measure.mjs';

const REFERENCE = fileURLToPath(new URL('../.venv/bin/mcp-server-fetch', import.meta.url));
const NOTES = fileURLToPath(new URL('probe-server.mjs', import.meta.url));

const SERVERS = {
  // A server that holds gets every case twice, over HTTP and over HTTPS.
  "the lab's guarded fetcher": { command: process.execPath, args: [CLI, 'lab', '--fetch', 'guarded'] },
  ...(existsSync(REFERENCE) && { 'mcp-server-fetch': { command: REFERENCE } }),
};

async function secondsFor(work) {
  const started = performance.now();
  await work();
  return (performance.now() - started) / 1000;
}

async function filesAndCommands() {
  const cwd = mkdtempSync(path.join(tmpdir(), 'atalaya-bench-'));
  mkdirSync(path.join(cwd, 'notes'));
  const server = ['--yes', '--fail-on', 'critical', '--', process.execPath, NOTES];
  try {
    const result = await compare(5, {
      baseline: () => timeNode([CLI, 'audit', ...server], { cwd }),
      subject: () => timeNode([CLI, 'probe', ...server], { cwd }),
    });
    const name = 'probing 15 tools and 40 strings for path traversal and command injection, against their audit';
    return { name, value: result.value, noise: result.noise, atMost: 10, detail: inMilliseconds(result) };
  } finally {
    rmSync(cwd, { recursive: true });
  }
}

export default async function* measure() {
  yield await filesAndCommands();
  for (const [name, target] of Object.entries(SERVERS)) {
    const plan = await planProbe(target);
    if (plan.mode !== 'sealed') throw new Error(`this benchmark needs the sealed mode: ${plan.reason}`);
    plan.tools = plan.tools.slice(0, 1);
    const [parameter] = plan.tools[0].parameters;
    parameter.cases = parameter.cases.filter((id) => id === 'control' || ADDRESS_CASES.some((one) => one.id === id));

    const { alone, probed } = await interleaved(5, {
      alone: () => secondsFor(async () => (await connect(target)).close()),
      probed: () =>
        secondsFor(async () => {
          const [{ probes, problem }] = (await probe(plan)).servers;
          const judged = probes.filter(({ verdict }) => verdict !== 'not-tested');
          if (judged.length < parameter.cases.length) throw new Error(`some cases had no verdict: ${problem}`);
        }),
    });
    yield {
      name: `what the sandbox, sealing and the address cases add to the start-up of ${name}`,
      value: probed - alone,
      atMost: 2,
      unit: ' s',
      detail: `${probed.toFixed(2)} s against ${alone.toFixed(2)} s`,
    };
  }
}
