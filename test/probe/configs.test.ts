import { expect, test } from 'vitest';
import { atalaya, CLI, scratch } from '../support/cli.js';
import { needs } from '../support/needs.js';

test("the probe takes a config's servers with consent, and waivers from a named config alone", async (context) => {
  needs(context, 'bubblewrap', 'namespaces');
  const careless = { command: process.execPath, args: [CLI, 'lab', '--commands', 'vulnerable'] };
  const waivers = [{ rule: 'command-injection', server: 'careless', reason: 'A practice target.' }];
  const cwd = scratch({ '.mcp.json': { mcpServers: { careless } }, 'atalaya.config.json': { waivers } });
  const probe = async (...words) => {
    const { code, stdout } = await atalaya(['probe', '-f', 'json', ...words], { cwd });
    const [{ name, status, findings }] = JSON.parse(stdout).servers;
    return [code, name, status, findings.map(({ rule, waived }) => `${rule}${waived ? ' waived' : ''}`)];
  };
  expect(await probe('.mcp.json')).toEqual([3, 'careless', 'not-connected', []]);
  expect(await probe('.mcp.json', '--yes')).toEqual([1, 'careless', 'audited', ['command-injection']]);
  const named = [
    '--yes',
    '--config',
    'atalaya.config.json',
    '--name',
    'careless',
    '--',
    careless.command,
    ...careless.args,
  ];
  expect(await probe(...named)).toEqual([0, 'careless', 'audited', ['command-injection waived']]);
});
