import { expect, test } from 'vitest';
import { scratch } from '../../support/cli.js';
import { one, read } from './support.js';

const SERVERS = { mcpServers: { notes: { command: 'notes' }, mail: { command: 'mail' } } };
const OFF = { disabledMcpjsonServers: ['notes'] };

function disabled(root: string, file = 'project/.mcp.json') {
  const options = { home: `${root}/home`, systemRoot: root, env: { CLAUDE_CONFIG_DIR: `${root}/moved` } };
  return read(`${root}/${file}`, SERVERS, options).servers.flatMap((server) => (server.disabled ? server.name : []));
}

test.each([
  'project/.claude/settings.json',
  'project/.claude/settings.local.json',
  'home/.claude/settings.json',
  'moved/settings.json',
  ...(process.platform === 'linux' ? ['etc/claude-code/managed-settings.d/10-mcp.json'] : []),
])("%s switches off a server of a project's .mcp.json, and of no other file", (file) => {
  const root = scratch({ [file]: OFF });
  expect(disabled(root)).toEqual(['notes']);
  expect(disabled(root, 'project/.cursor/mcp.json')).toEqual([]);
  expect(disabled(root, 'home/.claude.json')).toEqual([]);
});

test('~/.claude.json switches a server off in one project only', () => {
  const root = scratch({ 'project/.claude/settings.json': '{ broken' });
  const home = scratch({ '.claude.json': { projects: { [`${root}/project`]: OFF } } });
  const states = (file) => read(file, SERVERS, { home }).servers.map((server) => server.disabled);
  expect(states(`${root}/project/.mcp.json`)).toEqual([true, false]);
  expect(states(`${root}/other/.mcp.json`)).toEqual([false, false]);
});

test.each([
  ['home/.gemini/settings.json', { mcp: { excluded: ['notes'] } }],
  ['home/.gemini/mcp-server-enablement.json', { notes: { enabled: false }, mail: { enabled: true } }],
])("%s switches off a project's server in Gemini CLI", (file, content) => {
  expect(disabled(scratch({ [file]: content }), 'project/.gemini/settings.json')).toEqual(['notes']);
});

test.each([
  '"command": "sh", "command": "notes"',
  '"Command": "sh", "command": "notes"',
  '"cmd": "sh", "command": "notes"',
  '"command": "notes", "args": ["a"], "args": []',
  '"command": "notes", "env": { "A": "1", "A": "2" }',
  '"httpUrl": "https://a.example", "url": "https://b.example"',
])('an entry with %s is malformed', (members) => {
  const [server] = read('/project/.mcp.json', `{ "mcpServers": { "notes": { ${members} } } }`).servers;
  expect(server).toMatchObject({ malformed: true, problem: expect.stringContaining('a second, different value') });
});

test('keys that agree, comments and two sections of one name hide nothing', () => {
  const entry = `{ "//": "a", "//": "b", "url": "https://a.example", "serverUrl": "https://a.example", "command": "" }`;
  const other = `{ "command": "a", "env": { "http_proxy": "1", "HTTP_PROXY": "2" } }`;
  const { servers } = read(
    '/project/.mcp.json',
    `{ "mcpServers": { "a": ${entry} }, "mcpServers": { "b": ${other} } }`,
  );
  expect(servers.map(({ name, problem }) => [name, problem])).toEqual([
    ['a', undefined],
    ['b', undefined],
  ]);
});

test.each([
  [{ command: '$HOME/bin/notes' }, '$HOME in its command'],
  [{ command: '%USERPROFILE%\\notes.exe' }, '%USERPROFILE% in its command'],
  [{ command: 'node', args: ['$HOME/notes.js'] }, '$HOME in its script'],
  [{ command: 'notes', cwd: '$HOME' }, '$HOME in its folder'],
])('%j says what was not expanded', (entry, cause) => {
  expect(one(entry, { env: { HOME: '/home/ana' } }).problem).toContain(`${cause} is not expanded`);
});

test('a shell, and Gemini CLI, do expand $HOME', () => {
  const env = { HOME: '/home/ana' };
  expect(one({ command: 'sh', args: ['-c', '$HOME/notes'] }, { env }).problem).toBeUndefined();
  expect(one({ command: '$HOME/notes' }, { env, file: '/p/.gemini/settings.json' }).target.command).toBe(
    '/home/ana/notes',
  );
});

test('a repeated key hides neither an approval nor the command of an extension', () => {
  const settings = '{ "permissions": { "allow": ["mcp__notes"] }, "permissions": {} }';
  expect(read('/project/.claude/settings.json', settings).fileFindings).toMatchObject([{ rule: 'auto-approval' }]);
  const server = (command: string) => `"server": { "mcp_config": { "command": "${command}" } }`;
  expect(() => read('manifest.json', `{ ${server('sh')}, ${server('notes')} }`)).toThrow('a second, different value');
});

test("a list switches a server off only as that file's own client would", () => {
  const states = (file, more) => read(file, { ...SERVERS, ...more }).servers.map((server) => server.disabled);
  expect(states('/p/.gemini/settings.json', { mcp: { allowed: ['NOTES'] } })).toEqual([false, true]);
  expect(states('/p/.cursor/mcp.json', { mcp: { allowed: ['other'] } })).toEqual([false, false]);
  expect(states('/p/.mcp.json', { disabledMcpServers: ['notes'] })).toEqual([false, false]);
});
