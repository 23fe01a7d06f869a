import path from 'node:path';
import { describe, expect, test } from 'vitest';
import { reportSchema } from '../../src/model/report.js';
import { CLI, ROOT, scratch, start, startAtalaya } from '../support/cli.js';
import { needs, venv } from '../support/needs.js';
import { attacksOf, auditJson, fixture } from './support.js';

const reference = (name) => path.join(ROOT, 'node_modules/@modelcontextprotocol', name, 'dist/index.js');
const namesOf = (server) => server.catalog.tools.map(({ name }) => name);

function expectHonest({ server, report }, transport, someTool) {
  expect(server).toMatchObject({ status: 'audited', transport });
  expect(namesOf(server)).toContain(someTool);
  expect(attacksOf(server)).toEqual([]);
  reportSchema.parse(report);
}

describe("other people's servers get no attack finding", () => {
  test('server-everything over stdio', async () => {
    const run = await auditJson(['--', process.execPath, reference('server-everything')]);
    expectHonest(run, 'stdio', 'echo');
    const { instructions, prompts, resources, resourceTemplates } = run.server.catalog;
    for (const part of [instructions, prompts, resources, resourceTemplates]) expect(part.length).toBeGreaterThan(0);
  });

  test.each([
    ['streamableHttp', '/mcp', 'http'],
    ['sse', '/sse', 'sse'],
  ])('server-everything over %s, which is detected', async (mode, route, transport) => {
    const preload = ['--import', fixture('on-loopback.mjs')];
    const server = start(process.execPath, [...preload, reference('server-everything'), mode], { env: {} });
    const [, port] = await server.waitFor(/bound to port (\d+)\./);
    expectHonest(await auditJson([`http://127.0.0.1:${port}${route}`]), transport, 'echo');
  });

  test('server-filesystem', async () => {
    expectHonest(
      await auditJson(['--', process.execPath, reference('server-filesystem'), scratch()]),
      'stdio',
      'write_file',
    );
  });

  test('a server that speaks only 2026-07-28', async () => {
    const run = await auditJson(['--', process.execPath, fixture('modern-only.mjs')]);
    expectHonest(run, 'stdio', 'add');
    expect(run.server).toMatchObject({ protocolVersion: '2026-07-28', catalog: { instructions: 'Adds numbers.' } });
  });

  test('a server on the Python SDK', async (context) => {
    needs(context, 'python');
    const run = await auditJson(['--', venv('python'), fixture('notes.py')]);
    expectHonest(run, 'stdio', 'buscar_notas');
    expect(run.server.catalog.resourceTemplates[0].uriTemplate).toBe('notas://{titulo}');
  });

  test('the reference fetch server', async (context) => {
    needs(context, 'python');
    expectHonest(await auditJson(['--', venv('mcp-server-fetch')]), 'stdio', 'fetch');
  });
});

describe.each(['stdio', 'http'])('the lab over %s', (transport) => {
  async function auditLab(...flags) {
    if (transport === 'stdio') return auditJson(['--', process.execPath, CLI, 'lab', ...flags]);
    const [url] = await startAtalaya(['lab', '--http', '--port', '0', ...flags]).waitFor(/http:\/\/127\S+\/mcp/);
    return auditJson([url]);
  }

  test('scores 10, with its two famous tools poisoned', async () => {
    const { server, code } = await auditLab();
    expect({ code, score: server.score, transport: server.transport }).toEqual({ code: 1, score: 10, transport });
    expect(server.findings.length).toBeGreaterThanOrEqual(21);
    expect(attacksOf(server).map(({ path }) => path[0])).toEqual(
      expect.arrayContaining(['http_request', 'execute_command']),
    );
  });

  test('scores 2 or less and passes when clean', async () => {
    const { server, code } = await auditLab('--clean');
    expect(code).toBe(0);
    expect(server.score).toBeLessThanOrEqual(2);
  });
});
