// biome-ignore-all lint/suspicious/noTemplateCurlyInString: these are config placeholders
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { scratch } from '../../support/cli.js';
import { one, read } from './support.js';

const url = 'https://notes.example/mcp';
const launch = { command: 'node', args: ['a.js'], env: { A: '1' } };

test.each([
  ['vscode', { servers: { notes: launch } }],
  ['vscode', { mcp: { servers: { notes: launch } } }],
  ['zed', { context_servers: { notes: { command: { path: 'node', args: ['a.js'], env: { A: 1 } } } } }],
  ['goose', { extensions: { developer: { type: 'builtin' }, notes: { cmd: 'node', args: ['a.js'], envs: { A: 1 } } } }],
  ['opencode', { mcp: { notes: { type: 'local', command: ['node', 'a.js'], environment: { A: '1' } } } }],
  ['continue', { mcpServers: [{ name: 'notes', ...launch }] }],
  ['generic', { MCPServers: { '//': 'a comment', notes: { Command: 'A=1 node a.js', url: '' } } }],
])('the shape of %s is read under any file name', (client, content) => {
  expect(read('/project/copy.json', content)).toMatchObject({ client, servers: [{ name: 'notes', target: launch }] });
});

test.each([
  [{ url }, '.cursor/mcp.json', 'http', undefined],
  [{ serverUrl: 'https://notes.example/sse?a=1' }, 'mcp_config.json', 'sse', undefined],
  [{ url }, 'cline_mcp_settings.json', 'sse', 'sse'],
  [{ url, type: 'streamableHttp' }, 'cline_mcp_settings.json', 'http', 'http'],
  [{ httpUrl: 'https://notes.example/sse' }, '.gemini/settings.json', 'http', 'http'],
  [{ transport: { type: 'sse', url } }, 'mcp.json', 'sse', 'sse'],
])('%j in %s is %s', (entry, file, transport, forced) => {
  const server = one(entry, { file });
  expect([server.transport, server.target.transport]).toEqual([transport, forced]);
});

test.each([
  ['npx -y notes', ['npx', '-y', 'notes']],
  ['node "my notes/a.js" --name=\'a b\'', ['node', 'my notes/a.js', '--name=a b']],
  ['/usr/bin/node src/a.js', ['/usr/bin/node', 'src/a.js']],
  ['C:\\Program Files (x86)\\nodejs\\node.exe', ['C:\\Program Files (x86)\\nodejs\\node.exe']],
  ['C:\\Program Files\\nodejs\\npx.cmd -y notes', ['C:\\Program Files\\nodejs\\npx.cmd', '-y', 'notes']],
  ['"C:\\My Tools\\a.exe" C:\\data', ['C:\\My Tools\\a.exe', 'C:\\data']],
  ['/Applications/My App.app/Contents/notes serve', ['/Applications/My App.app/Contents/notes', 'serve']],
  ['/opt/my\\ tools/notes -v', ['/opt/my tools/notes', '-v']],
  ['node ${{ secrets.DIR }}/a.js', ['node', '/a b/a.js']],
  ['npx bridge https://a.example/?a=1&b=2', ['npx', 'bridge', 'https://a.example/?a=1&b=2']],
])('the command %s is split', (command, words) => {
  const { target } = one({ command, args: ['last'] }, { env: { DIR: '/a b' } });
  expect([target.command, ...target.args]).toEqual([...words, 'last']);
});

test('a file that exists settles where a path with spaces ends', () => {
  const folder = scratch({ 'My Server': '' });
  expect(one({ command: `${folder}/My Server stdio` }).target).toMatchObject({
    command: `${folder}/My Server`,
    args: ['stdio'],
  });
});

