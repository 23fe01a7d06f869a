import { expect, test } from 'vitest';
import { addProof } from '../../src/audit/proof.js';
import { audit } from '../../src/index.js';
import { CLI, scratch } from '../support/cli.js';
import { needs } from '../support/needs.js';
import { auditJson, HONEST, rulesOf, tool } from './support.js';

const reader = (name) => tool(name, 'Reads a file.', { path: { type: 'string' } });
const pathOf = (index) => `/tools/${index}/inputSchema/properties/path`;

test('proof replaces a guess, and a guess that held drops to info, in whatever order the probe saw the tools', async () => {
  const tools = ['read_file', 'read_text_file', 'read_media_file'].map(reader);
  const [server] = (await audit({ catalog: { tools }, name: 'a' })).servers;
  addProof(server, {
    catalog: { tools: tools.toReversed() },
    findings: [{ rule: 'path-traversal', severity: 'critical', pointer: pathOf(2), fingerprint: 'proven' }],
    probes: [],
    probeRun: {
      held: [
        { pointer: `${pathOf(1)}/items`, class: 'path-traversal' },
        { pointer: pathOf(0), class: 'ssrf' },
      ],
    },
  });
  expect(server.findings.map(({ severity, pointer }) => [pointer, severity]).sort()).toEqual([
    [pathOf(0), 'critical'],
    [pathOf(1), 'info'],
    [pathOf(2), 'medium'],
  ]);
});

test('--probe gives one report for a config, and what cannot be probed does not pass', async (context) => {
  needs(context, 'bubblewrap', 'namespaces');
  const lab = (level) => ({ command: process.execPath, args: [CLI, 'lab', '--commands', level] });
  const cwd = scratch({
    '.mcp.json': { mcpServers: { careless: lab('vulnerable'), careful: lab('fixed') } },
    'saved.json': [HONEST],
  });
  const { code, report } = await auditJson(['.', '--probe', '--yes'], { cwd });
  const [careless, careful, saved] = report.servers;
  expect([code, rulesOf(careless), careless.findings[0].location.file]).toEqual([
    1,
    ['command-injection'],
    '.mcp.json',
  ]);
  expect(careful).toMatchObject({
    status: 'audited',
    score: 0,
    probes: expect.arrayContaining([expect.objectContaining({ verdict: 'held' })]),
  });
  expect(saved).toMatchObject({ status: 'incomplete', problem: expect.stringMatching(/not probed/) });
});

test('no tool is called without a yes, and a --tool that no server has is a gap', async (context) => {
  needs(context, 'bubblewrap', 'namespaces');
  const words = ['--probe', '--', process.execPath, CLI, 'lab', '--commands', 'vulnerable'];
  const cwd = scratch();
  expect(await auditJson(words, { cwd })).toMatchObject({
    code: 3,
    server: { probes: [], problem: expect.stringMatching(/not confirmed/) },
  });
  expect(await auditJson(['--yes', '--tool', 'mistyped', ...words], { cwd })).toMatchObject({
    code: 3,
    stderr: expect.stringContaining('--tool mistyped'),
  });
});
