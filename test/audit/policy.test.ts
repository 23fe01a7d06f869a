import path from 'node:path';
import { expect, test } from 'vitest';
import { readConfigFile } from '../../src/audit/config-file.js';
import { policyRefusal } from '../../src/audit/policy.js';
import { scratch } from '../support/cli.js';
import { auditJson, rulesOf } from './support.js';

const reason = 'It sends notes to its vendor.';
const configOf = (content) =>
  readConfigFile({ path: path.join(scratch({ 'c.json': content }), 'c.json'), trusted: true });
function targetOf(line) {
  const [command, ...args] = line.split(' ').map((word) => word.replaceAll('·', ' '));
  return /^http/i.test(line) ? { url: line, name: 'notes' } : { command, args, name: 'notes' };
}

test.each([
  // The entry, the server, whether the entry denies it, and whether it allows it.
  [{ package: 'npm:notes' }, 'npx -y notes@1.2.0', true, true],
  [{ package: 'notes' }, 'cmd /c npx -y notes', true, true],
  [{ package: 'npm:@acme/*' }, 'env A=1 pnpm dlx @acme/notes', true, true],
  [{ package: 'npm:@acme/*' }, 'npx @acme-fans/notes', false, false],
  [{ package: 'npm:notes' }, 'uvx notes', false, false],
  [{ package: 'npm:notes' }, 'npx notes-plus', false, false],
  [{ package: 'npm:notes' }, 'npx notes@npm:other', false, false],
  [{ package: 'npm:notes' }, 'npx other@npm:notes@1.0.0', true, true],
  [{ package: 'npm:notes' }, 'sh -c ./other;·npx·notes', true, false],
  [{ package: 'npm:notes@1.2.*' }, 'npx notes@1.2.7', true, true],
  [{ package: 'npm:notes@1.2.0' }, 'npx notes@1.3.0', false, false],
  [{ package: 'npm:notes@1.2.0' }, 'npx notes@latest', true, false],
  [{ package: 'pypi:My_Notes==1.2' }, 'uvx my-notes==1.2', true, true],
  [{ package: 'pypi:notes' }, 'uvx --from notes[all] serve', true, true],
  [{ package: 'pypi:notes' }, 'uvx --with other notes', true, false],
  [{ package: 'docker:acme/notes' }, 'docker run -i --rm docker.io/acme/notes:1.2', true, true],
  [{ url: 'https://*.acme.example' }, 'https://MCP.acme.example./mcp?x=1', true, true],
  [{ url: 'https://*.acme.example' }, 'https://mcp.acme.example.other.example/', false, false],
  [{ url: 'https://*.acme.example' }, 'https://other.example/mcp.acme.example', false, false],
  [{ url: 'https://acme.example' }, 'https://acme.example@other.example/', false, false],
  [{ url: 'https://acme.example' }, 'http://acme.example/', true, false],
  [{ url: 'acme.example/team' }, 'https://acme.example/te%61m/mcp', true, true],
  [{ url: 'acme.example/team' }, 'https://acme.example/teams', false, false],
  [{ url: 'acme.example/team' }, 'https://acme.example/team/..%2fother', true, false],
  [{ url: 'acme.example:8443' }, 'https://acme.example/', false, false],
  [{ url: 'acme.example' }, 'npx mcp-remote https://acme.example/mcp', true, false],
  [{ package: 'mcp-remote' }, 'npx mcp-remote https://other.example/mcp', true, false],
  [{ name: 'Note*' }, 'node server.js', true, true],
  [{ name: 'notes', package: 'notes' }, 'npx other', false, false],
])('%j and %s', async (entry, line, isDenied, isAllowed) => {
  const refusal = async (policy) => policyRefusal(await configOf({ policy }), targetOf(line));
  expect(await refusal({ deny: [{ ...entry, reason }] })).toEqual(
    isDenied ? expect.stringContaining(reason) : undefined,
  );
  expect(await refusal({ allow: [entry] })).toEqual(isAllowed ? undefined : expect.stringContaining('allow list'));
});

test('an audit fails on the servers that the policy does not approve, without starting them', async () => {
  const wrapped = (spec) => ({
    command: 'atalaya',
    args: ['run', '--', 'npx', spec],
    env: { TOKEN: `$\{NOT_SET_HERE}` },
  });
  const mcpServers = {
    ours: wrapped('@acme/notes@1.0.0'),
    old: wrapped('@acme/old@1.0.0'),
    other: { url: 'https://other.example/mcp' },
  };
  const policy = { allow: [{ package: 'npm:@acme/*' }], deny: [{ package: 'npm:@acme/old', reason }] };
  const cwd = scratch({ '.mcp.json': { mcpServers }, 'atalaya.config.json': { policy } });
  const { code, report } = await auditJson(['.', '--no-connect'], { cwd });
  expect([code, report.servers.map(rulesOf)]).toEqual([1, [[], ['unapproved-server'], ['unapproved-server']]]);
  expect(report.servers[1].findings[0]).toMatchObject({
    message: expect.stringContaining(reason),
    location: { file: '.mcp.json' },
  });
});

test.each([
  [{ deny: [{ name: 'a' }] }, /needs a reason/],
  [{ allow: [{ reason }] }, /needs a "package"/],
  [{ allow: [{ url: 'https://a.example/?k=1' }] }, /no query/],
])('a wrong policy is refused: %j', async (policy, cause) => {
  await expect(configOf({ policy })).rejects.toThrow(cause);
});