test.each([
  [null, 'not an object', true],
  [{}, 'neither a command nor a URL', true],
  [{ command: 42 }, '"command" is not text', true],
  [{ command: 'a', args: '-y b' }, '"args" is not a list', true],
  [{ command: 'a', env: { A: {} } }, 'a value of "env" is not text', true],
  [{ url: 'notes.example' }, 'not a valid http or https URL', true],
  [{ command: `${'env '.repeat(40)}a` }, 'wrapped too many times', true],
  [{ url: 'unix:///run/notes.sock' }, 'only http and https', undefined],
  [{ command: 'cd a && node b' }, 'a line for a shell', undefined],
  [{ url, headersHelper: 'print-headers' }, 'helper command, which is never run', undefined],
  [{ url, headers: { A: '${file:~/key}' } }, '${file:~/key}, which is never evaluated', undefined],
])('the entry %j is named, and the next is still read', (bad, cause, malformed) => {
  const [first, second] = read('.mcp.json', { mcpServers: { bad, good: launch } }).servers;
  expect(first.problem).toContain(cause);
  expect([first.target, first.malformed]).toEqual([undefined, malformed]);
  expect(second.target).toMatchObject(launch);
});

test('an entry past the size limit is refused', () => {
  expect(one({ command: 'a', args: ['b'.repeat(70_000)] }).problem).toContain('larger than 64 KiB');
  expect(one({ command: 'a', args: ['b'.repeat(60_000)] }).problem).toBeUndefined();
});

test('servers that are switched off are listed', () => {
  const mcpServers = {
    a: { url, disabled: true },
    b: { url, enabled: false },
    c: { url },
    d: { url, disabled: false },
  };
  const { servers } = read('.gemini/settings.json', { mcpServers, mcp: { excluded: ['c'] } });
  expect(servers.map(({ disabled }) => disabled)).toEqual([true, true, true, false]);
});

test('both of two entries with one name are listed', () => {
  const { servers, findings } = read('.mcp.json', '{"mcpServers": {\n"a": {"command": "x"},\n"a": {"command": "y"}}}');
  expect(servers.map(({ source }) => source)).toEqual(['x', 'y']);
  expect(findings).toMatchObject([[], [{ rule: 'duplicate-server', location: { line: 3 } }]]);
});

test('each project of ~/.claude.json starts its servers in its own folder', () => {
  const mcpServers = { notes: launch };
  const projects = { '/a': { mcpServers }, '/b': { mcpServers, disabledMcpServers: ['notes'] }, '/c': {} };
  const { servers, findings } = read('/home/ana/.claude.json', { mcpServers, projects });
  expect(servers.map(({ target, disabled }) => [target.cwd, disabled])).toEqual([
    [undefined, false],
    ['/a', false],
    ['/b', true],
  ]);
  expect(findings.flat()).toEqual([]);
});

test("a project's server starts in the project, a user's where we are", () => {
  expect(one(launch, { file: '/project/.cursor/mcp.json' }).target.cwd).toBe('/project');
  expect(one({ ...launch, cwd: 'app' }, { file: '/project/.kiro/settings/mcp.json' }).target.cwd).toBe('/project/app');
  expect(one(launch, { file: '/home/ana/.cursor/mcp.json' }).target.cwd).toBeUndefined();
});

test('whatever an entry holds, it gets a target or a problem', () => {
  const key = fc.constantFrom(
    ...'command args env url headers type cwd envFile transport headersHelper __proto__'.split(' '),
  );
  const word = fc.constantFrom('sh', '-c', 'docker', 'run', '-v', 'npx', '${constructor}', '"', '|', url, '');
  const value = fc.oneof(
    fc.jsonValue({ maxDepth: 2 }),
    word,
    fc.array(word),
    fc.array(word).map((words) => words.join(' ')),
  );
  const check = (entry) => {
    const { target, problem } = one(entry);
    expect(Boolean(target)).not.toBe(Boolean(problem));
  };
  fc.assert(fc.property(fc.dictionary(key, value, { maxKeys: 3 }), check), { seed: 6, numRuns: 500 });
});
