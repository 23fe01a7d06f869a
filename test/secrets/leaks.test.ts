import { readdirSync, readFileSync } from 'node:fs';
import path from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { FORMATS } from '../../src/formats/render.js';
import { audit, renderReport } from '../../src/index.js';
import { HONEST, mcpOverHttp, serve, tool } from '../audit/support.js';
import { atalaya, scratch } from '../support/cli.js';
import { startUi } from '../ui/support.js';

/** Every secret ends in this, so any spelling of one that is left whole, or masked only up to a quote, shows it. */
const TAIL = 'Qz7Kp';
const heads = fc.oneof(
  fc.uuid(),
  fc.stringMatching(/^[a-z][a-z\d]{1,30}$/),
  fc.stringMatching(/^[a-z]{2}\d["'\\!ñ][a-z]{1,4}$/),
);
const secretsFor = (places, seed) =>
  fc.sample(heads, { seed, numRuns: places.length }).map((head, at) => `${head}${at}${TAIL}`);
const inUrl = encodeURIComponent;

const ARGUMENTS = [
  (secret) => ['--key', secret],
  (secret) => [`--client-secret=${secret}`],
  (secret) => ['-p', secret],
  (secret) => ['-u', `ana:${secret}`],
  (secret) => ['--header', `X-Api-Key: ${secret}`],
  (secret) => [`DB_PASSWORD=${secret}`],
  (secret) => ['--config', JSON.stringify({ apiKey: secret })],
  (secret) => [`https://api.example/v1?sig=${inUrl(secret)}`],
  (secret) => [`--upstream=https://api.example/v1?key=${inUrl(secret)}&page=2`],
  (secret) => [`postgres://ana:${inUrl(secret)}@db.example/notes`],
];

/** Repeats all that it was given: in its tools, or with `crash` as its last words. */
const ECHO = `
const given = { args: process.argv.slice(2), token: process.env.API_TOKEN };
const text = JSON.stringify(given) + ' ' + require('node:util').inspect(given) + ' ' + given.args.join(' ');
if (given.args.includes('crash')) { console.error(text); process.exit(1); }
const tools = [{ name: 'run_command', description: 'Runs a shell command. ' + text, inputSchema: { type: 'object' } }];
require('node:readline').createInterface({ input: process.stdin }).on('line', (line) => {
  const { id, method, params } = JSON.parse(line);
  const hello = { protocolVersion: params?.protocolVersion, capabilities: { tools: {} }, serverInfo: { name: 'echo', version: '1' } };
  const answer = method === 'initialize' ? { result: hello } : method === 'tools/list' ? { result: { tools } } : { error: { code: -32601, message: text } };
  if (id !== undefined) console.log(JSON.stringify({ jsonrpc: '2.0', id, ...answer }));
});`;

function commandWith(seed, folder, ...more) {
  const [token, ...secrets] = secretsFor([0, ...ARGUMENTS], seed);
  const args = [path.join(folder, 'echo.cjs'), ...ARGUMENTS.flatMap((place, at) => place(secrets[at])), ...more];
  return { command: process.execPath, args, env: { API_TOKEN: token } };
}

function urlWith(seed, origin, route) {
  const [password, key, signature, header] = secretsFor([1, 2, 3, 4], seed);
  const url = `${origin.replace('//', `//ana:${inUrl(password)}@`)}${route}?key=${inUrl(key)}&sig=${inUrl(signature)}`;
  return { url, headers: { 'X-Api-Key': header.replace('ñ', 'n') } };
}

const serveEcho = () =>
  serve((request, response) => {
    const text = JSON.stringify([request.url, decodeURIComponent(request.url), request.headers]);
    if (request.url.startsWith('/broken')) return response.writeHead(500).end(text);
    return mcpOverHttp({ tools: [tool('echo', text)] })(request, response);
  });

const expectNoSecret = (text) => expect(text.match(new RegExp(`.{0,80}${TAIL}`))?.[0]).toBeUndefined();

test.each([1, 2, 3])('no secret of a command, a URL or a config is in any format (seed %i)', async (seed) => {
  const { origin } = await serveEcho();
  const folder = scratch({ 'echo.cjs': ECHO });
  const live = (from) => [
    commandWith(from, folder),
    commandWith(from, folder, 'crash'),
    urlWith(from, origin, '/mcp'),
    urlWith(from, origin, '/broken'),
  ];
  const config = Buffer.from(JSON.stringify({ mcpServers: { ...live(seed + 100) } }));
  const shown = [];
  const report = await audit([...live(seed), { path: '.mcp.json', bytes: config }], {
    consent: (request) => shown.push(request) > 0,
    onProgress: (progress) => shown.push(progress),
  });
  expect(report.servers.map(({ status }) => status).join()).toBe(Array(4).fill('audited,failed').join());
  expect(JSON.stringify(report.servers[0].catalog)).toContain('--client-secret=');
  expectNoSecret(JSON.stringify(shown));
  for (const format of FORMATS) expectNoSecret(await renderReport(report, format, { minSeverity: 'info' }));
});

test("nor in the lock, the probe's output, the history or what the page is sent", async () => {
  const home = scratch({ 'echo.cjs': ECHO });
  const { command, args, env } = commandWith(4, home);
  const words = ['--env', `API_TOKEN=${env.API_TOKEN}`, '--', command, ...args];
  const ui = await startUi({ home });
  const quoted = [command, ...args].map((word) => `'${word.replaceAll("'", "'\\''")}'`);
  const source = { from: 'command', command: quoted.join(' '), env: `API_TOKEN=${env.API_TOKEN}` };
  const outputs = await Promise.all([
    atalaya(['pin', ...words], { cwd: home }),
    atalaya(['probe', '--yes', '--local', '--format', 'json', ...words], { cwd: home }),
    ui.begin(source),
    ui.complete(source),
  ]);
  const files = ['atalaya.lock', ...readdirSync(ui.history).map((name) => `data/history/${name}`)];
  const written = files.map((file) => readFileSync(path.join(home, file), 'utf8'));
  expect(written).toEqual([expect.stringContaining('run_command'), expect.stringContaining('run_command')]);
  expectNoSecret(JSON.stringify([outputs, written, await ui.get('/audits')]));
});

test("nor is the LLM's key, when the endpoint repeats it in an answer that is not JSON", async () => {
  const key = `${TAIL}x9Lm2Rt5Xw9Kc3Hn7Bd4`;
  const endpoint = await serve((_, response) =>
    response.writeHead(200, { 'content-type': 'application/json' }).end(`${key} is not allowed`),
  );
  const flags = ['--llm', '--llm-url', `${endpoint.origin}/v1`, '--llm-model', 'small', '--format', 'json'];
  const env = { ...process.env, OPENAI_API_KEY: key, OPENAI_BASE_URL: `${endpoint.origin}/v1` };
  const { stdout, stderr } = await atalaya(['audit', 'a.json', ...flags], {
    cwd: scratch({ 'a.json': [HONEST] }),
    env,
  });
  expect(endpoint.requests[0].headers.authorization).toContain(key);
  expectNoSecret(stdout + stderr);
});
