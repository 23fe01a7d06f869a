import fc from 'fast-check';
import { stringify } from 'smol-toml';
import { expect, test } from 'vitest';
import { parseToml } from '../../../src/inputs/clients/syntax/toml.js';
import { parseYaml } from '../../../src/inputs/clients/syntax/yaml.js';
import { read, TOKEN } from './support.js';

const FILES = {
  '.mcp.json': `{ // mis servidores
  "mcpServers": {
    "señal": {
      "command": "npx", /* c */
      "args": ["-y",
        "notes",],
      "env": { "N": 1.5, "ON": true,
        "TOKEN": "${TOKEN}" },
    },
  },
}`,
  '.codex/config.toml': `note = """
[mcp_servers.decoy]"""
[mcp_servers."señal"] # [x]
command = 'npx'
args = ["-y", # "a",
  "notes",]
env.N = 1.5
env.TOKEN = "${TOKEN}"
env.ON = true
`,
  '.continue/config.yaml': `base: &base { command: npx, name: other }
mcpServers:
  - name: señal
    <<: *base
    args: [-y,
      notes]
    env: { N: 1.5, ON: true,
      TOKEN: ${TOKEN} }
`,
};

test.each(Object.entries(FILES))('%s gives the server and its lines, also with a BOM and CRLF', (file, text) => {
  const config = read(`/project/${file}`, text);
  expect(config.servers).toMatchObject([
    {
      name: 'señal',
      location: { line: 3 },
      target: { command: 'npx', args: ['-y', 'notes'], env: { N: '1.5', ON: 'true', TOKEN } },
    },
  ]);
  expect(config.findings[0].map(({ rule, location }) => `${rule}:${location.line}`)).toEqual([
    'config-secret:8',
    'unpinned-package:6',
  ]);
  expect(read(`/project/${file}`, `\ufeff${text.replaceAll('\n', '\r\n')}`)).toEqual(config);
});

test.each([
  ['.mcp.json', `{\n"a": "${TOKEN}"\n"b": 1}`, 'invalid JSON at line 3: comma expected'],
  ['.mcp.json', '{\n"a": "C:\\dev"}', /line 2: a backslash .* Windows path/],
  ['.mcp.json', '{\n"mcpServers": {', 'invalid JSON at line 2: close brace expected'],
  ['.mcp.json', '{\n"mcpServers": "notes"}', '"mcpServers" at line 2 must hold servers'],
  ['.mcp.json', '[]', 'line 1 must start an object'],
  ['config.toml', `a = 1\nb = ${TOKEN}`, 'invalid TOML at line 2'],
  ['config.yaml', `a: 1\nb: |${TOKEN}\n`, 'invalid YAML at line 2'],
  ['config.yaml', `a: 1\nb: *${TOKEN}\n`, 'invalid YAML at line 2'],
  ['config.yaml', 'a: &a [*a]', 'no finished anchor'],
  ['.mcp.json', '['.repeat(100_000), 'more than 200 levels'],
  ['config.toml', `a = ${'['.repeat(100_000)}`, 'invalid TOML at line 1'],
  ['config.toml', `a = ${'['.repeat(50_000)}${']'.repeat(50_000)}`, 'more than 200 levels'],
  ['config.toml', `${'a.'.repeat(300)}a = 1`, 'more than 200 levels'],
  ['config.yaml', `${'['.repeat(300)}${']'.repeat(300)}`, 'more than 200 levels'],
  ['config.yaml', `${'['.repeat(20_000)}${']'.repeat(20_000)}`, 'more than 200 levels'],
  ['config.yaml', `a: 1\nb: ${'['.repeat(1_000_000)}`, 'more than 200 levels deep at line 2'],
  ['config.yaml', `[]\n${']'.repeat(1_000_000)}`, 'invalid YAML at line 2'],
  ['config.yaml', '- '.repeat(500_000), 'more than 200 levels'],
  ['config.yaml', 'a: 1\n---\nb: 2\n', 'line 2: more than one document'],
  ['config.yaml', '#'.repeat(2 ** 20 + 1), 'larger than 1 MiB'],
])('broken file %# is refused with its line and cause, and without its text', (file, text, message) => {
  expect(() => read(file, text)).toThrow(message);
  expect(() => read(file, text)).not.toThrow(TOKEN);
});

test('YAML may nest up to the limit, and no further', () => {
  const nested = (levels: number) => `${'{a: '.repeat(levels)}1${'}'.repeat(levels)}`;
  expect(parseYaml(nested(200)).members).toHaveLength(1);
  expect(() => parseYaml(nested(201))).toThrow('more than 200 levels');
});

test('aliases that multiply are refused', () => {
  const levels = Array.from({ length: 12 }, (_, n) => `a${n + 1}: &a${n + 1} [${Array(9).fill(`*a${n}`)}]`);
  expect(() => read('config.yaml', ['a0: &a0 x', ...levels].join('\n'))).toThrow(/aliases add more than/);
});

test('an empty config has no servers, and other files are no config', () => {
  expect(read('.cursor/mcp.json', ' // nothing\n')).toMatchObject({ client: 'cursor', servers: [] });
  expect(read('api.json', { servers: [{ url: 'https://api.example' }] })).toBeUndefined();
  expect(read('package.json', { repository: { url: 'https://git.example' } })).toBeUndefined();
  expect(read('notes.txt', 'hello')).toBeUndefined();
  expect(read('pyproject.toml', '[project]\nname = "a"')).toBeUndefined();
});

test('every TOML value is placed on the line that holds it', () => {
  const key = fc.constantFrom('a', 'b.c', 'd e', '[f]', '#', '"', 'é', '1');
  const { table } = fc.letrec((tie) => ({
    table: fc.dictionary(key, tie('value'), { maxKeys: 3, noNullPrototype: true }),
    value: fc.oneof(
      { maxDepth: 4 },
      fc.constant('?'),
      fc.constant(1.5),
      tie('table'),
      fc.array(tie('value'), { maxLength: 3 }),
    ),
  }));
  const check = (document) => {
    let count = 0;
    const text = stringify(document).replaceAll('?', () => `<${count++}>`);
    const visit = (node) => {
      if (node.isString) expect(text.split('\n')[node.line - 1]).toContain(node.text);
      for (const inner of node.items ?? node.members?.map(([, value]) => value) ?? []) visit(inner);
    };
    visit(parseToml(text));
  };
  fc.assert(fc.property(table, check), { seed: 6, numRuns: 500 });
});
