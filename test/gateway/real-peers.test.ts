import path from 'node:path';
import { Client } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { expect, onTestFinished, test } from 'vitest';
import { fixture } from '../audit/support.js';
import { CLI, ROOT, scratch, start } from '../support/cli.js';
import { needs, venv } from '../support/needs.js';

const EVERYTHING = [
  process.execPath,
  path.join(ROOT, 'node_modules/@modelcontextprotocol/server-everything/dist/index.js'),
];
const behindRun = (server) => [process.execPath, CLI, 'run', '--', ...server];

async function connected([command, ...args], options, prepare = (_client) => {}) {
  const client = new Client({ name: 'tour', version: '1' }, options);
  prepare(client);
  await client.connect(new StdioClientTransport({ command, args, env: { HOME: scratch() }, stderr: 'ignore' }));
  onTestFinished(() => client.close());
  return client;
}

async function tour(server) {
  const seen = [];
  const client = await connected(server, { capabilities: { sampling: {}, elicitation: {}, roots: {} } }, (client) => {
    const answerWith = (method, result) =>
      client.setRequestHandler(method, ({ params }) => seen.push(params) && result);
    answerWith('sampling/createMessage', { role: 'assistant', model: 'm', content: { type: 'text', text: 'Nine.' } });
    answerWith('elicitation/create', { action: 'decline' });
    client.setRequestHandler('roots/list', () => ({ roots: [{ uri: 'file:///notes', name: 'notes' }] }));
  });
  const { resources } = await client.listResources();
  seen.push(client.getInstructions(), client.getServerCapabilities(), resources);
  seen.push(await client.listTools(), await client.listPrompts(), await client.listResourceTemplates());
  for (const [name, args] of Object.entries({
    echo: { message: 'año 海' },
    'get-sum': { a: 'not a number' },
    'get-tiny-image': {},
    'get-annotated-message': { messageType: 'error', includeImage: true },
    'get-resource-links': {},
    'get-structured-content': { location: 'Chicago' },
    'get-roots-list': {},
    'trigger-sampling-request': { prompt: 'When is high tide?' },
    'trigger-elicitation-request': {},
    'no-such-tool': {},
  })) {
    seen.push(await client.callTool({ name, arguments: args }));
  }
  // The SDK can drop a last notification that comes in one read with the result.
  const onprogress = (progress) => progress.progress === 1 && seen.push(progress);
  const slow = { name: 'trigger-long-running-operation', arguments: { duration: 1, steps: 2 } };
  seen.push(await client.callTool(slow, { onprogress }));
  seen.push(await client.getPrompt({ name: 'args-prompt', arguments: { city: 'Cádiz' } }));
  seen.push(
    await client.complete({
      ref: { type: 'ref/prompt', name: 'completable-prompt' },
      argument: { name: 'department', value: 'E' },
    }),
  );
  for (const { uri } of resources) seen.push(await client.readResource({ uri }));
  return seen;
}

test('the TypeScript client gets the same answers from server-everything with and without run', async () => {
  const [direct, relayed] = await Promise.all([tour(EVERYTHING), tour(behindRun(EVERYTHING))]);
  expect(direct).toContainEqual({ progress: 1, total: 2 });
  expect(JSON.stringify(direct)).toMatch(/When is high tide.*Nine/);
  expect(relayed).toEqual(direct);
});

test('so does the Python client', async (context) => {
  needs(context, 'python');
  const script = path.join(import.meta.dirname, 'fixtures/tour.py');
  const pythonTour = async (server) => {
    const { stdout, stderr } = await start(venv('python'), [script, ...server]).done;
    expect(stdout, stderr).toMatch(/When is high tide.*Nine.*\[1.0, 2.0\]/);
    return JSON.parse(stdout);
  };
  const [direct, relayed] = await Promise.all([pythonTour(EVERYTHING), pythonTour(behindRun(EVERYTHING))]);
  expect(relayed).toEqual(direct);
});

test('a server that speaks only 2026-07-28 answers a call that no listing came before', async () => {
  const server = behindRun([process.execPath, fixture('modern-only.mjs')]);
  const client = await connected(server, { versionNegotiation: { mode: { pin: '2026-07-28' } } });
  expect((await client.callTool({ name: 'add', arguments: { a: 2, b: 3 } })).content).toEqual([
    { type: 'text', text: '5' },
  ]);
  expect([client.getInstructions(), (await client.listTools()).tools.length]).toEqual(['Adds numbers.', 1]);
});
