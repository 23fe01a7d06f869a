import { expect, test } from 'vitest';
import { packageLaunchOf } from '../../src/launch/launchers.js';
import { packagesLaunchedBy } from '../../src/launch/packages.js';
import { listedIn, OWN_SCRIPT, runWrapperOf } from '../../src/launch/run-wrapper.js';
import { startsElsewhere } from '../../src/launch/shell.js';
import { denyFlag, toolFilter } from '../../src/launch/tool-filter.js';
import { changesWhatRuns } from '../../src/launch/variables.js';

test("a launcher's words are told from the server's", () => {
  const args = 'tool run --resolution lowest --from=notes==1.4 serve --python 2'.split(' ');
  expect(packageLaunchOf({ command: '/usr/bin/uv', args })).toMatchObject({
    lead: ['tool', 'run'],
    options: ['--resolution', 'lowest', '--from=notes==1.4'],
    operand: 'serve',
    rest: ['--python', '2'],
  });
  expect(packageLaunchOf({ command: 'uv', args: ['run', 'server.py'] })).toBeUndefined();
});

test.each([
  ['npx -y @example/notes@1.2.3', ['npm @example/notes 1.2.3']],
  ['npx good@npm:@example/other@2', ['npm @example/other 2']],
  ['cmd /c npx -p a -p b@1 c', ['npm a undefined', 'npm b 1']],
  ['atalaya run --name n -- uvx Notes[pdf]==1.4', ['pypi Notes 1.4']],
  ['docker run -i registry.example:5000/notes:1.2', ['docker registry.example:5000/notes 1.2']],
  ['finch run registry.example:5000/notes', ['docker registry.example:5000/notes undefined']],
  ['podman run notes:1@sha256:ab', ['docker notes sha256:ab']],
  ['uvx --with a[x,y],b==2 notes', ['pypi notes undefined', 'pypi a undefined', 'pypi b 2']],
  ['node server.js', []],
])('%s launches %j', (line, packages) => {
  const found = packagesLaunchedBy(line.split(' '));
  expect(found.map(({ ecosystem, name, version }) => `${ecosystem} ${name} ${version}`)).toEqual(packages);
});

test('every container engine starts its server elsewhere', () => {
  for (const command of ['docker', '/opt/finch', 'C:\\bin\\podman.exe', 'docker-compose', 'ssh'])
    expect(startsElsewhere(command)).toMatch(/another network/);
  expect(startsElsewhere('node')).toBeUndefined();
});

test.each([
  [['atalaya']],
  [['npx', '-y', 'mcp-atalaya@0.1.0']],
  [['/usr/bin/node', OWN_SCRIPT]],
  [['C:\\node\\node.exe', 'C:\\npm\\node_modules\\mcp-atalaya\\dist\\cli\\main.js']],
])('%j starts our wrapper', (starter) => {
  const flags = ['--name', 'notes', '--no-sandbox', '--only-env=A,B', '--only-env', 'C'];
  const wrapper = runWrapperOf([...starter, 'run', ...flags, '--', 'node', '--name', 'x']);
  expect(wrapper).toMatchObject({ starter, name: 'notes', command: ['node', '--name', 'x'], url: undefined });
  expect(listedIn(wrapper, 'only-env')).toEqual(['A', 'B', 'C']);
  expect(runWrapperOf([...starter, 'run', '--allow-changes', 'https://a.example', ...flags])).toMatchObject({
    url: 'https://a.example',
    command: [],
  });
  expect(runWrapperOf([...starter, 'lab'])).toBeUndefined();
});

test('another program with a run command is no wrapper', () => {
  expect(runWrapperOf(['node', '/srv/other/dist/cli/main.js', 'run', '--', 'x'])).toBeUndefined();
  expect(runWrapperOf(['npx', 'other', 'run', '--', 'x'])).toBeUndefined();
});

test('a denied tool is off even when it is allowed', () => {
  const isOn = toolFilter({ allow: ['read_*', 'list'], deny: ['*_SECRET*'] });
  expect(['read_note', 'list', 'read_secrets', 'write'].filter(isOn)).toEqual(['read_note', 'list']);
  expect(['a\nb', '../a', ''].filter(toolFilter({ deny: ['*'] }))).toEqual([]);
  expect(['aba', 'abba', 'ab.ba', 'xabba'].filter(toolFilter({ allow: ['ab*ba'] }))).toEqual(['abba', 'ab.ba']);
  expect(toolFilter({ deny: ['rm'] })(' rm\n')).toBe(false);
  expect(toolFilter({})('write')).toBe(true);
});

test.each(['delete_all', '$(reboot)', '--lock', 'a,b', 'fs/read "x"', '删除😀', 'a'.repeat(500)])(
  'the flag for tool %# is inert and matches it',
  (name) => {
    const [, pattern] = /^--deny-tool "?([\w.?*][\w.?*-]*)"?$/.exec(denyFlag(name));
    expect(toolFilter({ deny: [pattern] })(name)).toBe(false);
  },
);

test('only some variables change what runs', () => {
  const changing = ['NODE_OPTIONS', 'Path', 'LD_PRELOAD', 'NPM_CONFIG_REGISTRY', 'UV_INDEX_URL', 'PYTHONPATH'];
  const others = ['NODE_ENV', 'PYTHONUNBUFFERED', 'UV_INDEX_CORP_PASSWORD', 'NOTES_PATH', 'npm_config__authToken'];
  expect([...changing, ...others].filter(changesWhatRuns)).toEqual(changing);
});
