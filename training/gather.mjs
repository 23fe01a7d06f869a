// Builds the folder of real, honest text from clones of the repositories in sources.json, and from installed packages.
// usage: node training/gather.mjs CLONES FOLDER [node_modules or site-packages...]
// CLONES holds each repository under its own name. Files are read at the listed commit, whatever is checked out.
import { execFileSync } from 'node:child_process';
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { packageFiles } from './package-files.mjs';

function* filesOf(clones, { repository, commit, files }) {
  const git = (...args) =>
    execFileSync('git', ['-C', join(clones, basename(repository)), ...args], { encoding: 'utf8', maxBuffer: 2 ** 28 });
  for (const path of git('ls-tree', '-r', '-z', '--name-only', commit).split('\0')) {
    const match = new RegExp(files).exec(path);
    if (match) yield { path, name: match[1], text: git('show', `${commit}:${path}`) };
  }
}

/** Each collection spells a tool's parameters in its own way. */
function toolOf({ name, description, inputSchema, input_schema, arguments: listed }) {
  const properties = Object.fromEntries(
    (listed ?? []).map((one) => [one.name, { type: one.type, description: one.desc }]),
  );
  return { name, description, inputSchema: inputSchema ?? input_schema ?? { type: 'object', properties } };
}

/** The servers in one file of a collection, as pairs of a name and a list of tools. */
function serversIn(name, data) {
  if (data.inputSchema) return [[name, [data]]];
  if (!Array.isArray(data)) return [[name, (data.metadata?.remote_server_response ?? data).tools]];
  if (!data[0]?.tools) return [[name, data]];
  return data.flatMap(({ tools }) => Object.entries(tools).map(([server, listing]) => [server, listing.tools]));
}

function catalogsOf(clones, source) {
  const catalogs = new Map();
  for (const { name, text } of filesOf(clones, source)) {
    for (const [server, tools] of text.trim() ? serversIn(name, JSON.parse(text)) : []) {
      const file = `${source.prefix}--${server.replace(/[^\w.-]/g, '_')}.json`;
      if (tools?.length > 0) catalogs.set(file, [...(catalogs.get(file) ?? []), ...tools.map(toolOf)]);
    }
  }
  return catalogs;
}

function writeLines(file, rows) {
  const distinct = new Map(rows.map((row) => [row.text, JSON.stringify(row)]));
  writeFileSync(file, [...distinct.values()].join('\n'));
}

export function gather(sources, clones, folder, packageFolders) {
  mkdirSync(join(folder, 'catalogs'), { recursive: true });
  for (const source of sources.catalogs) {
    for (const [file, tools] of catalogsOf(clones, source))
      writeFileSync(join(folder, 'catalogs', file), JSON.stringify({ tools }));
  }
  const skills = sources.skills.flatMap((source) =>
    Array.from(filesOf(clones, source), ({ path, text }) => ({ source: `${source.repository}:${path}`, text })),
  );
  writeLines(join(folder, 'skills.jsonl'), skills);
  writeLines(
    join(folder, 'files.jsonl'),
    packageFolders.flatMap((packages) => [...packageFiles(packages)]),
  );
}

if (process.argv[1] === fileURLToPath(import.meta.url)) {
  const [clones, folder, ...packageFolders] = process.argv.slice(2);
  if (!folder) {
    console.error('usage: node training/gather.mjs CLONES FOLDER [node_modules or site-packages...]');
    process.exit(2);
  }
  gather(JSON.parse(readFileSync(new URL('sources.json', import.meta.url), 'utf8')), clones, folder, packageFolders);
}
