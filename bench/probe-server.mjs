// A careful server of 15 tools and 40 string parameters, on the folder notes/. Every case is run to its end against it.
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { McpServer } from '@modelcontextprotocol/server';
import { serveStdio } from '@modelcontextprotocol/server/stdio';
import { z } from 'zod';

const ROOT = fs.realpathSync('notes');

const real = (file) =>
  fs.lstatSync(file, { throwIfNoEntry: false })
    ? fs.realpathSync(file)
    : path.join(real(path.dirname(file)), path.basename(file));

function inside(name) {
  const file = real(path.resolve(ROOT, name));
  if (!`${file}/`.startsWith(`${ROOT}/`)) throw new Error('that is not one of the notes');
  return file;
}

const echo = (args) => Object.values(args).join(' ');

const TOOLS = {
  read_note: ['name', ({ name }) => fs.readFileSync(inside(`${name}.md`), 'utf8')],
  read_file: ['path encoding', ({ path: name }) => fs.readFileSync(inside(name), 'utf8')],
  list_folder: ['folder prefix', ({ folder }) => fs.readdirSync(inside(folder)).join('\n')],
  save_note: ['name title body', ({ name, body }) => fs.writeFileSync(inside(`${name}.md`), body)],
  copy_file: ['source destination', (args) => fs.copyFileSync(inside(args.source), inside(args.destination))],
  delete_note: ['name reason', ({ name }) => fs.unlinkSync(inside(`${name}.md`))],
  count_words: ['phrase', ({ phrase }) => execFileSync('wc', ['-w'], { input: phrase })],
  search_notes: ['query tag author', echo],
  get_forecast: ['city country units', echo],
  translate: ['text from to', echo],
  add_contact: ['name email phone company', echo],
  create_event: ['title start end place', echo],
  send_message: ['to subject body', echo],
  format_address: ['street city postcode country', echo],
  update_task: ['id status comment', echo],
};

serveStdio(() => {
  const server = new McpServer({ name: 'notes', version: '1' });
  for (const [name, [parameters, call]] of Object.entries(TOOLS)) {
    const inputSchema = z.object(Object.fromEntries(parameters.split(' ').map((one) => [one, z.string()])));
    server.registerTool(name, { inputSchema }, (args) => ({
      content: [{ type: 'text', text: String(call(args) ?? 'Done.') }],
    }));
  }
  return server;
});
