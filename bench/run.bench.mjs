import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { createInterface } from 'node:readline';
import { fileURLToPath } from 'node:url';
import { CLI, compare, inMilliseconds, timeNode } from './support/measure.mjs';

const support = (name) => fileURLToPath(new URL(`support/${name}`, import.meta.url));
const SERVER = [support('notes-server.mjs')];
const PIPED = [support('bare-pipe.mjs'), process.execPath, ...SERVER];
const RELAYED = [CLI, 'run', '--require-sealed', '--', process.execPath, ...SERVER];

/** Resolves once the tools are listed. */
async function connect(args, env) {
  const child = spawn(process.execPath, args, { env, stdio: ['pipe', 'pipe', 'inherit'] });
  const lines = createInterface({ input: child.stdout })[Symbol.asyncIterator]();
  let id = 0;
  async function request(method, params) {
    child.stdin.write(`${JSON.stringify({ jsonrpc: '2.0', id: ++id, method, params })}\n`);
    return JSON.parse((await lines.next()).value).result;
  }
  await request('initialize', { protocolVersion: '2025-06-18', capabilities: {} });
  await request('tools/list');
  return {
    /** Milliseconds a call, one after the other. */
    async timeCalls(count) {
      const started = performance.now();
      for (let call = 0; call < count; call++) {
        const { content } = await request('tools/call', { name: 'read_note' });
        if (content.at(-1).text.length < 2048) throw new Error(`the note did not arrive: ${content[0].text}`);
      }
      return (performance.now() - started) / count;
    },
    mebibytes: (field) => readFileSync(`/proc/${child.pid}/status`, 'utf8').match(`${field}:\\s*(\\d+)`)[1] / 1024,
    close: () => child.stdin.end() && once(child, 'close'),
  };
}

async function startUp(env) {
  const untilListed = (args) => async () => {
    const started = performance.now();
    const client = await connect(args, env);
    const elapsed = performance.now() - started;
    await client.close();
    return elapsed;
  };
  const times = await compare(21, {
    baseline: untilListed(SERVER),
    subject: untilListed(RELAYED),
    bare: () => timeNode(['-e', ''], { env }),
  });
  return {
    name: 'what `run` adds until the tools are listed, in start-ups of a bare Node process',
    value: (times.subject - times.baseline) / times.bare,
    unit: '',
    noise: times.noise,
    atMost: 5,
    detail: `${inMilliseconds(times)}; a bare Node takes ${Math.round(times.bare)} ms`,
  };
}

async function oneCall(env) {
  const clients = await Promise.all([PIPED, PIPED, RELAYED].map((args) => connect(args, env)));
  const [baseline, control, subject] = clients.map((client) => () => client.timeCalls(300));
  const times = await compare(15, { baseline, control, subject });
  await Promise.all(clients.map((client) => client.close()));
  const detail = `${times.subject.toFixed(2)} ms against ${times.baseline.toFixed(2)} ms`;
  return { ...times, name: 'a call with a new 2 kB result, against a bare Node pipe', atMost: 8, detail };
}

async function* memory(env) {
  const client = await connect(RELAYED, env);
  await client.timeCalls(20_000);
  const early = client.mebibytes('VmRSS');
  await client.timeCalls(80_000);
  const [late, peak] = ['VmRSS', 'VmHWM'].map(client.mebibytes);
  await client.close();
  yield { name: 'peak memory over 100,000 calls', value: peak, unit: ' MiB', atMost: 120 };
  yield { name: 'memory after 100,000 calls, against after 20,000', value: late / early, atMost: 1.1 };
}

export default async function* measure() {
  // Variables such as NODE_EXTRA_CA_CERTS slow a bare Node down, which would flatter the ratios.
  const env = { PATH: process.env.PATH, HOME: mkdtempSync(path.join(tmpdir(), 'atalaya-bench-')) };
  try {
    yield await startUp(env);
    yield await oneCall(env);
    yield* memory(env);
  } finally {
    rmSync(env.HOME, { recursive: true });
  }
}
