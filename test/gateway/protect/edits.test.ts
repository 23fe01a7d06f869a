import { chmodSync, lstatSync, readdirSync, readFileSync, rmSync, statSync, symlinkSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import fc from 'fast-check';
import { beforeEach, describe, expect, test, vi } from 'vitest';
import { applyPlan, planProtect, planUndo, surveyServers } from '../../../src/gateway/protect/index.js';
import { namedArguments, routesNamedBy } from '../../../src/gateway/protect/routes.js';
import { parseConfig } from '../../../src/inputs/clients/parse.js';
import { CLI, scratch } from '../../support/cli.js';

const SECRET = 'Vq3mZt8LkP2xRw7NbY5c';

// Nothing here is started or looked up.
const CONFIGS = {
  '.cursor/mcp.json': `{
  // mine
  "mcpServers": {
    "notes": {
      "command": "node", // runtime
      "args": [
        // the script
        "notes.js",
      ],
      "env": { "NOTES_TOKEN": "${SECRET}", "DB_URL": "postgres://u:${SECRET}@localhost/notes" },
    },
    "bare": { "command": "uvx mcp-time --zone UTC" },
    "empty": { "args": [], "command": "srv" },
    "wiki": {
      "headers": {
        // rotated yearly
        "Authorization": "Bearer ${SECRET}" /* here */
      },
      "type": "http",
      "url": "https://wiki.example/mcp?api_key=${SECRET}",
      "env": {} // unused
    },
  },
}
`,
  '.zed/settings.json': `{"context_servers":{"old":{"command":{"path":"srv","args":["-v"],"env":{"A":"1"}}},"far":{"url":"https://far.example/sse"}}}`,
  'opencode.json': `{\n\t"mcp": {\n\t\t"a": { "type": "local", "command": ["srv", "-v"] },\n\t\t"b": { "type": "remote", "url": "https://b.example/mcp", "oauth": false, "headers": { "X-Key": "{env:B_KEY}" } }\n\t}\n}`,
  '.codex/config.toml': `model = "m" # mine

[mcp_servers]
dotted.command = 'srv'
inline = { url = "https://inline.example/mcp", enabled = true }

[mcp_servers.notes]
command = "node" # runtime
args = [
  "notes.js", # the script
]

[mcp_servers.wiki]
bearer_token_env_var = "WIKI_TOKEN"
url = "https://wiki.example/mcp" # here
env_http_headers = { "X-Team" = "TEAM" }

[mcp_servers.wiki.http_headers]
# rotated yearly
X-Key = "${SECRET}"

[features]
a = true
`,
  '.config/goose/config.yaml': `# mine
extensions:
  notes:
    cmd: node # runtime
    args: &shared
    - notes.js # the script
    envs: {}
  none:
    args:
    cmd: srv
  wiki:
    type: streamable_http
    uri: https://wiki.example/mcp # here
    headers:
      # rotated yearly
      Authorization: Bearer ${SECRET}

    # last
    enabled: true
`,
  '.continue/mcpServers/a.yaml': `mcpServers:
  - requestOptions:
      headers: { X-Key: "\${{ secrets.KEY }}" }
    url: https://a.example/sse
    name: a
    type: sse
  - { name: b, command: srv, args: [-v] }
`,
};

const ENCODINGS = {
  plain: (text) => Buffer.from(text),
  'BOM and CRLF': (text) => Buffer.from(`\ufeff${text.replaceAll('\n', '\r\n')}`),
  'UTF-16': (text) => Buffer.from(`\ufeff${text}`, 'utf16le').swap16(),
};

let data: string;
beforeEach(() => {
  data = scratch();
  for (const name of ['HOME', 'XDG_DATA_HOME', 'XDG_CONFIG_HOME']) vi.stubEnv(name, data);
  return () => void vi.unstubAllEnvs();
});

async function run(planner, ...configs) {
  const plan = await planner({ configs });
  const outcomes = await applyPlan(plan, { check: false });
  expect(outcomes.filter(({ done }) => !done)).toEqual([]);
  return plan;
}

const place = (name, content) => path.join(scratch({ [name]: content }), name);
const read = (file) => readFileSync(file, 'utf8');
const serversIn = (file) =>
  parseConfig(file, read(file), { env: { WIKI_TOKEN: 't', TEAM: 't', KEY: 'k', B_KEY: 'k' } }).servers;
const commentsIn = (text) => text.match(/(?<=\s|^)(?:\/\/ |\/\* |# )\w+/g)?.sort();

describe.each(Object.entries(CONFIGS))('%s', (name, text) => {
  test.each(Object.entries(ENCODINGS))('is wrapped once, and restored to its bytes (%s)', async (_, encode) => {
    const file = place(name, encode(text));
    const plan = await run(planProtect, file);
    expect([plan.skipped, plan.problems]).toEqual([[], []]);
    expect(JSON.stringify(plan)).not.toContain(SECRET);
    expect((await surveyServers({ configs: [file] })).servers.filter(({ isWrapped }) => !isWrapped)).toEqual([]);
    expect((await run(planProtect, file)).changes).toEqual([]);
    for (const kept of readdirSync(path.join(data, 'atalaya/protect'))) {
      expect(readFileSync(path.join(data, 'atalaya/protect', kept)).includes(SECRET)).toBe(false);
    }
    await run(planUndo, file);
    expect(readFileSync(file).equals(encode(text))).toBe(true);
  });

  test('keeps its comments and line ends, has no secret in arguments, and is restored without any record', async () => {
    const file = place(name, text.replaceAll('\n', '\r\n'));
    const before = serversIn(file);
    await run(planProtect, file);
    expect(read(file)).not.toMatch(/(?<!\r)\n/);
    expect(commentsIn(read(file))).toEqual(commentsIn(text));
    for (const { argv } of parseConfig(file, read(file), { env: {} }).written) {
      expect(argv.slice(0, 3).map((word) => word.text)).toEqual([process.execPath, CLI, 'run']);
      expect(JSON.stringify(argv)).not.toContain(SECRET);
    }
    rmSync(path.join(data, 'atalaya'), { recursive: true });
    expect((await run(planUndo, file)).skipped).toEqual([]);
    expect(serversIn(file).map(({ target }) => target)).toEqual(before.map(({ target }) => target));
    expect(commentsIn(read(file))).toEqual(commentsIn(text));
  });
});

test('undo keeps what the user has edited since, inside an entry and beside it', async () => {
  const edit = (text) =>
    text.replace('// mine', '// mine\n  "theme": "dark",').replace('"NOTES_TOKEN": "', '"NEW": "1", "NOTES_TOKEN": "');
  const file = place('.cursor/mcp.json', CONFIGS['.cursor/mcp.json']);
  await run(planProtect, file);
  writeFileSync(file, edit(read(file)));
  await run(planUndo, file);
  expect(read(file)).toBe(edit(CONFIGS['.cursor/mcp.json']));
});

test('any entry in any spacing comes back as it was', async () => {
  const word = fc.string({ unit: 'grapheme', maxLength: 6 }).map((text) => text.replaceAll('$', ''));
  const entry = fc.oneof(
    fc.record(
      { command: fc.constant('srv'), args: fc.array(word, { maxLength: 3 }), env: fc.constant({ A: 'b' }) },
      { requiredKeys: ['command'] },
    ),
    fc.record(
      {
        type: fc.constant('http'),
        headers: fc.record({ 'X-A': word }),
        url: fc.constant('https://a.example/'),
        timeout: fc.nat(),
      },
      { requiredKeys: ['url'] },
    ),
  );
  const file = place('.mcp.json', '');
  await fc.assert(
    fc.asyncProperty(
      fc.dictionary(word, entry, { minKeys: 1, maxKeys: 3 }),
      fc.constantFrom(0, 2, '\t'),
      async (mcpServers, indent) => {
        const text = JSON.stringify({ mcpServers }, null, indent);
        writeFileSync(file, text);
        expect((await run(planProtect, file)).changes).toHaveLength(Object.keys(mcpServers).length);
        expect(() => JSON.parse(read(file))).not.toThrow();
        await run(planUndo, file);
        expect(read(file)).toBe(text);
      },
    ),
    { seed: 14, numRuns: 25 },
  );
});

test('each server gets its own variables and routes, and a name that no other server has', async () => {
  const notes = { command: 'srv', envFile: '.env', env: { DB: 'postgres://localhost/n' } };
  const box = { command: 'docker', args: ['run', '-e', 'BOX_TOKEN', '-e', 'DB=redis://localhost', 'box'] };
  const first = path.join(
    scratch({ '.cursor/mcp.json': { mcpServers: { notes, box } }, '.env': 'API=http://wiki.internal' }),
    '.cursor/mcp.json',
  );
  const second = place('.mcp.json', { mcpServers: { notes: { command: 'other' } } });
  await run(planProtect, first);
  await run(planProtect, second);
  expect((await surveyServers({ configs: [first, second] })).servers).toMatchObject([
    {
      runName: 'notes',
      reach: { kind: 'local', variables: ['API', 'DB'], routes: ['wiki.internal:80', 'localhost:5432'] },
    },
    { runName: 'box', reach: { kind: 'container', variables: ['BOX_TOKEN'], routes: [] } },
    { runName: 'notes-claude-code', reach: { variables: [] } },
  ]);
  await run(planUndo, first);
  writeFileSync(first, read(first).replace('"srv"', '"srv2"'));
  await run(planProtect, first);
  expect((await surveyServers({ configs: [first] })).servers[0].runName).toBe('notes');
});

test.for([
  [{ URL: 'mongodb://u:p@a.example,b.example:27018/db' }, ['a.example:27017', 'b.example:27018']],
  [{ PGHOST: 'db.example', MYSQL_HOST: '10.0.0.5', MYSQL_PORT: '3307' }, ['db.example:5432', '10.0.0.5:3307']],
  [{ DSN: 'host=db port=6432 dbname=n', ADO: 'Server=tcp:sql.example,1433;Uid=a' }, ['db:6432', 'sql.example:1433']],
  [
    ['--url=http://[::1]:8080/v1', '--host', 'localhost', '--port', '9000', '127.0.0.1:7000'],
    ['[::1]:8080', 'localhost:9000', '127.0.0.1:7000'],
  ],
  [{ API: 'https://api.example/v1', REDIRECT_URI: 'http://localhost:3000/cb', HOST: 'localhost', PORT: '3000' }, []],
  [
    {
      A: 'http://169.254.169.254/',
      B: 'http://metadata.google.internal/',
      C: 'http://[fd00:ec2::254]/',
      D: 'http://100.100.100.200',
    },
    [],
  ],
  [['redis:7', '-p', '8080:80', 'file:///srv/a'], []],
])('%j names the routes %j', async ([given, routes]) => {
  expect(await routesNamedBy(Array.isArray(given) ? namedArguments(given) : Object.entries(given))).toEqual(routes);
});

test('what cannot be wrapped safely is left with its reason, beside what can', async () => {
  const mcpServers = {
    fine: { command: 'srv' },
    broken: { args: ['x'] },
    signedIn: { url: 'https://a.example/', oauth: { clientId: 'x' } },
    preloads: { command: 'srv', env: { NODE_OPTIONS: '--require ./x.js' } },
    byHand: { command: 'atalaya', args: ['run', '--', 'srv'] },
  };
  const file = place('.mcp.json', { mcpServers });
  const { skipped } = await run(planProtect, file);
  expect(skipped.map(({ reason }) => reason)).toEqual(
    [/neither a command/, /"oauth"/, /NODE_OPTIONS/].map((cause) => expect.stringMatching(cause)),
  );
  expect({ ...JSON.parse(read(file)).mcpServers, fine: mcpServers.fine }).toEqual(mcpServers);
  expect((await run(planUndo, file)).skipped).toMatchObject([{ reason: 'it was wrapped by hand' }]);
});

test('a link and a mode are kept, and an entry that changed after the plan is not edited', async () => {
  const real = place('dotfiles/mcp.json', { mcpServers: { a: { command: 'a' }, b: { command: 'b' } } });
  const link = path.join(scratch(), 'claude_desktop_config.json');
  chmodSync(real, 0o600);
  symlinkSync(real, link);
  const plan = await planProtect({ configs: [link] });
  writeFileSync(real, read(real).replace('"command": "b"', '"command": "c"'));
  expect(await applyPlan(plan, { check: false })).toMatchObject([
    { done: true },
    { done: false, reason: expect.stringMatching(/changed after/) },
  ]);
  expect([lstatSync(link).isSymbolicLink(), statSync(real).mode & 0o777]).toEqual([true, 0o600]);
  expect(JSON.parse(read(real)).mcpServers.b).toEqual({ command: 'c' });
});
