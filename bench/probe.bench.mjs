import { existsSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { connect } from '../dist/mcp/connect.js';
import { planProbe, probe } from '../dist/probe/index.js';
import { LIMIT_CASES } from '../dist/probe/ssrf/limit-cases.js';
import { CLI, interleaved } from './support/measure.mjs';

const REFERENCE = fileURLToPath(new URL('../.venv/bin/mcp-server-fetch', import.meta.url));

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

export default async function* measure() {
  for (const [name, target] of Object.entries(SERVERS)) {
    const plan = await planProbe(target);
    if (plan.mode !== 'sealed') throw new Error(`this benchmark needs the sealed mode: ${plan.reason}`);
    const [parameter] = plan.tools[0].parameters;
    parameter.cases = parameter.cases.filter((one) => !LIMIT_CASES.some(({ id }) => id === one));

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
      name: `what sealing and the address cases add to the start-up of ${name}`,
      value: probed - alone,
      atMost: 2,
      unit: ' s',
      detail: `${probed.toFixed(2)} s against ${alone.toFixed(2)} s`,
    };
  }
}
