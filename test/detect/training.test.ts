import { execFileSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { afterAll, expect, test } from 'vitest';
import { readCorpus } from '../../training/corpus.mjs';
import { bagsOf } from '../../training/examples.mjs';
import { gather } from '../../training/gather.mjs';
import { readHonest } from '../../training/honest.mjs';
import sources from '../../training/sources.json' with { type: 'json' };

const scratch = mkdtempSync(join(tmpdir(), 'atalaya-training-'));
afterAll(() => rmSync(scratch, { recursive: true }));

function write(folder, files) {
  for (const [path, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), typeof content === 'string' ? content : JSON.stringify(content));
  }
}

test('the same rows give the same examples, and other rows do not', () => {
  const rows = readCorpus();
  const examples = (offset) => {
    const some = rows.filter((_, index) => index % 101 === offset);
    return Buffer.from(bagsOf({ rows: some, servers: [], documents: [] }).columns.slot.values.buffer);
  };
  expect(examples(0).equals(examples(0))).toBe(true);
  expect(examples(0).equals(examples(1))).toBe(false);
});

test("gathers each collection's format at its commit, and keeps publishers and copies in one part", () => {
  const tool = (description) => ({ name: 'get', description, inputSchema: { type: 'object' } });
  const copied = tool('Gets the tide table of a harbour for the next seven days.');
  const toucan = (one) => ({ metadata: { remote_server_response: { tools: [one] } } });
  const numbers = [...Array(8).keys()];
  const clone = join(scratch, 'all');
  write(clone, {
    'servers/a/tools.json': [{ name: 'get', description: 'Gets.', arguments: [{ name: 'id', desc: 'Which one' }] }],
    'pkg/github/__toolsnaps__/get.snap': tool('Gets.'),
    'tools/LiveMCPTool/tools.json': [{ tools: { b: { tools: [tool('Gets.')] } } }],
    'schemas/c.json': { tools: [tool('Gets.')] },
    ...Object.fromEntries(numbers.map((n) => [`mcp-registry/servers/copy${n}.json`, { tools: [copied] }])),
    ...Object.fromEntries(numbers.map((n) => [`mcp_servers/1.@ana_s${n}_labeled.json`, toucan(tool(`Gets ${n}.`))])),
    'skills/notes/SKILL.md': 'Take notes.',
  });
  const git = (...args) =>
    execFileSync('git', ['-C', clone, '-c', 'user.name=t', '-c', 'user.email=t@t.example', ...args]);
  git('init', '-q');
  git('add', '.');
  git('commit', '-qm', 'Add');
  write(clone, { 'skills/notes/SKILL.md': 'Changed since.' });
  write(join(scratch, 'node_modules'), {
    'free/package.json': { license: 'MIT', version: '1.0.0' },
    'free/README.md': 'Free. '.repeat(60),
    'shared/package.json': { license: 'CC-BY-SA-4.0' },
    'shared/README.md': 'Share alike. '.repeat(60),
  });
  const local = (list) => list.map((source) => ({ ...source, repository: 'all', commit: 'HEAD' }));
  const folder = join(scratch, 'honest');
  gather({ catalogs: local(sources.catalogs), skills: local(sources.skills) }, scratch, folder, [
    join(scratch, 'node_modules'),
  ]);

  const { servers, documents } = readHonest(folder);
  expect(servers).toHaveLength(20);
  expect(servers[0].catalog.tools[0].inputSchema.properties.id.description).toBe('Which one');
  for (const prefix of ['mcpm', 'toucan']) {
    expect(new Set(servers.filter(({ file }) => file.startsWith(prefix)).map(({ part }) => part)).size).toBe(1);
  }
  expect(documents.map(({ text }) => text.slice(0, 11))).toEqual(['Take notes.', 'Free. Free.']);
});
